"""Where shards run. Each executor gives results in order; none knows about files."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

from polyco.corpus.shards import Item, Job, Outcome, tag_shard
from polyco.errors import InputError, PolycoError

# Shards in hand for each worker: enough that little time is lost waiting for a window's last one.
_WINDOW = 32
_CONNECT_SECONDS = 10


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
        with Parallel(n_jobs=jobs, return_as="generator", batch_size=1) as parallel:

            def run(job: Job, shards: list[list[Item]]) -> Iterator[list[Outcome]]:
                yield from parallel(delayed(tag_shard)(job, shard) for shard in shards)

            yield Executor(run, lambda: _WINDOW * effective_n_jobs(jobs))
    except BrokenExecutor as error:
        raise PolycoError("a worker was killed, perhaps for memory; the same command resumes the run") from error


def _on_dask(address: str) -> Iterator[Executor]:
    try:
        from distributed import Client, KilledWorker
    except ImportError as error:
        raise InputError('--scheduler needs the "dask" extra; in a clone: pip install ".[dask]"') from error
    from concurrent.futures import CancelledError

    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from error

    def run(job: Job, shards: list[list[Item]]) -> Iterator[list[Outcome]]:
        # Bound into a function, or Dask would search every item for task keys.
        for future in [client.submit(partial(tag_shard, job, shard), pure=False) for shard in shards]:
            yield future.result()

    with client:
        try:
            yield Executor(run, lambda: _WINDOW * max(1, sum(client.nthreads().values())))
        except (KilledWorker, CancelledError) as error:
            raise PolycoError(f"the cluster lost the work ({error}); the same command resumes the run") from error
