"""Trains the learned core: one reader a corpus, into one layout, and one network for both systems."""
