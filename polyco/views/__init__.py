"""What is made from a result. Each view is a function of a Document, whichever system tagged it."""
