"""Generates labelled texts from the grammar in scenes.txt."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from training.core.corpora import rows
from training.core.labelled import MAN, ONE, SEVERAL, WOMAN, Labelled, Mark, Speech
from training.core.name_lists import NameLists
from training.core.phrases import mine
from training.wikipedia.articles import Wikipedia
from training.workspace import Workspace

_PLAYERS = "ABCGH"
_PRONOUNS = {"male": "he him his himself", "female": "she her her herself", "they": "they them their themselves"}
_SPEAKING = {word: word for word in ("I", "me", "my", "you", "your")}
_CHOICE = re.compile(r"(?<!\\)\(((?:[^()\\]|\\.)*)\)")
_CALL = re.compile(r"<([a-z,-]+)((?: [A-H])*)>")
_PLAYER = re.compile(r"(?<=[{$\[«])[ABC](?![a-zA-Z])|(?<= )[ABC](?=(?: [A-H])*>)")
_PIECE = re.compile(r"\\.|\[[A-H]!? |«[A-H] |.", re.DOTALL)
_QUOTATION_MARKS = ['""'] * 5 + ["“”"] * 3 + ["‘’", "''"]
# Shares of the texts, and of the people in them.
_LOWER_CASE, _ODD_FIRST_NAME, _LONG_SURNAME = 0.06, 0.06, 0.1


def read_rules(file: str) -> dict[str, list[str]]:
    """The choices of each rule in a grammar that lies beside this module."""
    rules: dict[str, list[str]] = defaultdict(list)
    for line in Path(__file__).with_name(file).read_text(encoding="utf-8").splitlines():
        if line.startswith("= "):
            choices = rules[line[2:]]
        elif line and not line.startswith("#"):
            choices += line.split(";")
    return rules


class Scenes:
    def __init__(self, workspace: Workspace, names: NameLists) -> None:
        self._names = names
        self._rules = read_rules("scenes.txt")
        texts = chain(
            (row["text"][:400_000] for name in ("novels", "gum-train", "tne-train") for row in rows(workspace, name)),
            (article.text for article in islice(Wikipedia(workspace).articles(), 1500)),
        )
        lexicon = workspace.lexicon()
        self._rules |= mine(texts, lexicon)
        self._rules |= {"firm": names.titles["ORG"], "place": names.titles["LOC"], "work": names.titles["ORG"]}
        self._wordlike = {
            gender: [x for x, entry in zip(firsts, lexicon.entries(list(firsts))) if entry.common > 2 < entry.first]
            for gender, firsts in names.firsts.items()
        }

    def generate(self, seed: int) -> Iterator[Labelled]:
        chance = random.Random(seed)
        while True:
            source = self._expand("<scene>", chance)
            flags = set(re.findall(r"@(\w+) ", source))
            people = self._cast(flags, chance)
            source = _fill(re.sub(r"@\w+ ", "", source), people)
            source = source.replace("¶", "\n" if "]: " in source and chance.random() < 0.5 else "\n\n")
            item = _parse(source, {x: int(person["agreement"]) for x, person in people.items()}, chance)
            is_lower = "lower" in flags or chance.random() < _LOWER_CASE
            text = item.text.upper() if "upper" in flags else item.text.lower() if is_lower else item.text
            if len(text) == len(item.text):
                yield Labelled(text, item.marks, speeches=item.speeches, has_all_speeches=True)

    def _expand(self, source: str, chance: random.Random) -> str:
        while (chosen := _CHOICE.sub(lambda match: chance.choice(match[1].split("|")), source)) != source:
            source = chosen

        def call(match: re.Match[str]) -> str:
            parts = dict(zip("ABC", match[2].split()))
            return self._expand(
                _PLAYER.sub(lambda x: parts.get(x[0], x[0]), chance.choice(self._rules[match[1]])), chance
            )

        return _CALL.sub(call, source)

    def _cast(self, flags: set[str], chance: random.Random) -> dict[str, dict[str, str]]:
        genders = [*chance.sample(["male", "female"], 2), chance.choice(["male", "female"])]
        if "any" in flags:
            genders[1] = chance.choice(genders[:2])
        for flag in flags & {"mf", "fm", "mm", "ff"}:
            genders[:2] = ["male" if letter == "m" else "female" for letter in flag]
        surname = self._surname(chance) if "kin" in flags else None
        style, label = chance.choice(["first", "first", "full", "full", "mr", "dr"]), chance.randrange(6)
        drawn = zip("ABC", genders, *(chance.sample(self._rules[x], 3) for x in ("offices", "roles", "nations")))
        people = {x: self._person(chance, surname, style, label, *rest) for x, *rest in drawn}
        they = dict(zip(("he", "him", "his", "himself"), _PRONOUNS["they"].split()))
        if "they" in flags:
            people["A"] |= they | {"agreement": str(ONE), "intro": people["A"]["full"], "short": people["A"]["last"]}
        return people | dict.fromkeys("GH", they | {"agreement": str(SEVERAL)})

    def _surname(self, chance: random.Random) -> str:
        one, other = (chance.choice(self._names.surnames) for _ in range(2))
        long = chance.choice([f"{one}-{other}", chance.choice(self._names.compound_surnames or [one])])
        return long if chance.random() < _LONG_SURNAME else one

    def _person(
        self,
        chance: random.Random,
        last: str | None,
        style: str,
        label: int,
        gender: str,
        office: str,
        job: str,
        nation: str,
    ) -> dict[str, str]:
        names, is_male = self._names, gender == "male"
        first, last = names.first(gender, chance), last or self._surname(chance)
        if chance.random() < 2 * _ODD_FIRST_NAME:
            first = chance.choice(chance.choice([self._wordlike[gender] or [first], names.surnames]))
        mr = chance.choice(["Mr"] if is_male else ["Mrs", "Ms"]) + chance.choice(["", ".", "."])
        full, (role, work), (country, *nationals) = f"{first} {last}", job.split("/"), nation.split("/")
        kin = chance.choice(["Uncle"] if is_male else ["Aunt"])
        titled = {"mr": f"{mr} {last}", "dr": chance.choice([f"Dr. {last}", f"{kin} {first}", f"{office} {last}"])}
        intro = titled.get(style, first if style == "first" else full)
        return dict(zip(("he", "him", "his", "himself"), _PRONOUNS[gender].split())) | {
            "agreement": str(MAN if is_male else WOMAN),
            "first": first,
            "last": last,
            "lasts": last if last.endswith("s") else f"{last}s",
            "full": full,
            "LAST": last.upper(),
            "FULL": full.upper(),
            "initial": first[0],
            "intro": intro,
            "short": chance.choice([first, last, last]) if style == "full" else intro,
            "title": mr,
            "mr": titled["mr"],
            "mrs": f"Mrs{'.' * mr.endswith('.')} {last}",
            "miss": f"Miss {last}",
            "titled": f"{office} {chance.choice([full, full, last])}",
            "label": [first, first.upper(), last.upper(), full, full.upper(), titled["mr"].upper()][label],
            "address": chance.choice([first, first, titled["mr"]]),
            "signature": chance.choice([first, first, full]),
            "nick": chance.choice(names.nicknames.get(first) or [first]),
            "pet": chance.choice(names.nicknames.get(first) or [names.first(gender, chance)]),
            "mail": f"{chance.choice([first[0], first + '.', ''])}{last.replace(' ', '')}@example.org".lower(),
            "office": office,
            "role": role,
            "work": work,
            "country": country,
            "national": nationals[0 if is_male else -1],
            "age": str(chance.randrange(16, 90)),
            "kin": chance.choice(self._rules[f"{gender}-kin"]),
        }


def _fill(source: str, people: dict[str, dict[str, str]]) -> str:
    """Turns each {A.form} into brackets, and each $A.form into text."""
    introduced = set()

    def mention(match: re.Match[str]) -> str:
        player, form = match[1], match[2] or ("short" if match[1] in introduced else "intro")
        words = _SPEAKING.get(form) or people[player][form]
        if form in ("office", "role", "national"):
            return f"[{player} the {words.lower() if form == 'office' else words}]"
        if form in _SPEAKING or form in ("he", "him", "his", "himself"):
            return f"[{player} {words}]"
        introduced.add(player)
        return f"[{player}! {words}]"

    source = re.sub(r"\{([A-H])(?:\.(\w+))?\}", mention, source)
    return re.sub(r"\$([A-H])\.(\w+)", lambda x: people[x[1]]["title" if x[2] == "mr" else x[2]], source)


def _parse(source: str, agreements: dict[str, int], chance: random.Random) -> Labelled:
    opening, closing = tuple(chance.choice(_QUOTATION_MARKS))
    text, marks, speeches = "", [], []
    unclosed: list[tuple[str, int]] = []
    stars: dict[int, int] = {}
    is_new_sentence = True
    for piece in _PIECE.findall(source):
        if piece[0] in "[«" and len(piece) > 1:
            unclosed.append((piece, len(text)))
            is_new_sentence |= piece[0] == "«" and not re.search(r",[\"”’'] [^\"”’']*, $", text)
            text += opening * (piece[0] == "«")
        elif piece == "*" and unclosed:
            stars[len(unclosed)] = len(text)
        elif piece == "»":
            text += closing
            opener, start = unclosed.pop()
            speeches.append(Speech(start, len(text), _PLAYERS.index(opener[1])))
            is_new_sentence = text[-2] == "."
        elif piece == "]":
            star = stars.pop(len(unclosed), None)
            opener, start = unclosed.pop()
            head = start + len(re.sub(r"\S+$", "", text[start:])) if star is None else star
            is_pronoun = text[start:].lower() in " ".join([*_PRONOUNS.values(), *_SPEAKING]).lower().split()
            kind = "name" if "!" in opener else "pronoun" if is_pronoun else "common"
            marks.append(Mark(start, len(text), head, kind, _PLAYERS.index(opener[1]), agreements[opener[1]]))
        else:
            letter = {"\\n": "\n", "‹": opening}.get(piece, piece[-1])
            text += letter.upper()[0] if is_new_sentence else letter
            if letter.isalnum():
                is_new_sentence = False
            elif not any(opener[0] == "[" for opener, _ in unclosed):
                is_new_sentence |= text.endswith(("\n", ". ", "? ", "! ", ": "))
    return Labelled(text, sorted(marks), speeches=speeches)
