"""Poly-co, COCKTAIL, the pronoun factors and the frozen `tuned`, with the tagger and parser that only they use."""
