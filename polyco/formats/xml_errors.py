"""libxml2's errors in a user's terms. Its own advice names parser options, which a user cannot set."""

from typing import Any

from polyco.errors import InputError

# By a phrase of libxml2's message. The figures are its defaults.
_LIMITS = {
    "Excessive depth": "elements are nested more deeply than the limit of 256 levels",
    "entity": "its entities expand past the limit; write their text in their place",
    "": "one text or attribute is over the limit of 10,000,000 bytes; split it",
}
_PARSER_OPTIONS = ("XML_PARSE_HUGE", "xmlCtxtSet")


def xml_error(name: str, error: Any) -> InputError:
    """`error` is lxml's XMLSyntaxError."""
    cause = f"not well-formed XML: {error.msg}"
    if any(option in error.msg for option in _PARSER_OPTIONS):
        cause = next(limit for phrase, limit in _LIMITS.items() if phrase in error.msg)
    return InputError(f"{name}:{error.lineno or 1}: {cause}")
