"""Times whole commands, as a user pays for them."""

import os
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import mean
from typing import NamedTuple

# A small launcher keeps the benchmark's own memory out of the child's peak.
_LAUNCHER = (
    "import resource, subprocess, sys, time; t = time.monotonic();"
    "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
    "r = resource.getrusage(resource.RUSAGE_CHILDREN);"
    "print(r.ru_utime + r.ru_stime, time.monotonic() - t, r.ru_maxrss / 1024)"
)


class Cost(NamedTuple):
    """Seconds, and the peak megabytes of the largest process."""

    cpu: float
    wall: float
    memory: float


def cost(*arguments: str | Path, repeats: int = 1) -> Cost:
    """Of `python ARGUMENTS`: the median of each figure."""
    command = [sys.executable, "-c", _LAUNCHER, sys.executable, *map(str, arguments)]
    runs = [subprocess.run(command, check=True, capture_output=True, text=True).stdout.split() for _ in range(repeats)]
    return Cost(*(sorted(map(float, column))[repeats // 2] for column in zip(*runs)))


def on_one_core(long: Callable[[], float], short: Callable[[], float]) -> tuple[float, float]:
    """The seconds that `long` reports, and the mean of those of `short`, which is repeated beside it until it ends.

    A shared host's speed changes by half within a minute. Commands that take turns on one core all see the same speed.
    """
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        with ThreadPoolExecutor(1) as thread:
            running, shorts = thread.submit(long), [short()]
            while not running.done():
                shorts.append(short())
            return running.result(), mean(shorts)
    finally:
        os.sched_setaffinity(0, cores)
