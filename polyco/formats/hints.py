"""The hints file."""

import json
from pathlib import Path

from polyco.errors import InputError
from polyco.formats.text import read_text
from polyco.hints import Hint, to_hints

_ADVICE = "the file holds one list or object, with no comments and no comma after a last entry"


def read_hints(path: Path, encoding: str = "utf-8") -> tuple[Hint, ...]:
    """A JSON list of people, or an object with people and corrections."""
    text = read_text(path, encoding)
    try:
        content = json.loads(text)
        if not isinstance(content, list | dict):
            raise InputError('expected a JSON list, such as [{"name": "Ada King", "aliases": ["Ada"]}]')
        return to_hints(content)
    except json.JSONDecodeError as error:
        raise InputError(f"{path}:{error.lineno}: not JSON: {error.msg}; {_ADVICE}") from error
    except RecursionError as error:
        raise InputError(f"{path}: nested too deeply; {_ADVICE}") from error
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
