"""Poly-co's names: the CRF's PERS words, run together and given the edges that GREC's mentions have."""

from collections.abc import Iterator
from typing import NamedTuple

from polyco.papers.analysis.names import DOUBTFUL, Name
from polyco.papers.analysis.text import Text
from polyco.papers.mentions.anchors import phrase_start, runs_on
from polyco.papers.mentions.hinted import HINTED
from polyco.papers.mentions.pers_labels import people_among_names
from polyco.papers.mentions.ref import Ref, name_ref, with_titles
from polyco.text.english import HONOURS, PARTICLES, RELATIVES
from polyco.text.lexicon import PERSON

_CLOSERS = {'"': '"', "'": "'", "(": ")"}
# A nickname of two words, within doubled quotation marks.
_LONGEST_ASIDE = 6
_NAMING_CUES = {("born",), ("née",), ("born", "as"), ("known", "as")}
_SUFFIXES = HONOURS | {"jr", "sr"}


class _Run(NamedTuple):
    """Tokens [start, end). A name that is not sure is reported only if a pronoun picks it."""

    start: int
    end: int
    is_sure: bool
    is_hinted: bool


def find_names(text: Text) -> list[Ref]:
    refs: list[Ref] = []
    for start, end, is_sure, is_hinted in _runs(text):
        span = _with_role(text, with_titles(text, start)), _with_suffixes(text, end)
        if is_hinted or not (_renames(text, span[0], refs) or _is_part_of_a_thing(text, span)):
            refs.append(name_ref(text, (start, end), span, latent=not is_sure))
    return refs


def _runs(text: Text) -> Iterator[_Run]:
    """The paper gives consecutive PERS words one index. The CRF breaks off at a particle or a nickname."""
    labels = {token: name.label for name in text.names for token in range(name.start, name.end)}
    run: _Run | None = None
    for name, is_sure in people_among_names(text):
        is_hinted = name.margin == HINTED
        end = name.end if is_hinted else _continued(text, name, labels)
        if run and name.start < run.end:
            run = _Run(run.start, max(run.end, end), run.is_sure or is_sure, run.is_hinted or is_hinted)
            continue
        if run:
            yield run
        run = _Run(name.start, end, is_sure, is_hinted)
    if run:
        yield run


def _continued(text: Text, name: Name, labels: dict[int, str]) -> int:
    """Where a name really ends: 'Ann "Nan" Lee', "Ann (Nan) Lee", "Anna van der Lee"."""
    end, last = name.end, text.bounds_at(name.start)[1]
    while end < last:
        # The CRF may have taken the opening mark, or the whole nickname but for its closing mark.
        is_open = text.words[end] == ")" and "(" in text.words[name.start : end]
        following = end + 1 if is_open else _after_aside(text, end)
        while text.words[following] in PARTICLES:
            following += 1
        label = labels.get(following)
        is_name = label in ("PERS", DOUBTFUL) or following > end and text.entries[following].common <= 2
        if following >= last or not is_name or text.lower[following] == text.words[following]:
            break
        end = following + 1
    return end


def _after_aside(text: Text, token: int) -> int:
    """The token after a capitalised aside that opens here, if one does."""
    closer = _CLOSERS.get(text.words[token])
    inner = text.words[token + 1 : token + _LONGEST_ASIDE]
    for length in range(len(inner), 1, -1) if closer else ():
        words = [word for word in inner[:length] if word not in (*_CLOSERS, closer)]
        if inner[length - 1] == closer and words and all(word[:1].isupper() for word in words):
            return token + 1 + length
    return token


def _with_role(text: Text, start: int) -> int:
    """ "the late composer" before a name works as "Sir" does. In "his son Tom", GREC has a mention for each."""
    noun = start - 1
    is_role = text.tags[noun] == "NN" and text.entries[noun].noun >= PERSON and text.lower[noun] not in RELATIVES
    if not is_role or text.sentence_of[noun] != text.sentence_of[start]:
        return start
    first = phrase_start(text, noun)
    return first + (text.tags[first] in ("POS", "PRP$"))


def _with_suffixes(text: Text, end: int) -> int:
    """ "Ann Lee, OBE" and "Tom Reed Jr."."""
    while True:
        suffix = end + (text.words[end] == ",")
        if not text.words[suffix][:1].isupper() or text.lower[suffix].replace(".", "") not in _SUFFIXES:
            return end
        end = suffix + 1


def _renames(text: Text, start: int, earlier: list[Ref]) -> bool:
    """ "Ann Lee (also Anne Leigh)" and "born Anna Li" mention a name, not a person."""
    if not earlier:
        return False
    is_lead_aside = earlier[0].start == 0 and text.sentence_of[start] == 0 and text.inside[start] & 2
    before = tuple(text.lower[max(start - 2, 0) : start])
    return bool(is_lead_aside) or before in _NAMING_CUES or before[-1:] in _NAMING_CUES


def _is_part_of_a_thing(text: Text, span: tuple[int, int]) -> bool:
    """ "Ann's Bakery", "the Lee process"."""
    start, end = span
    is_modifier = text.tags[start - 1] == "DT" and text.tags[end] in ("NN", "NNS")
    return is_modifier or runs_on(text, end + (text.tags[end] == "POS"), start)
