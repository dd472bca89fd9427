"""The kinds of output. Both the page's process and the build use this, so it imports little."""
