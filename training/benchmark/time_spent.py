"""Where the time of `fast` goes, and how near its encoder comes to the processor's peak."""

import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any
from unittest.mock import patch

import numpy as np
from threadpoolctl import threadpool_limits

from polyco.api import load
from polyco.core import encoders, pipeline, results, vocabulary
from polyco.formats.tabular import json_lines
from training.benchmark.speed import speed_sets
from training.benchmark.tables import table
from training.workspace import Workspace

_STAGES = {
    "columns": (pipeline, "read_columns"),
    "spellings": (vocabulary.Vocabulary, "__call__"),
    "encoder": (encoders.Recurrent, "__call__"),
    "mentions": (pipeline, "find_mentions"),
    "cast": (pipeline, "arrange"),
    "ranker": (pipeline, "rank"),
    "linker": (pipeline, "link"),
    "objects": (results.Results, "documents"),
    "JSON": (json_lines, "write"),
}


def measure(workspace: Workspace) -> str:
    resolver, shape = load(workspace.out, system="fast"), workspace.part("fast")["shape"]
    # Two directions and four gates in each of two layers, with a multiplication and an addition for each weight.
    operations = 2 * 2 * 4 * shape["hidden"] * (shape["inputs"] + 4 * shape["hidden"])
    rows, peak = [], _peak()
    for name, texts in speed_sets(workspace).items():
        seconds: dict[str, float] = defaultdict(float)
        with ExitStack() as stack:
            for stage, (owner, attribute) in _STAGES.items():
                stack.enter_context(patch.object(owner, attribute, _timed(seconds, stage, getattr(owner, attribute))))
            _timed(seconds, "all", lambda x: list(map(json_lines.write, resolver.resolve_many(x))))(texts)
        seconds["mentions"] -= seconds["encoder"]
        words = sum(len(text.split()) for text in texts)
        tokens = len(workspace.tokenizer()("\n\n".join(texts)).words)
        share = f"{100 * operations * tokens / seconds['encoder'] / peak:.0f}%"
        rows.append([name, *(1e6 * seconds[stage] / words for stage in (*_STAGES, "all")), share])
    return table(["µs a word", *_STAGES, "all", f"encoder against a float32 peak of {peak / 1e9:.0f} GFLOP/s"], rows)


def _timed(seconds: dict[str, float], stage: str, function: Callable[..., Any]) -> Callable[..., Any]:
    def wrapper(*arguments: Any, **options: Any) -> Any:
        started = time.thread_time()
        result = function(*arguments, **options)
        seconds[stage] += time.thread_time() - started
        return result

    return wrapper


def _peak(size: int = 1024) -> float:
    """Operations a second in one large matrix product on one core."""
    matrix, times = np.ones((size, size), np.float32), []
    with threadpool_limits(1):
        for _ in range(10):
            started = time.perf_counter()
            matrix @ matrix
            times.append(time.perf_counter() - started)
    return 2 * size**3 / min(times)
