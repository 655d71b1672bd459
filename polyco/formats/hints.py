"""The hints file."""

import json
from pathlib import Path

from polyco.errors import InputError
from polyco.formats.text import read_text
from polyco.hints import Person, to_people

_ADVICE = "the file holds one list, with no comments and no comma after its last entry"


def read_hints(path: Path, encoding: str = "utf-8") -> tuple[Person, ...]:
    """A JSON list of people."""
    text = read_text(path, encoding)
    try:
        people = json.loads(text)
        if not isinstance(people, list):
            raise InputError('expected a JSON list, such as [{"name": "Ada King", "aliases": ["Ada"]}]')
        return to_people(people)
    except json.JSONDecodeError as error:
        raise InputError(f"{path}:{error.lineno}: not JSON: {error.msg}; {_ADVICE}") from error
    except RecursionError as error:
        raise InputError(f"{path}: nested too deeply; {_ADVICE}") from error
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
