"""Batches, drawn from weighted sources of labelled texts."""

import random
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from joblib import cpu_count
from torch.utils.data import DataLoader, IterableDataset, get_worker_info

from training.core.labelled import Labelled
from training.workspace import SEED

# What is drawn from a source at a time: about 1,500 tokens.
DRAW_CHARACTERS = 7000


def unchanged(item: Labelled, chance: random.Random) -> Labelled:
    return item


class Source(NamedTuple):
    """`share` is its weight in each draw, while the share of steps done is within `during`.

    `vary` makes a fresh variant of a text.
    """

    items: Sequence[Labelled]
    share: float
    vary: Callable[[Labelled, random.Random], Labelled] = unchanged
    during: tuple[float, float] = (0, 1)


class Batches(IterableDataset):
    """One for each of the `steps`, made of `draws` draws."""

    def __init__(
        self, sources: Sequence[Source], make: Callable[[Sequence[Labelled]], Any], steps: range, draws: int
    ) -> None:
        self._sources = [source for source in sources if source.items]
        self._make, self._steps, self._draws = make, steps, draws

    def __iter__(self) -> Iterator[Any]:
        worker = get_worker_info()
        steps = self._steps[worker.id :: worker.num_workers] if worker else self._steps
        chance = random.Random(SEED + steps.start)
        streams = [_draws(source, chance) for source in self._sources]
        for step in steps:
            shares = [x.share * (x.during[0] <= step / steps.stop < x.during[1]) for x in self._sources]
            items = [item for stream in chance.choices(streams, shares, k=self._draws) for item in next(stream)]
            yield self._make(items)

    def from_every_core(self) -> Iterator[Any]:
        """A GPU takes batches faster than one core can make them."""
        workers = max(cpu_count() - 1, 1)
        return iter(DataLoader(self, None, num_workers=workers, collate_fn=lambda x: x, multiprocessing_context="fork"))


def _draws(source: Source, chance: random.Random) -> Iterator[list[Labelled]]:
    drawn, size = [], 0
    while True:
        for item in chance.sample(source.items, len(source.items)):
            drawn.append(source.vary(item, chance))
            size += len(drawn[-1].text) + 1
            if size >= DRAW_CHARACTERS:
                yield drawn
                drawn, size = [], 0
