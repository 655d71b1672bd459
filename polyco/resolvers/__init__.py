"""Linking mentions into entities."""
