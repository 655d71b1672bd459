import re

import pytest

from polyco import Document, Entity, Mention, Quote
from polyco.text.english import PRONOUN_CLASSES

_MARK = re.compile(r"\[(\d+)(?:=([\d.]+))?(?:/(\w+))? |(\])|\{(\d+) |(\})")


@pytest.fixture(scope="session")
def marked():
    """Builds a Document from "[0 Ann] lost [0=0.9/possessor her] key. {0 “Oh”}".

    After an entity's number may come a name confidence and a role. Braces hold a quotation with its speaker.
    """

    def build(source, id="doc", title="", types=None, genders=None, members=None):
        text, position, opened, mentions, quotes = "", 0, [], {}, []
        for mark in _MARK.finditer(source):
            text += source[position : mark.start()]
            position = mark.end()
            if mark[1] or mark[5]:
                opened.append((len(text), mark))
                continue
            start, opening = opened.pop()
            if mark[6]:
                quotes.append(Quote(start, len(text), int(opening[5])))
                continue
            words = text[start:]
            kind = (
                "pronoun"
                if words.lower() in {*PRONOUN_CLASSES, "it", "its"}
                else "common"
                if words.split()[-1].islower()
                else "name"
            )
            sureness = opening[2] and float(opening[2])
            mention = Mention(start, len(text), words, kind, role=opening[3] or "", name_confidence=sureness)
            mentions.setdefault(int(opening[1]), []).append(mention)
        entities = []
        for number, chain in sorted(mentions.items()):
            chain.sort(key=lambda mention: mention.start)
            name = max((m.text for m in chain if m.kind == "name"), key=len, default=chain[0].text)
            gender, kind = (genders or {}).get(number, "unknown"), (types or {}).get(number, "person")
            entities.append(Entity(number, name, gender, tuple(chain), kind, (members or {}).get(number, ())))
        return Document(id, text + source[position:], title, tuple(entities), quotes=tuple(quotes))

    return build
