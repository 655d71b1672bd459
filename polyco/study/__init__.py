"""A folder of documents, pseudonymised as one whole."""
