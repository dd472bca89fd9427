"""Run the Python in MkDocs pages: isolated, in parallel, cached and never stale."""

__version__ = "0.1.0"

language = "en"
"""The language of the page whose code is running."""
