"""How failures reach the user: a line on standard error, and no traceback."""

import errno
import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import click

from polyco.errors import PolycoError


def use_utf8_output() -> None:
    """A redirect on Windows has the system's code page, which cannot hold most names."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")


@contextmanager
def user_errors() -> Iterator[None]:
    try:
        yield
    except PolycoError as error:
        raise click.ClickException(str(error)) from error
    except OSError as error:
        if error.errno == errno.EPIPE:
            raise
        place = f"{error.filename}: " if error.filename else ""
        advice = "; free some space and run the same command again" if error.errno == errno.ENOSPC else ""
        raise click.ClickException(f"{place}{error.strerror or error}{advice}") from error
