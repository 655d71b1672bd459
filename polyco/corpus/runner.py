"""Drives a run: read, reuse or tag each shard, save it, write it."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import IO

from polyco.corpus.executors import Executor
from polyco.corpus.finishing import Finisher
from polyco.corpus.output import RunState, Sink
from polyco.corpus.shards import Item, Job, Outcome, cut_into_shards, fingerprint
from polyco.corrections.report import Report
from polyco.formats.annotated.conllu_writer import UniqueIds


@dataclass
class Totals:
    documents: int = 0
    words: int = 0
    entities: int = 0
    failures: int = 0
    reused: int = 0
    left_from_earlier: int = 0
    notes: tuple[str, ...] = ()


def run(
    job: Job,
    items: Iterable[Item],
    executor: Executor,
    state: RunState | None,
    on_progress: Callable[[Totals], None],
    on_failure: Callable[[str], None],
    key: IO[bytes] | None = None,
) -> Totals:
    """`key` takes the names behind a pseudonymised run's stand-ins."""
    totals, finisher = Totals(), Finisher(job.views, key)
    # Files are written one after another, so only the last one's ids are needed.
    ids_in = lru_cache(maxsize=1)(lambda target: UniqueIds())
    report = Report(job.settings.hints)
    with Sink() as sink:
        for shard, outcomes, reused in _finished_shards(job, items, executor, state):
            for item, outcome in zip(shard, outcomes):
                if outcome.failure:
                    totals.failures += 1
                    on_failure(outcome.failure + _abandon(sink, item, totals))
                    continue
                if item.format == "conllu" and item.document:
                    outcome = outcome._replace(output=ids_in(item.target).applied(outcome.output, item.document))
                sink.write(item, finisher.finish(item, outcome.output))
                totals.documents += item.document is not None
                totals.reused += reused and item.document is not None
                report.see(outcome.heeded)
                totals.words += outcome.words
                totals.entities += outcome.entities
            on_progress(totals)
    if state:
        state.clear()
    totals.notes = tuple(report.notes())
    return totals


def _abandon(sink: Sink, item: Item, totals: Totals) -> str:
    """Drops the file that a failure spoils, if any, and says what became of it."""
    if not item.target or item.document:
        return ""
    sink.abandon(item.target)
    is_left = Path(item.target).is_file()
    totals.left_from_earlier += is_left
    return f"; {item.target} " + ("is left from an earlier run" if is_left else "was not written")


def _finished_shards(
    job: Job, items: Iterable[Item], executor: Executor, state: RunState | None
) -> Iterator[tuple[list[Item], list[Outcome], bool]]:
    """The next window is read while the workers are on this one."""
    named = ((shard, fingerprint(job, shard) if state else "") for shard in cut_into_shards(items))
    unread = ((shard, name, state.load(name) if state else None) for shard, name in named)
    ahead: deque[tuple[list[Item], str, list[Outcome] | None]] = deque()
    while True:
        ahead += islice(unread, max(executor.window() - len(ahead), 0))
        if not ahead:
            return
        fresh = executor.map(job, [shard for shard, _, saved in ahead if saved is None])
        for _ in range(len(ahead)):
            shard, name, outcomes = ahead.popleft()
            reused = outcomes is not None
            if outcomes is None:
                outcomes = next(fresh)
                if state:
                    state.save(name, outcomes)
            yield shard, outcomes, reused
            ahead += islice(unread, 1)
        # joblib takes no new work until the last call's results have run out.
        next(fresh, None)
