"""Stage `sentences`: learn abbreviations with Punkt, and the words that open sentences."""

import re
from collections import Counter
from itertools import islice

from nltk.tokenize.punkt import PunktTrainer

from training.wikipedia.articles import Wikipedia
from training.workspace import Workspace, progress

_CAPITALISED = re.compile(r"([.a-z]) ([A-Z][a-z]*)(?=[ ,])")
# Punkt needs many sightings of these before it believes them.
_KNOWN_ABBREVIATIONS = "inc ltd co corp bros etc vol approx dept ave assn univ pp jan feb aug sept oct nov dec".split()


def run(workspace: Workspace) -> None:
    count = workspace.size(800, 20)
    articles = progress(islice(Wikipedia(workspace).articles(), count), "sentences", count)
    text = "\n\n".join(article.text for article in articles)
    trainer = PunktTrainer()
    trainer.train(text)
    stopped = Counter(word.lower() for word in re.findall(r"\b([A-Za-z]+)\.", text))
    every = Counter(re.findall(r"[a-z]+", text.lower()))
    # Punkt also takes rare short words for abbreviations. A real one is seen often, nearly always with its stop.
    learned = {w for w in trainer.get_params().abbrev_types if len(w) > 1 and stopped[w] >= max(5, 0.8 * every[w])}
    after_stop: Counter[str] = Counter()
    inside: Counter[str] = Counter()
    for before, word in _CAPITALISED.findall(text):
        (after_stop if before == "." else inside)[word] += 1
    lower = Counter(re.findall(r"\b[a-z]+\b", text))
    openers = [w for w, n in after_stop.items() if n >= 5 and n > inside[w] and lower[w.lower()] * 5 > n]
    workspace.save(
        "sentences", {"abbreviations": sorted(learned.union(_KNOWN_ABBREVIATIONS)), "openers": sorted(openers)}
    )
