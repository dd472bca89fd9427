"""All that depends on MkDocs' internals. The tests run it under MkDocs and ProperDocs."""
