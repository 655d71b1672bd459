"""`accurate` labels the noun phrases of news, Wikipedia and novels for `fast`. No person has checked the labels."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator

from polyco.core.pipeline import Core
from polyco.core.things.phrases import TYPES
from polyco.core.things.reading import ThingReading
from training.benchmark.things import IT_OR_THEY
from training.core.labelled import NOBODY, Labelled, Mark
from training.wikipedia.articles import Wikipedia
from training.workspace import SEED, Workspace

_PASSAGE_CHARACTERS = 1500
# A line that is shorter is a heading, a caption or an item of a list.
_LEAST_PARAGRAPH = 150
# How much sooner a passage comes if its article is about no person. Five of six articles are biographies.
_IMPERSONAL = 6
_IT_OR_THEY = re.compile(rf"\b(?:{'|'.join(IT_OR_THEY)})\b", re.IGNORECASE)


def wikipedia_passages(workspace: Workspace) -> list[Labelled]:
    """In an order that takes from every article, its opening first, and favours passages with many an it or they."""
    chance, ranked = random.Random(SEED), []
    for article in Wikipedia(workspace).articles():
        words = article.text.lower().split()
        is_biography = sum(map(words.count, ("he", "she", "his", "her"))) > sum(map(words.count, ("it", "its", "they")))
        for rank, text in enumerate(_passages(article.text)):
            turn = (1 + rank + chance.random()) * (_IMPERSONAL if is_biography else 1)
            ranked.append((turn / (1 + len(_IT_OR_THEY.findall(text))), text))
    return [Labelled(text) for _, text in sorted(ranked)]


def _passages(text: str) -> Iterator[str]:
    paragraphs: list[str] = []
    for line in (x for x in text.split("\n") if len(x) >= _LEAST_PARAGRAPH):
        paragraphs.append(line)
        if sum(map(len, paragraphs)) >= _PASSAGE_CHARACTERS:
            yield "\n\n".join(paragraphs)
            paragraphs = []


def label(teacher: Core, item: Labelled) -> Labelled:
    """Every phrase, shown or not, with the teacher's link and its second choice."""
    things = teacher.read_all([item.document], [0])[1]
    return Labelled(item.text, sorted(_marks(things.reading)) if things else (), has_all_chains=True)


def _marks(reading: ThingReading) -> Iterator[Mark]:
    columns, nodes, entities = reading.columns, reading.nodes, reading.chains.entity.tolist()
    options = [defaultdict(float, {NOBODY: nobody}) for nobody in reading.ranked.nobody.tolist()]
    for later, earlier, chance in zip(*(column.tolist() for column in reading.ranked[:3])):
        options[later][entities[earlier]] += chance
    places = zip(
        *(x.tolist() for x in (columns.starts[nodes.first], columns.ends[nodes.last], columns.starts[nodes.head]))
    )
    for node, ((start, end, head), entity, weighed) in enumerate(zip(places, entities, options)):
        mark = Mark(start, end, head, nodes.kinds[node], entity, type=TYPES[reading.type[node]])
        own = weighed.pop(NOBODY if entity == node else entity, 0.0)
        if weighed and node not in reading.names:
            rival = max(weighed, key=weighed.__getitem__)
            mark = mark._replace(rival=rival, doubt=weighed[rival] / (own + weighed[rival] + 1e-9))
        yield mark
