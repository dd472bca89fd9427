"""All that imports MkDocs. The tests run it under MkDocs and ProperDocs."""
