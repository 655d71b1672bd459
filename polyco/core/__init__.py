"""The learned core of `fast` and `accurate`: encoder, mention scorer, ranker and cast."""
