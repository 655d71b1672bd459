"""From raw text to tokens, tags, names and phrase trees."""
