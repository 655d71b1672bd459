"""The model bundle and the two kinds of learned model in it."""
