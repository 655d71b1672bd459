"""Where shards run. Each executor gives results in order; none knows about files."""

import logging
import os
import signal
import sys
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple

from polyco.corpus.shards import Item, Job, Outcome, tag_shard
from polyco.errors import InputError, PolycoError

# Shards in hand for each worker: enough that little time is lost waiting for a window's last one.
_WINDOW = 32
_CONNECT_SECONDS = 10
# Dask's nanny starts a new worker within a few seconds of a death.
_NO_WORKER_SECONDS = 30
_POLL_SECONDS = 1
_RESUME = "the same command resumes the run"


class Executor(NamedTuple):
    """`window` says how many shards to read ahead, which bounds memory."""

    map: Callable[[Job, list[list[Item]]], Iterator[list[Outcome]]]
    window: Callable[[], int]


@contextmanager
def executor(jobs: int, scheduler: str | None) -> Iterator[Executor]:
    if scheduler:
        yield from _on_dask(scheduler)
    elif jobs == 1:
        yield Executor(lambda job, shards: (tag_shard(job, shard) for shard in shards), lambda: 1)
    else:
        yield from _on_joblib(jobs)


def _on_joblib(jobs: int) -> Iterator[Executor]:
    from concurrent.futures import BrokenExecutor

    from joblib import Parallel, delayed, effective_n_jobs

    # joblib's advice on cancelled tasks and replaced workers is for programmers. Neither loses a result.
    warnings.filterwarnings("ignore", category=UserWarning, module="joblib")
    try:
        pool = Parallel(jobs, return_as="generator", batch_size=1, initializer=_end_with, initargs=(os.getpid(),))
        with _unwinding_on_sigterm(), pool as parallel:

            def run(job: Job, shards: list[list[Item]]) -> Iterator[list[Outcome]]:
                yield from parallel(delayed(tag_shard)(job, shard) for shard in shards)

            yield Executor(run, lambda: _WINDOW * effective_n_jobs(jobs))
    except BrokenExecutor as error:
        raise PolycoError(f"a worker was killed, perhaps for memory; {_RESUME}") from error


@contextmanager
def _unwinding_on_sigterm() -> Iterator[None]:
    """By default SIGTERM skips the clean-up in which joblib ends its workers."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    previous = signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, previous)


def _end_with(parent: int) -> None:
    """Ends a worker whose parent had no chance to, as after SIGKILL. An orphan's parent id changes."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(_POLL_SECONDS)
        os._exit(1)

    # On Windows the id never changes, and may be that of a launcher.
    if os.name == "posix":
        threading.Thread(target=watch, daemon=True).start()


def _on_dask(address: str) -> Iterator[Executor]:
    try:
        from distributed import Client, KilledWorker
    except ImportError as error:
        raise InputError('--scheduler needs the "dask" extra; in a clone: pip install ".[dask]"') from error
    from concurrent.futures import CancelledError

    # The client logs a traceback for each failure that it also raises.
    for name in ("distributed", "distributed.client"):
        logging.getLogger(name).setLevel(logging.CRITICAL + 1)
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from error

    @contextmanager
    def failures_named() -> Iterator[None]:
        try:
            yield
        except KilledWorker as error:
            raise PolycoError(f"one shard killed several workers, perhaps for memory; {_RESUME}") from error
        except Exception as error:  # A closed client raises a bare Exception.
            if client.status == "running" and not isinstance(error, OSError | CancelledError):
                raise
            raise PolycoError(f"the scheduler at {address} is gone, or dropped the work; {_RESUME}") from error

    def threads() -> int:
        with failures_named():
            return sum(client.nthreads().values())

    def run(job: Job, shards: list[list[Item]]) -> Iterator[list[Outcome]]:
        with failures_named():
            # Bound into a function, or Dask would search every item for task keys.
            for future in [client.submit(partial(tag_shard, job, shard), pure=False) for shard in shards]:
                yield _result(future, threads)

    with client:
        if not threads():
            logging.getLogger(__name__).warning("note: waiting for the first worker to join %s", address)
            while not threads():
                time.sleep(_POLL_SECONDS)
        yield Executor(run, lambda: _WINDOW * max(1, threads()))


def _result(future: Any, threads: Callable[[], int]) -> list[Outcome]:
    """Dask itself would wait for ever for a new worker."""
    last_seen = time.monotonic()
    while True:
        try:
            return future.result(timeout=_POLL_SECONDS)
        except TimeoutError:
            if future.done():
                return future.result()
            if threads():
                last_seen = time.monotonic()
            elif time.monotonic() - last_seen > _NO_WORKER_SECONDS:
                raise PolycoError(f"the cluster has had no worker for {_NO_WORKER_SECONDS} s; {_RESUME}") from None
