"""Finding code in Markdown and putting results back. Nothing here imports MkDocs."""
