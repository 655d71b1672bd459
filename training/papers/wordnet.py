"""Stage `wordnet`: compile WordNet's nouns for COCKTAIL, and class each noun for the lexicon."""

import json
import math
import re
import warnings
from collections import Counter
from itertools import combinations
from typing import Any

import nltk
import numpy as np

from polyco.model.bundle import Part
from polyco.papers.resolvers.wordnet import RELATIONS, WordNet
from polyco.text.lexicon import GROUP, MAN, PEOPLE, PERSON, PLACE, THING, WOMAN
from training.gum import read_treebank
from training.workspace import Workspace, progress

_SENSES = 3
_CLASSES = {"noun.person": PERSON, "noun.group": GROUP, "noun.location": PLACE}
_GENDERED = {
    MAN: "man boy father dad son brother husband uncle nephew king prince duke earl count baron lord sir emperor "
    "pope monk boyfriend widower gentleman guy grandfather grandson stepfather stepson marquis abbot sultan tsar",
    WOMAN: "woman girl mother mom mum daughter sister wife aunt niece queen princess duchess countess baroness "
    "lady dame empress nun girlfriend widow grandmother granddaughter stepmother stepdaughter actress mistress",
}
_FEMALE_GLOSS = re.compile(r"(?:\(.*?\) )?(?:an?|the) (?:\w+ )?(?:woman|female|girl|wife|sister|daughter|mother)\b")
_MALE_GLOSS = re.compile(r"(?:\(.*?\) )?(?:an?|the) (?:male|boy|husband|brother|son|father)\b")


def run(workspace: Workspace) -> None:
    nltk.data.path.insert(0, str(workspace.corpus("nltk_data").resolve()))
    from nltk.corpus import wordnet, wordnet_ic

    with warnings.catch_warnings(action="ignore"):
        names = sorted(name for name in wordnet.all_lemma_names("n") if re.fullmatch(r"[a-z-]{2,}", name))
    senses = {name: _common_senses(wordnet, name) for name in progress(names[:: workspace.size(1, 25)], "nouns")}
    senses = {name: found for name, found in senses.items() if found}
    part = _compile(wordnet, wordnet_ic.ic("ic-brown-resnik-add1.dat")["n"], senses)
    part["possessive_threshold"] = _possessive_threshold(workspace, WordNet(part))
    workspace.save("wordnet", part)
    adjectives = (lemma for synset in wordnet.all_synsets("a") for lemma in synset.lemmas())
    demonyms = {x.name() for x in adjectives if x.name()[0].isupper()} if not workspace.quick else {"American"}
    facts = {"classes": _noun_classes(senses, part["irregular"]), "demonyms": sorted(demonyms)}
    (workspace.work / "nouns.json").write_text(json.dumps(facts), encoding="utf-8")


def _common_senses(wordnet: Any, noun: str) -> list[Any]:
    """The noun's lemmas, most frequent sense first, without those that name one individual."""
    return [lemma for lemma in wordnet.lemmas(noun, "n") if not lemma.synset().instance_hypernyms()]


def _noun_classes(senses: dict[str, list[Any]], irregular: dict[str, str]) -> dict[str, int]:
    classes = {noun: _noun_class(noun, lemmas) for noun, lemmas in senses.items()}
    classes |= {noun: gender for gender, nouns in _GENDERED.items() for noun in nouns.split()}
    plurals = {re.sub("(?<=[^aeiou])y$", "ie", re.sub("(s|x|ch|sh)$", r"\1e", x)) + "s": x for x in classes}
    plurals |= {noun[:-3] + "men": noun for noun in classes if noun.endswith("man")} | irregular
    for plural, noun in plurals.items():
        if classes.get(noun, 0) >= PERSON and classes.get(plural, 0) < PERSON:
            classes[plural] = PEOPLE
        elif noun in classes:
            classes.setdefault(plural, classes[noun])
    return classes | {"people": PEOPLE, "men": PEOPLE}


def _noun_class(noun: str, lemmas: list[Any]) -> int:
    weights: Counter[int] = Counter()
    for rank, lemma in enumerate(lemmas, 1):
        weight = (lemma.count() + 1 / rank) * (1 if lemma.name().islower() else 0.2)
        weights[_CLASSES.get(lemma.synset().lexname(), THING)] += weight  # type: ignore[assignment]
    # WordNet's first "founder" is a disease of horses: agent nouns need less evidence.
    if weights[PERSON] < (0.25 if noun.endswith(("er", "or", "ist", "ian")) else 0.4) * weights.total():
        return weights.most_common(1)[0][0]
    gloss = next(x.synset().definition() for x in lemmas if x.synset().lexname() == "noun.person")
    return WOMAN if _FEMALE_GLOSS.match(gloss) else MAN if _MALE_GLOSS.match(gloss) else PERSON


def _compile(wordnet: Any, counts: dict[int, float], senses: dict[str, list[Any]]) -> Part:
    kept = {noun: [lemma.synset() for lemma in lemmas[:_SENSES]] for noun, lemmas in senses.items()}
    reachable = {above for each in kept.values() for x in each for path in x.hypernym_paths() for above in path}
    synsets = {synset: number for number, synset in enumerate(sorted(reachable))}
    nouns = {noun: number for number, noun in enumerate(kept)}
    words = {synset: set(re.findall("[a-z]{4,}", synset.definition())) for synset in synsets}
    # A concept that is in very many glosses ("person", "used") links nothing in particular.
    vague = {word for word, n in Counter(w for each in words.values() for w in each).items() if n > 400}
    verbs = {noun: set().union(*map(_source_verbs, lemmas[:_SENSES])) for noun, lemmas in senses.items()}
    verb_numbers = {verb: number for number, verb in enumerate(sorted(set().union(*verbs.values())))}

    def numbered(numbers: dict[Any, int], items: Any) -> list[int]:
        return sorted({numbers[item] for item in items if item in numbers})

    lists = {
        "senses": [[synsets[synset] for synset in each] for each in kept.values()],
        "verbs": [numbered(verb_numbers, each) for each in verbs.values()],
        "hypernyms": [numbered(synsets, x.hypernyms()) for x in synsets],
        "wholes": [numbered(synsets, x.part_holonyms() + x.member_holonyms()) for x in synsets],
        "parts": [numbered(synsets, x.part_meronyms() + x.member_meronyms()) for x in synsets],
        "members": [numbered(nouns, x.lemma_names()) for x in synsets],
        "gloss": [numbered(nouns, (wordnet.morphy(w, "n") for w in words[x] - vague)) for x in synsets],
    }
    part: Part = {
        "nouns": " ".join(nouns),
        "verb_names": " ".join(verb_numbers),
        "irregular": {form: lemmas[0] for form, lemmas in wordnet._exception_map["n"].items() if lemmas[0] in nouns},
        "information": np.array([-math.log((counts[x.offset()] or 1) / counts[0]) for x in synsets], np.float16),
        "categories": np.array([_CLASSES.get(x.lexname(), THING) for x in synsets], np.uint8),
        "possessive_threshold": 0.0,
    }
    for name in RELATIONS:
        part[f"{name}_counts"] = np.array([len(each) for each in lists[name]], np.int16)
        part[name] = np.array([item for each in lists[name] for item in each], np.int32)
    return part


def _source_verbs(lemma: Any) -> set[str]:
    synset = lemma.synset()
    nominals = [lemma, *(x.lemmas()[0] for x in synset.hypernyms() + synset.part_holonyms())]
    derived = (form.synset() for nominal in nominals for form in nominal.derivationally_related_forms())
    return {name for verb in derived if verb.pos() == "v" for name in verb.lemma_names() if name.isalpha()}


def _possessive_threshold(workspace: Workspace, wordnet: WordNet) -> float:
    """The median similarity of two nouns that follow the same possessive pronoun in a treebank sentence."""
    similarities = []
    for words, tags, _ in read_treebank(workspace, "train"):
        owned = [
            (words[i].lower(), wordnet.lemma(words[i + 1], tags[i + 1] == "NNS"))
            for i in range(len(words) - 1)
            if tags[i] == "PRP$" and tags[i + 1] in ("NN", "NNS")
        ]
        similarities += [wordnet.resnik(a, b) for (x, a), (y, b) in combinations(owned, 2) if x == y and a != b]
    return float(np.median([value for value in similarities if value > 0] or [0.0]))
