"""Versioned sections: IDs, records, `asrun check` and `asrun accept`. It reads only `Rendered`."""
