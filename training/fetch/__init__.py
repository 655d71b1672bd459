"""Gets the public corpora from their publishers, and converts them. corpora/README.md has the layout."""
