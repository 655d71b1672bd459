"""Turns the ranker's links between two mentions into whole people, with their speeches and their narrator."""
