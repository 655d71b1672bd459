"""Applies hints on top of a reading made without them, so that a hint changes only what follows from it."""
