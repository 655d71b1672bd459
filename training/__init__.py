"""Builds and measures model bundles. Run from a clone: python -m training."""
