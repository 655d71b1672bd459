"""Finding the spans that refer to people and things."""
