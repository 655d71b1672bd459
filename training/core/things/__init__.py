"""Training of the layers for organisations, places and things."""
