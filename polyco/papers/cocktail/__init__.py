"""COCKTAIL (Harabagiu and Maiorano 1999). docs/papers.md gives the readings chosen for its text."""
