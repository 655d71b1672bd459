"""Automatic annotation of Wikipedia."""
