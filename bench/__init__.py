"""Times asrun beside its peers. `make bench` runs it."""
