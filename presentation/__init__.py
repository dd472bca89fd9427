"""How this book presents its results, in every language."""
