"""Running and caching pages. Nothing here imports MkDocs or Markdown."""
