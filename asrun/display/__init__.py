"""The kinds of output. Both the page's process and the build use this, so it imports little."""

from asrun.display import rich  # noqa: F401  Its kinds must be known wherever one is read.
