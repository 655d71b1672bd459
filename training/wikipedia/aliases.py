"""Stage `aliases`: nicknames of first names, and people's other names from links and redirects."""

import csv
from collections import Counter, defaultdict
from itertools import chain, islice

from polyco.text.english import TITLES
from polyco.text.lexicon import fold
from polyco.text.surface_forms import Aliases, parse_name
from training.wikipedia.articles import Wikipedia
from training.wikipedia.pages import bare_title, title_key
from training.workspace import Workspace, progress

_MAX_ARTICLES = 200_000
# Bold text this early in a biography is a name of its subject.
_LEAD_CHARACTERS = 400


def run(workspace: Workspace) -> None:
    nicknames: dict[str, set[str]] = defaultdict(set)
    with workspace.corpus("lexicons/nicknames.csv").open(encoding="utf-8-sig", newline="") as lines:
        for row in csv.DictReader(lines):
            nicknames[fold(row["name2"])].add(fold(row["name1"]))
    part = {"nicknames": {short: " ".join(sorted(formal)) for short, formal in sorted(nicknames.items())}, "people": {}}
    workspace.save("aliases", part | {"people": _other_names(workspace, Aliases(part))})


def _other_names(workspace: Workspace, rules: Aliases) -> dict[str, int]:
    """Only names that belong to one person, and that the rules for surface forms would not connect."""
    wikipedia, lexicon = Wikipedia(workspace), workspace.lexicon()
    uses: dict[str, Counter[str]] = defaultdict(Counter)
    for article in progress(islice(wikipedia.articles(), _MAX_ARTICLES), "aliases"):
        for start, end, kind, target in article.markup:
            if kind == "link":
                uses[article.text[start:end]][title_key(target)] += 1
            # A bold piece beside a quoted nickname is only part of a name.
            elif kind == "bold" and end < _LEAD_CHARACTERS and '"' not in article.text[max(start - 2, 0) : end + 2]:
                uses[article.text[start:end]][title_key(article.title)] += 2
    for title, target in islice(wikipedia.redirects(), 10 * _MAX_ARTICLES):
        uses[bare_title(title)][target] += 2
    people: dict[str, int] = {}
    for alias, targets in uses.items():
        target, count = targets.most_common(1)[0]
        by_page, by_list = wikipedia.lookup(target) if len(targets) == 1 and count > 1 else (None, None)
        words = alias.split()
        if (by_page or by_list) != "PERS" or not words or not all(word[0].isupper() for word in words):
            continue
        name, other = parse_name(bare_title(target)), parse_name(alias)
        is_ordinary = any(max(x.first, x.surname, x.common, x.noun) > 1 for x in lexicon.entries(words[:1]))
        is_connected = set(other.words) <= set(name.words) or rules.match(name, other)
        is_office = name.numeral or other.numeral or TITLES.keys() & chain(map(str.lower, words), name.words)
        if not (is_connected or is_office or len(other.words) == 1 and is_ordinary):
            people.setdefault(" ".join(other.words), people.setdefault(" ".join(name.words), len(people)))
    return people
