"""The default system: surface forms of names, learned rankers, and rules for the rest."""
