"""Processes, tracking and the cache. Nothing here imports MkDocs or Markdown."""
