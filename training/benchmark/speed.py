"""The cost of `polyco tag` beside spaCy's small pipeline: rates, start-up, memory, length, workers and odd texts."""

import compileall
import importlib.util
import json
import random
import tempfile
import threading
from collections.abc import Callable, Iterator, Sequence
from itertools import islice, product
from pathlib import Path
from statistics import median

from training import gold
from training.benchmark.commands import Cost, cost, on_one_core
from training.benchmark.tables import table, with_range
from training.core.corpora import rows
from training.workspace import ROOT, SEED, Workspace

_REPEATS = 5
# Runs on two cores cannot share one, so only their number evens out the host's load.
_WORKER_TURNS = 15
_BOOK_WORDS, _NOVEL_WORDS, _SAMPLE_WORDS = 500_000, 100_000, 5000


class _Runs:
    def __init__(self, workspace: Workspace, scratch: Path) -> None:
        self._model, self._scratch = workspace.out, scratch

    def file(self, name: str) -> Path:
        """Each thread has its own."""
        return self._scratch / f"{name}{threading.get_ident()}.jsonl"

    def _write(self, texts: Sequence[str]) -> Path:
        path = self.file("in")
        path.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts), encoding="utf-8")
        return path

    def polyco(self, texts: Sequence[str], *options: str, repeats: int = 1) -> Cost:
        arguments = ("tag", self._write(texts), "-o", self.file("out"), "--quiet", "--model", self._model)
        return cost("-m", "polyco", *arguments, *options, repeats=repeats)

    def spacy(self, texts: Sequence[str], repeats: int = 1) -> Cost:
        script = Path(__file__).with_name("spacy_timer.py")
        return cost("-P", script, self._write(texts), self.file("out"), repeats=repeats)


def _beyond_start(run: Callable[[Sequence[str]], Cost], texts: Sequence[str], one: list[str]) -> Callable[[], float]:
    return lambda: run(texts).cpu - run(one).cpu


def speed_sets(workspace: Workspace) -> dict[str, list[str]]:
    novels = sorted((row["text"] for row in rows(workspace, "novels")), key=len)
    return {"GAP development": [x.text for x in gold.gap(workspace, "development")], "novels": novels[12:30:9]}


def measure(workspace: Workspace) -> str:
    # As pip does when it installs. A clone may have no bytecode.
    compileall.compile_dir(ROOT / "polyco", quiet=1)
    sets = speed_sets(workspace)
    with tempfile.TemporaryDirectory() as scratch:
        runs = _Runs(workspace, Path(scratch))
        odd = [[name, *runs.polyco([text], repeats=_REPEATS)[1:]] for name, text in _odd_texts()]
        return "\n\n".join(
            [
                _rates(runs, sets),
                table(["Measure", "Result"], _scaling(workspace, runs, sets)),
                table(["Odd text", "Seconds", "MB"], odd),
            ]
        )


def _spread(ratios: Sequence[float], digits: int) -> str:
    return with_range(median(ratios), min(ratios), max(ratios), digits)


def _rates(runs: _Runs, sets: dict[str, list[str]]) -> str:
    has_spacy, one = importlib.util.find_spec("en_core_web_sm"), sets["GAP development"][:1]
    lines = []
    for name, texts in sets.items():
        words = sum(len(text.split()) for text in texts)
        time_theirs = _beyond_start(runs.spacy, texts, one) if has_spacy else lambda: 0.0
        turns = [on_one_core(time_theirs, _beyond_start(runs.polyco, texts, one)) for _ in range(_REPEATS)]
        theirs, ours = map(median, zip(*turns))
        ratios = [x / y for x, y in turns]
        compared = [f"{words / theirs:,.0f}", _spread(ratios, 1)] if has_spacy else ["not installed", ""]
        lines.append([f"{name}, {words:,} words: words a CPU second", f"{words / ours:,.0f}", *compared])
    ours = runs.polyco(one, repeats=_REPEATS).wall
    theirs = runs.spacy(one, repeats=_REPEATS).wall if has_spacy else 0
    compared = [f"{theirs:.2f}", f"{ours / theirs:.2f}"] if has_spacy else ["", ""]
    lines.append(["seconds from a cold start to the first result", f"{ours:.2f}", *compared])
    return table(["One core", "fast", "en_core_web_sm", "Ratio"], lines)


def _workers(runs: _Runs, corpus: list[str]) -> Iterator[list[object]]:
    costs: dict[str, list[Cost]] = {"1": [], "2": []}
    outputs = set()
    for _, jobs in product(range(_WORKER_TURNS), costs):
        costs[jobs].append(runs.polyco(corpus, "--jobs", jobs))
        outputs.add(runs.file("out").read_bytes())
    yield ["peak memory on a corpus of short texts", f"{max(x.memory for x in costs['1']):.0f} MB"]
    idle_one, idle_two = (runs.polyco(corpus[:1], "--jobs", jobs, repeats=_REPEATS).wall for jobs in costs)
    turns = [(one.wall, two.wall) for one, two in zip(*costs.values())]
    ratios = [(one - idle_one) / (two - idle_two) for one, two in turns]
    same = "the same" if len(outputs) == 1 else "DIFFERENT"
    yield ["`--jobs 2` against `--jobs 1` on it, by the clock", f"{_spread(ratios, 2)}, {same} bytes"]
    ratios = [one / two for one, two in turns]
    one, two = map(median, zip(*turns))
    yield ["the same with their start-up", f"{_spread(ratios, 2)}; {one:.1f} s and {two:.1f} s"]


def _scaling(workspace: Workspace, runs: _Runs, sets: dict[str, list[str]]) -> Iterator[list[object]]:
    snippets = sets["GAP development"]
    novels = [row["text"] for row in rows(workspace, "novels")]
    yield from _workers(runs, snippets * 8)
    words = "\n\n".join(sorted(novels, key=len)[-2:]).split(" ")
    # GAP's snippets joined into one text bring new people with every paragraph.
    crowd = "\n\n".join(random.Random(SEED).sample(snippets, len(snippets))).split(" ")
    for name, text in ((f"a book of {_BOOK_WORDS:,} words", words[:_BOOK_WORDS]), ("GAP as one text", crowd)):
        timers = [_beyond_start(runs.polyco, [" ".join(x)], snippets[:1]) for x in (text, text[: len(text) // 10])]
        ratios = [whole / tenth for whole, tenth in (on_one_core(*timers) for _ in range(_REPEATS))]
        _, seconds, memory = runs.polyco([" ".join(text)])
        yield [f"{name}, against its first tenth", f"{_spread(ratios, 1)} the time; {seconds:.1f} s, {memory:.0f} MB"]
    if "accurate" in workspace.systems:
        yield from _accurate(runs, snippets[:1], words)


def _accurate(runs: _Runs, one: list[str], words: list[str]) -> Iterator[list[object]]:
    """The device "cpu:0" is PyTorch's, with the weights unrounded."""

    def on(device: str) -> Callable[..., Cost]:
        return lambda texts, repeats=1: runs.polyco(texts, "--system", "accurate", "--device", device, repeats=repeats)

    paths, sample = (on("cpu:0"), on("cpu")), [" ".join(words[:_SAMPLE_WORDS])]
    theirs, ours = (path(one, _REPEATS).cpu for path in paths)
    yield ["`accurate`: CPU seconds to the first result", f"{ours:.1f}; {theirs:.1f} on PyTorch"]
    theirs, ours = (_SAMPLE_WORDS / x for x in on_one_core(*(_beyond_start(path, sample, one) for path in paths)))
    yield ["`accurate`: words a CPU second", f"{ours:,.0f}; {theirs:,.0f} on PyTorch"]
    whole = on("cpu")([" ".join(words[:_NOVEL_WORDS])])
    yield [f"`accurate` on {_NOVEL_WORDS:,} words", f"{whole.cpu:.0f} CPU seconds, {whole.memory:.0f} MB"]


def _odd_texts() -> Iterator[tuple[str, str]]:
    syllables = [a + b for a in "bdklmnrstv" for b in "aeiou"]
    names = ["".join(parts).title() for parts in islice(product(syllables, repeat=3), 0, None, 6)][:20_000]
    yield "10,000 names in one list", ", ".join(f"{a} {b}" for a, b in zip(names[:10_000], names[10_000:]))
    yield "10,000 people of one surname", " ".join(f"{name} Smith left." for name in names[:10_000])
    yield "300,000 letters without a space", "ab" * 150_000
    yield "50,000 open brackets", "(" * 50_000
