"""Errors whose message is written for the user."""


class PolycoError(Exception):
    """Base of every error that polyco raises on purpose."""


class InputError(PolycoError):
    """A file, text or option that cannot be used. The message names the place and the cause."""


class ModelError(PolycoError):
    """A model bundle that is missing, damaged or too new."""
