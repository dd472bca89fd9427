"""What the `asrun` command does."""
