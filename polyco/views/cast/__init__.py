"""The cast of a text or a corpus, and the ties between its people."""
