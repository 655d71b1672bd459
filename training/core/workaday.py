"""Generates labelled tickets, forms, mail, minutes and chat from the grammar in workaday.txt."""

import random
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from faker.providers.job import Provider as Jobs

from polyco.text.english import PRONOUN_CLASSES, TITLES, words
from polyco.text.lexicon import GROUP, PERSON, THING, Lexicon
from training.core.corpora import rows
from training.core.labelled import ANY, Labelled
from training.core.scenes import Scenes, read_rules
from training.core.world_names import WorldNames
from training.workspace import Workspace

_NOUN_PHRASE = re.compile(r"\b(?:the|an?|of|for) ((?:[a-z]{3,} )?[a-z]{3,})(?=[.,]| (?:of|in|for|is|was|to|on|and) )")
_NO_NOUNS = PRONOUN_CLASSES.keys() | words(
    "the and or of to in on at for by from with its any some this that these those one all such what which"
)
_SHORT_WORD, _SHORT_WORDS = re.compile(r"(?<= )[a-z]{2,5}(?= )"), 600
_OPENING = re.compile(r"(?:^|(?<=\n)|(?<=[:.?!] ))[A-Z](?=[a-z]+ [a-z])")
# Shares of the texts: in capitals; with no capitals but the names'; with none in the names; with none to open a line.
_STYLES = {"upper": 0.04, "names only": 0.04, "all but names": 0.03, "no openings": 0.08, "": 0.81}


class Workaday(Scenes):
    """The scenes' rules are there to call on, but where workaday.txt has one of the same name."""

    def __init__(self, workspace: Workspace, names: WorldNames) -> None:
        super().__init__(workspace, names)
        lexicon = workspace.lexicon()
        text = " ".join(row["text"] for name in ("gum-train", "tne-train") for row in rows(workspace, name))
        self._rules |= read_rules("workaday.txt") | _capitalised_nouns(text, lexicon)
        self._rules["listed-job"] = [x.title() for x in Jobs.jobs if x.replace(" ", "").isalpha() and " and " not in x]
        # Some country has nearly any short word for a surname.
        usual = Counter(_SHORT_WORD.findall(text)).most_common(_SHORT_WORDS)
        short = (word.title() for word, _ in usual if word not in _NO_NOUNS)
        self._rules["short-word"] = [word for word in short if word not in names.kept_out]
        for rule, kind in (("town", "LOC"), ("brand", "ORG")):
            single = [title for title in names.titles[kind] if " " not in title]
            self._rules[rule] = [x for x, entry in zip(single, lexicon.entries(single)) if not entry.first]

    def generate(self, seed: int) -> Iterator[Labelled]:
        chance = random.Random(seed)
        for item in super().generate(seed):
            yield restyled(item, chance.choices(list(_STYLES), list(_STYLES.values()))[0])

    def _cast(self, flags: set[str], chance: random.Random) -> dict[str, dict[str, str]]:
        """G is a fourth person, and H is anyone with no name."""
        people = super()._cast(flags | {"any"}, chance)
        people["G"], people["H"] = super()._cast(set(), chance)["A"], {"agreement": str(ANY)}
        for person in map(people.__getitem__, "ABCG"):
            gender = "male" if person["he"] == "he" else "female"
            person |= {"FIRST": person["first"].upper(), "middle": self._names.first(gender, chance)}
        return people


def restyled(item: Labelled, style: str) -> Labelled:
    """The same text in other letter case."""
    in_names = {at for mark in item.marks if mark.kind == "name" for at in range(mark.start, mark.end)}
    everywhere, openings = set(range(len(item.text))), {match.start() for match in _OPENING.finditer(item.text)}
    lowered = {"names only": everywhere - in_names, "all but names": in_names, "no openings": openings - in_names}
    text = "".join(x.lower() if at in lowered.get(style, ()) else x for at, x in enumerate(item.text))
    text = text.upper() if style == "upper" else text
    return replace(item, text=text) if len(text) == len(item.text) else item


def _capitalised_nouns(text: str, lexicon: Lexicon) -> dict[str, list[str]]:
    """Real nouns and noun phrases with capitals, as headings have them: <noun> and <compound> are things."""
    phrases = sorted({x for x in _NOUN_PHRASE.findall(text) if _NO_NOUNS.isdisjoint(x.split())})
    # Each starts with one choice, since the small lexicon of a quick run may give it none.
    rules = {"noun": ["Report"], "compound": ["Action Plan"], "person-noun": ["Manager"]}
    for phrase, last in zip(phrases, lexicon.entries([phrase.split()[-1] for phrase in phrases])):
        if " " in phrase and THING <= last.noun <= GROUP:
            rules["compound"].append(phrase.title())
        elif " " not in phrase and phrase not in TITLES and THING <= last.noun <= PERSON and last.first < 2:
            rules["person-noun" if last.noun == PERSON else "noun"].append(phrase.title())
    return rules
