"""Speed by CPU time beside spaCy's small pipeline, with start-up, memory, book length and two workers."""

import compileall
import importlib.util
import json
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any
from unittest.mock import patch

from polyco.api import load
from polyco.document import Document
from polyco.formats import json_lines
from polyco.formats.readers import read_source, with_plain_text
from polyco.formats.sources import find_sources
from polyco.papers import pipeline
from polyco.papers.analysis import analyser
from training import gold
from training.benchmark.tables import table
from training.workspace import SEED, Workspace

_ARTICLES_PER_DUMP = 16
_TURNS = 4
_STAGES = {
    "tokens and sentences": (analyser, "tokenise"),
    "tags": (analyser, "tag"),
    "names": (analyser, "find_names"),
    "mentions": (pipeline.Pipeline, "_find_before_parsing"),
    "trees": (pipeline, "with_trees"),
    "links": (pipeline.Pipeline, "link"),
    "entities": (pipeline, "to_entities"),
    "JSON": (json_lines, "write"),
}


def measure(workspace: Workspace) -> str:
    sets = {"GAP development": gold.gap(workspace, "development"), "Wikipedia articles": list(_articles(workspace))}
    rates, stages = [], []
    for name, documents in sets.items():
        words = sum(len(document.text.split()) for document in documents)
        seconds = _side_by_side(workspace, documents)
        ours, theirs = seconds.pop("polyco"), seconds.pop("spaCy")
        comparison = [f"{words / theirs:,.0f}", theirs / ours] if theirs else ["not installed", ""]
        rates.append([name, f"{words:,}", f"{words / ours:,.0f}", *comparison])
        stages.append([name, *(1e6 * x / words for x in (*seconds.values(), ours - sum(seconds.values())))])
    return "\n\n".join(
        [
            table(["One core", "Words", "polyco, words/s", "en_core_web_sm, words/s", "Ratio (target 5)"], rates),
            table(["µs a word", *_STAGES, "other"], stages),
            table(
                ["Measure", "Target", "Result"],
                [*_commands(workspace, sets), _book(workspace, sets["GAP development"])],
            ),
        ]
    )


def _articles(workspace: Workspace) -> Iterator[Document]:
    for source in find_sources(str(workspace.corpus("wikipedia"))):
        pages = islice(read_source(source), 0, 10 * _ARTICLES_PER_DUMP, 10)
        yield from (with_plain_text(page) for page in pages if isinstance(page, Document))


def _cpu_seconds(work: Callable[[], Any]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def _side_by_side(workspace: Workspace, documents: Sequence[Document]) -> dict[str, float]:
    """CPU seconds from raw text to JSON, by stage, with models loaded and word caches empty.

    The two programs take turns on slices of the texts, so that a busy host slows both alike.
    """
    seconds = dict.fromkeys([*_STAGES, "polyco", "spaCy"], 0.0)

    def timed(stage: str, function: Callable[..., Any]) -> Callable[..., Any]:
        def wrapper(*arguments: Any, **options: Any) -> Any:
            started = time.process_time()
            result = function(*arguments, **options)
            seconds[stage] += time.process_time() - started
            return result

        return wrapper

    resolver = load(workspace.out)
    resolver.resolve("Ann Lee, who sang, met Tom Reed and his wife. The king thanked her.")
    resolver.resolve("Ann Lee's dog bit her hand.")
    for module in [module for name, module in sys.modules.items() if name.startswith("polyco.")]:
        for cached in (value for value in vars(module).values() if hasattr(value, "cache_clear")):
            cached.cache_clear()
    tag = timed("polyco", lambda rows: [json_lines.write(result) for result in resolver.resolve_many(rows)])
    with ExitStack() as stack:
        spacy_seconds = stack.enter_context(_spacy_process())
        for stage, (owner, name) in _STAGES.items():
            stack.enter_context(patch.object(owner, name, timed(stage, getattr(owner, name))))
        for turn in range(_TURNS):
            tag([{"text": document.text, "title": document.title} for document in documents[turn::_TURNS]])
            seconds["spaCy"] += spacy_seconds([document.text for document in documents[turn::_TURNS]])
    return seconds


@contextmanager
def _spacy_process() -> Iterator[Callable[[list[str]], float]]:
    """A process of its own, whose objects do not slow our garbage collection. Without the pipeline, times are 0."""
    if not importlib.util.find_spec("en_core_web_sm"):
        yield lambda texts: 0.0
        return
    command = [sys.executable, "-m", "training.benchmark.spacy_timer"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:

        def seconds(texts: list[str]) -> float:
            assert process.stdin and process.stdout
            print(json.dumps(texts), file=process.stdin, flush=True)
            return float(process.stdout.readline())

        seconds(["Warm up."])
        yield seconds


def _run_command(*arguments: str) -> tuple[float, float]:
    """Wall seconds, and the peak megabytes of the largest process. A small launcher keeps ours out of that peak."""
    launcher = (
        "import resource, subprocess, sys, time; t = time.monotonic();"
        "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
        "print(time.monotonic() - t, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    command = [sys.executable, "-c", launcher, sys.executable, "-m", "polyco", "tag", "--quiet", *arguments]
    seconds, kilobytes = subprocess.run(command, check=True, capture_output=True, text=True).stdout.split()
    return float(seconds), float(kilobytes) / 1024


def _commands(workspace: Workspace, sets: dict[str, list[Document]]) -> list[list[object]]:
    # As pip does when it installs. A clone may have no bytecode.
    compileall.compile_dir(Path(pipeline.__file__).parent.parent, quiet=1)
    with tempfile.TemporaryDirectory() as scratch:
        short, long = Path(scratch, "short.txt"), Path(scratch, "long.jsonl")
        short.write_text(sets["GAP development"][0].text, encoding="utf-8")
        long.write_text(
            "".join(json.dumps({"text": x.text}) + "\n" for each in sets.values() for x in each) * 4, encoding="utf-8"
        )
        tag = partial(_run_command, "--model", str(workspace.out))
        start_up = sorted(tag(str(short))[0] for _ in range(5))[2]
        (one, memory), (two, _) = (tag(str(long), "-o", f"{scratch}/{jobs}.jsonl", "--jobs", jobs) for jobs in "12")
        is_same = Path(scratch, "1.jsonl").read_bytes() == Path(scratch, "2.jsonl").read_bytes()
    return [
        ["start to first result (wall, median of 5)", "1 s", f"{start_up:.2f} s"],
        ["peak memory of a worker", "300 MB", f"{memory:.0f} MB"],
        [
            "`--jobs 2` against `--jobs 1` (wall)",
            "1.7×",
            f"{one / two:.2f}×, {'the same' if is_same else 'DIFFERENT'} bytes",
        ],
    ]


def _book(workspace: Workspace, snippets: Sequence[Document]) -> list[object]:
    """GAP's snippets joined into one text: every paragraph brings new names."""
    texts = [document.text for document in snippets] * 2
    words = "\n\n".join(random.Random(SEED).sample(texts[: len(snippets)], len(snippets)) + texts).split(" ")
    resolver = load(workspace.out)
    book = " ".join(words[:150_000])
    tenths = [" ".join(words[start : start + 15_000]) for start in range(0, 150_000, 15_000)]
    people = len(resolver.resolve(book).entities)
    # The same words in ten texts, half before and half after, so that a busy host slows both sides alike.
    before, long, after = (
        sum(_cpu_seconds(partial(resolver.resolve, text)) for text in each) for each in (tenths[:5], [book], tenths[5:])
    )
    ratio = 10 * long / (before + after)
    return [f"one text of 150,000 words ({people:,} people) against 15,000", "12×", f"{ratio:.1f}× ({long:.1f} s)"]
