"""Settings of the whole process, held while any thread needs them."""

import threading
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack


class Overlapping:
    """The first thread in makes the change, and the last one out undoes it.

    If each did both, a thread that came in second would put back the first one's change for good.
    """

    def __init__(self, change: Callable[[], AbstractContextManager]) -> None:
        self._change, self._undo = change, ExitStack()
        self._lock, self._inside = threading.Lock(), 0

    def __enter__(self) -> None:
        with self._lock:
            if not self._inside:
                self._undo.enter_context(self._change())
            self._inside += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._inside -= 1
            if not self._inside:
                self._undo.close()
