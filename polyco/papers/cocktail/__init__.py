"""COCKTAIL (Harabagiu and Maiorano 1999). docs/how-it-works.md gives the readings chosen for its text."""
