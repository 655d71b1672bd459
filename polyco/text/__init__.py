"""Reading text: tokens, sentences, quotations, and the surface forms of names."""
