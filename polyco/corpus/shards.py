"""The unit of work: a run of documents, and the one function that tags it on any executor."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from polyco.document import Document
from polyco.errors import InputError, ModelError
from polyco.formats.readers import with_plain_text
from polyco.formats.tabular.json_lines import to_line
from polyco.formats.writers import DEFAULT_VIEWS, WRITERS, ViewOptions
from polyco.limits import BATCH_CHARACTERS
from polyco.settings import Settings
from polyco.tagger import NO_COLLECTOR, Tagger
from polyco.version import __version__
from polyco.views.pseudonyms.hiding import find_names

# Shards grow from this size, so that the first result comes at once.
_FIRST_SHARD_CHARACTERS = 2_000
# Counted for every item, so that a shard of empty documents is bounded too.
_ITEM_CHARACTERS = 200


class Item(NamedTuple):
    """A document, a reading failure, or neither, which just creates `target` (None is standard output).

    A failure that has a target leaves that whole file unwritten.
    """

    source: str
    target: str | None
    format: str
    document: Document | None = None
    failure: str = ""
    container: str = ""


class Outcome(NamedTuple):
    output: str = ""
    failure: str = ""
    words: int = 0
    entities: int = 0
    heeded: tuple[tuple[str | int, str], ...] = ()


@dataclass(frozen=True)
class Job:
    settings: Settings
    model_checksum: str
    views: ViewOptions = DEFAULT_VIEWS


def cut_into_shards(items: Iterable[Item]) -> Iterator[list[Item]]:
    """Depends on the items alone, so every executor and every resumed run sees the same shards."""
    shard: list[Item] = []
    size, limit = 0, _FIRST_SHARD_CHARACTERS
    for item in items:
        shard.append(item)
        size += _ITEM_CHARACTERS + (len(item.document.text) if item.document else 0)
        if size >= limit:
            yield shard
            shard, size, limit = [], 0, min(limit * 4, BATCH_CHARACTERS)
    if shard:
        yield shard


def fingerprint(job: Job, shard: list[Item]) -> str:
    """Changes with anything that could change the shard's output. Kept fields are only added later."""
    outline: list[object] = [__version__, job]
    texts = []
    for source, target, format_name, document, failure, container in shard:
        outline.append((source, target, format_name, failure, container))
        if document:
            layout = None if document.layout.format == "json" else document.layout
            outline.append((document.id, document.title, len(document.text), layout))
            texts.append(document.text)
    return hashlib.sha256("".join([repr(outline), *texts]).encode("utf-8", "surrogatepass")).hexdigest()


_loaded: dict[Job, Tagger] = {}


def start_job(settings: Settings, views: ViewOptions = DEFAULT_VIEWS) -> Job:
    """Fails at once on a bad model or setting, before any input is read."""
    tagger = Tagger(settings)
    job = Job(settings, tagger.models.bundle.checksum, views)
    _loaded.clear()
    _loaded[job] = tagger
    return job


def system_of(job: Job) -> str:
    """The system that was picked for a job that this process started."""
    return _loaded[job].system


def tag_shard(job: Job, shard: list[Item]) -> list[Outcome]:
    """A worker loads the model on its first shard, and keeps it for the next."""
    if job not in _loaded and start_job(job.settings, job.views) != job:
        raise ModelError("a worker's model differs from the one that the run began with")
    tagger = _loaded[job]
    try:
        # The results are written and freed by then, so the collector never has to scan them.
        with NO_COLLECTOR:
            return _tag(tagger, shard, job.views)
    except ModelError:
        raise
    except Exception as error:  # One document must not end a run of millions, whatever is wrong with it.
        if len(shard) > 1:
            return [outcome for item in shard for outcome in tag_shard(job, [item])]
        cause = str(error) if isinstance(error, InputError) else f"internal error: {error!r}"
        label = shard[0].document.id if shard[0].document else ""
        return [Outcome(failure=f"{shard[0].source}: document {label}: {cause}")]


def _tag(tagger: Tagger, shard: list[Item], views: ViewOptions) -> list[Outcome]:
    documents = [with_plain_text(item.document) for item in shard if item.document]
    writers = [WRITERS[name] for name in {item.format for item in shard}]
    results = iter(tagger.run(documents, any(x.needs_tokens for x in writers), any(x.needs_roles for x in writers)))
    outcomes = []
    for item in shard:
        if item.document:
            result = next(results)
            if views.defers_stand_ins:
                output = to_line(find_names(result))
            else:
                output = WRITERS[item.format].write(result, item.container, views)
            outcomes.append(Outcome(output, "", len(result.text.split()), len(result.entities), result.heeded.outcomes))
        else:
            outcomes.append(Outcome(failure=item.failure))
    return outcomes
