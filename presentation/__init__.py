"""How this book presents its findings, in every language."""
