"""Real clauses with nobody in them but their speaker or subject, as filling for generated texts."""

import re
from collections.abc import Iterable

from polyco.text.english import PRONOUN_CLASSES, words
from polyco.text.lexicon import GROUP, Lexicon

_SENTENCE = re.compile(r"(?:(?<=[.?!] )|(?<=[\"“]))([A-Z][a-z']* (?:I\b|[a-z' ]){10,60})([.?])(?=[ \"”])")
_DEED = re.compile(r"\b((?:[Hh]e|[Ss]he) [a-z ]{12,50})([.,;]) ")
_OTHERS = words("who whom whose one someone somebody anyone anybody everyone everybody nobody other others sir all")
_IRREGULAR = words("had took made went came left got gave saw found wrote won lost kept put sat ran began spent bought")
_SLOTS = {"i": "A.I", "me": "A.me", "my": "A.my", "you": "B.you", "your": "B.your"}
_WORD = re.compile(r"[A-Za-z]+")


def mine(texts: Iterable[str], lexicon: Lexicon) -> dict[str, list[str]]:
    """Choices for the rules that scenes.txt leaves to the corpora. A name with a comma ends in one."""
    plain = (" ".join(text.replace("’", "'").split()) for text in texts)
    found = {match.groups() for text in plain for pattern in (_SENTENCE, _DEED) for match in pattern.finditer(text)}
    spellings = sorted({word.lower() for sentence, _ in found for word in _WORD.findall(sentence)})
    entries = dict(zip(spellings, lexicon.entries(spellings)))
    rules: dict[str, list[str]] = {name: [] for name in ("deed", "own", "talk", "aside")}
    for sentence, stop in sorted(found):
        parts = _WORD.findall(sentence.lower())
        pronouns = PRONOUN_CLASSES.keys() & parts
        others = [entries[word] for word in parts if word not in pronouns]
        if _OTHERS.intersection(parts) or any(x.noun >= GROUP or x.common < 3 for x in others):
            continue
        if pronouns in ({"he"}, {"he", "his"}, {"she"}) and parts[0] in pronouns and parts.count(parts[0]) == 1:
            if parts[1].endswith("ed") or parts[1] in _IRREGULAR:
                rules["deed"].append(re.sub(r"\bhis\b", "{A.his}", sentence.partition(" ")[2]))
        elif pronouns <= _SLOTS.keys():
            slotted = _WORD.sub(lambda x: f"{{{_SLOTS[x[0].lower()]}}}" if x[0].lower() in _SLOTS else x[0], sentence)
            rules["talk" if "{B" in slotted else "own" if pronouns else "aside"].append(slotted + stop)
    return rules | {f"{x},": [choice[:-1] + "," for choice in rules[x] if choice[-1] == "."] for x in rules}
