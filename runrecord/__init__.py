"""What the two commands need beyond the lessons: reading files, checks, and reports."""


class InputError(Exception):
    """A fault in the reader's file or options. The message is one line: place, cause, fix."""
