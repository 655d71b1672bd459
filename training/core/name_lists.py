"""Names to draw at random, for generated texts and for swapping."""

import csv
import gzip
import random
from collections import defaultdict
from collections.abc import Container
from itertools import accumulate

from training.wikipedia.articles import listed_titles
from training.workspace import Workspace

# A first name counts as one gender's if that has this share of its bearers.
_CLEAR_SHARE = 0.9
# Flattens the counts, so that rare and foreign names come up often.
_FLATTENING = 0.45


class NameLists:
    def __init__(self, workspace: Workspace, kept_out: Container[str] = ()) -> None:
        self.kept_out = kept_out
        self.firsts: dict[str, dict[str, float]] = {"male": {}, "female": {}}
        with gzip.open(workspace.corpus("lexicons/first-names.tsv.gz"), "rt", encoding="utf-8") as lines:
            for row in csv.DictReader(lines, delimiter="\t"):
                total = int(row["male"]) + int(row["female"])
                for gender, names in self.firsts.items():
                    if int(row[gender]) >= max(_CLEAR_SHARE * total, 200) and row["name"] not in kept_out:
                        names[row["name"]] = total**_FLATTENING
        self._draws = {x: (list(names), list(accumulate(names.values()))) for x, names in self.firsts.items()}
        self.titles: dict[str, list[str]] = defaultdict(list)
        for title, kind in listed_titles(workspace):
            if title.replace(" ", "").isalpha() and title.count(" ") < 4 and not title.startswith("List"):
                self.titles[kind].append(title)
        people = [title.split() for title in self.titles["PERS"]]
        self.surnames = [x[-1] for x in people if len(x) == 2 and x[-1].istitle() and len(x[-1]) > 1]
        self.compound_surnames = [" ".join(x[1:]) for x in people if len(x) > 2 and x[1] in ("van", "de", "von", "da")]
        self.nicknames: dict[str, list[str]] = defaultdict(list)
        with workspace.corpus("lexicons/nicknames.csv").open(encoding="utf-8") as lines:
            for row in csv.DictReader(lines):
                if row["name2"].title() not in kept_out:
                    self.nicknames[row["name1"].title()].append(row["name2"].title())

    def first(self, gender: str, chance: random.Random) -> str:
        names, weights = self._draws[gender]
        return chance.choices(names, cum_weights=weights)[0]

    def gender_of(self, name: str) -> str | None:
        return next((gender for gender, names in self.firsts.items() if name in names), None)
