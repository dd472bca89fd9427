"""Versioned sections: their identity, accepted results and notes to readers."""
