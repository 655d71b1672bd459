"""Finds every trace of known names in a text: in any letter case, without accents, and inside addresses.

Each word of the text is looked up, so the time does not grow with the number of names.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, compress, count
from typing import NamedTuple

from polyco.document import Span
from polyco.text.english import PARTICLES
from polyco.views.pseudonyms import contacts
from polyco.views.pseudonyms.escapes import Unescaped
from polyco.views.pseudonyms.forms import (
    PERSON,
    TOKEN,
    WORD,
    is_initials,
    plain,
)
from polyco.views.pseudonyms.name_index import NameIndex, Piece
from polyco.views.pseudonyms.spans import merged, overlaps
from polyco.views.pseudonyms.word_use import (
    SURNAME_TITLES,
    is_name_in_code,
    is_name_in_path,
    is_used_as_name,
    title_before,
)
from polyco.views.vocabulary import is_ordinary

# What may stand between two words of one name: spaces, a mark, initials and particles.
_BETWEEN = re.compile(
    r"""(?:["”]?(?:[ \u00a0]*+\r?\n)?[ \u00a0]*+["“]?|[-_.+'’])"""
    rf"(?:(?:[A-Z]\.?|(?i:{'|'.join(sorted(PARTICLES))}))[ \u00a0'’_-])*"
)
_IN_A_PHRASE = re.compile(r"[\W_]{0,4}")
_BEFORE_A_NAME = re.compile(rf"(?<![\w.'’])(?:[A-Z]\. ?|[B-HJ-Z] |[OD]['’]|(?i:{'|'.join(sorted(PARTICLES))})[ -])+\Z")
_AFTER_A_NAME = re.compile(r",? [JS]r\b| (?:[B-HJ-Z](?![\w'’-])|[AI](?=[.,:;\r\n]|\Z))")
_REACH, _WIDEST_GAP = 16, 80
_NEGATION = ("'t", "’t")
_CODE_MARK = re.compile(r"[_\\=/#.@](?:(?<=\w[_\\=])\w|(?<=\w\.)[a-z]{2}|(?<=[#@])\w|(?<=/)\w*+/)")
_TO_A_SPACE = re.compile(r"\S*")


class Hit(NamedTuple):
    """`spelling` is the name as a roster would list it, to be read as one of this `kind`.

    A hit that is not `sure` is an everyday word here, unless the tagger says otherwise. One that is `in_code` is
    part of an address, a path or a longer word.
    """

    start: int
    end: int
    spelling: str
    kind: str = PERSON
    sure: bool = True
    in_code: bool = False


class NameSearch:
    def __init__(self, index: NameIndex) -> None:
        self.index = index
        # The tokens met so far, and those of them that hold a name or start a phrase.
        self._met: set[str] = set()
        self._of_note: dict[str, list[Piece]] = {}
        # Those that are no name alone, such as "long". They are most of what a search would otherwise weigh.
        self._everyday: set[str] = set()

    def add_phrase(self, spelling: str, kind: str) -> None:
        self.index.add_phrase(spelling, kind)
        self._met.clear()

    def __call__(
        self, source: str, code: Sequence[Span] = (), *, is_path: bool = False, trust_capitals: bool = True
    ) -> list[Hit]:
        """In text order, with no overlaps. The words of one name make one hit. Every contact is one, known or not.

        `code` are stretches that are not prose. In a path, even an everyday word in lower case is taken for a name.
        """
        unescaped = Unescaped(source)
        text = unescaped.text
        stated = [(0, len(text))] if is_path else [(unescaped.in_text(x), unescaped.in_text(y)) for x, y in code]
        spans = merged([*code_spans(text), *stated])
        hits = [Hit(*x[:2], contacts.spelling_of(text, x), x.kind) for x in contacts.find_contacts(text)]
        hits = [hit for hit in hits if self.index.is_contact(hit.spelling, hit.kind)]
        phrases, pieces = self._look_up(text, spans)
        hits += phrases
        for run, holders in self._runs(text, pieces):
            start, end = run[0].start, run[-1].end
            is_in_span = text[start:end].islower() if is_path else overlaps((start, end), spans)
            in_code = is_in_span or _is_glued(text, start, end)
            hits.append(self._name(text, run, holders, in_code, is_path, trust_capitals))
        if len(text) == len(source):
            return apart(text, hits)
        return [
            x._replace(start=unescaped.in_source(x.start), end=unescaped.in_source(x.end)) for x in apart(text, hits)
        ]

    def _look_up(self, text: str, code: Sequence[Span]) -> tuple[list[Hit], list[Piece]]:
        """The phrases, and in order the words of names. Python only sees the tokens that are of note."""
        parts = TOKEN.split(text)
        starts = [0, *accumulate(map(len, parts))]
        tokens = parts[1::2]
        for token in set(tokens) - self._met:
            self._meet(token)
        phrases, pieces, of_note = list[Hit](), list[Piece](), self._of_note
        for number in compress(count(), map(of_note.__contains__, tokens)):
            index, token = 2 * number + 1, tokens[number]
            start = starts[index]
            phrases += self._phrase_at(text, parts, starts, index) if self.index.phrases else ()
            if token in self._everyday:
                before, after = tokens[number - 1], tokens[(number + 1) % len(tokens)]
                is_alone = before not in of_note and after not in of_note and before.lower() not in SURNAME_TITLES
                if is_alone and not (code and overlaps((start, start + 1), code)):
                    continue
            pieces += [Piece(start + x.start, start + x.end, x.words) for x in of_note[token]]
        for word in (word for span in code for word in WORD.finditer(text, *span)):
            if not of_note.get(word[0]) and (inside := self.index.words_inside(word[0])):
                pieces.append(Piece(*word.span(), inside))
        return phrases, sorted(piece for piece in pieces if not _is_negated(text, piece))

    def _meet(self, token: str) -> None:
        self._met.add(token)
        key = plain(token)
        if (pieces := self.index.pieces(token)) or (key,) in self.index.phrases:
            self._of_note[token] = pieces
            if token.islower() and is_ordinary(token) and key not in self.index.called and key not in self.index.always:
                self._everyday.add(token)

    def _phrase_at(self, text: str, parts: list[str], starts: list[int], first: int) -> Iterator[Hit]:
        tokens: tuple[str, ...] = (plain(parts[first]),)
        for index in range(first, len(parts) - 1, 2):
            if tokens not in self.index.phrases:
                return
            if found := self.index.phrases[tokens]:
                start, end = starts[first], starts[index + 1]
                is_prose = text[start:end].islower() and all(map(is_ordinary, tokens)) and not found[0].islower()
                needs_capitals = found[0].isupper() and (is_initials(found[0]) or max(map(len, tokens)) == 1)
                if not is_prose and (text[start:end].isupper() or not needs_capitals):
                    yield Hit(start, end, *found, in_code=_is_glued(text, start, end))
            if index + 2 >= len(parts) or not _IN_A_PHRASE.fullmatch(parts[index + 1]):
                return
            tokens += (plain(parts[index + 2]),)

    def _runs(self, text: str, pieces: list[Piece]) -> Iterator[tuple[list[Piece], set[int]]]:
        """The pieces of each name, and the people who have all of its words."""
        run: list[Piece] = []
        shared: set[int] = set()
        for piece in pieces:
            holders = self.index.holders[plain(max(piece.words, key=len))]
            if run and _is_one_name(text, run, piece) and not shared.isdisjoint(holders):
                run.append(piece)
                shared = shared & holders
                continue
            if run:
                yield run, shared
            run, shared = [piece], holders
        if run:
            yield run, shared

    def _name(
        self, text: str, run: list[Piece], holders: set[int], in_code: bool, is_path: bool, trust_capitals: bool
    ) -> Hit:
        start, end = run[0].start, run[-1].end
        words = [word for piece in run for word in piece.words]
        is_called = plain(words[0]) in self.index.called
        if len(words) > 1 or plain(words[0]) in self.index.always:
            sure = True
        elif is_path:
            sure = is_name_in_path(text, start, end, is_called)
        elif in_code:
            sure = is_name_in_code(text, start, end, is_called)
        else:
            sure = is_used_as_name(text, start, end, is_called, trust_capitals)
        after = _AFTER_A_NAME.match(text, end)
        if not sure and not after:
            return Hit(start, end, words[0], PERSON, sure, in_code)
        if in_code or is_path or any(plain(text[x.start : x.end]) != plain(x.words[0]) for x in run):
            return Hit(start, end, " ".join(words), PERSON, sure, in_code)
        before = sure and _BEFORE_A_NAME.search(text, max(start - _REACH, 0), start)
        if before and self._belongs(before[0], holders):
            start = before.start()
        if after and not text[start].islower() and self._belongs(after[0], holders, besides=words[0][0].lower()):
            end, sure = after.end(), True
        return Hit(start, end, spelling_at(text, start, end), PERSON, sure)

    def _belongs(self, beside: str, holders: set[int], besides: str = "") -> bool:
        """Whether initials, a particle or "Jr" next to a name are part of it."""
        first = plain(WORD.findall(beside)[0])
        return first != besides and any(first in self.index.letters[person] for person in holders)


def spelling_at(text: str, start: int, end: int) -> str:
    """A name on one line, with its title if it is one word."""
    name = " ".join(text[start:end].split())
    name = name.title() if name.islower() or name.isalpha() and name.isupper() and not is_initials(name) else name
    title = title_before(text, start) if " " not in name else ""
    return f"{title.capitalize()} {name}".lstrip()


def apart(text: str, hits: Iterable[Hit]) -> list[Hit]:
    """Of two that overlap, the later keeps what is left to it. Of two that are alike, the first is kept."""
    kept: list[Hit] = []
    for hit in sorted(hits, key=lambda hit: (hit.start, -hit.end)):
        if kept and hit.start < kept[-1].end and not kept[-1].sure:
            kept.pop()
        if not kept or hit.start >= kept[-1].end:
            kept.append(hit)
        elif rest := TOKEN.search(text, kept[-1].end, hit.end):
            kept.append(hit._replace(start=rest.start()))
    return kept


def code_spans(text: str) -> Iterator[Span]:
    """Web addresses, paths, file names, tags and the like."""
    end = 0
    while mark := _CODE_MARK.search(text, end):
        start = mark.start()
        while start > end and not text[start - 1].isspace():
            start -= 1
        rest = _TO_A_SPACE.match(text, mark.end())
        end = rest.end() if rest else mark.end()
        yield start, end


def _is_negated(text: str, piece: Piece) -> bool:
    return text.startswith(_NEGATION, piece.end) and not text[piece.end + 2 : piece.end + 3].isalpha()


def _is_glued(text: str, start: int, end: int) -> bool:
    return text[start - 1 : start].isalnum() or text[end : end + 1].isdigit() or text[end : end + 1].isupper()


def _is_one_name(text: str, run: list[Piece], piece: Piece) -> bool:
    """In "told Ann Ann was late" the same word twice is two names. "Lee, Ann" is one."""
    if piece.start - run[-1].end > _WIDEST_GAP:
        return False
    if any(piece.words == earlier.words or len(earlier.words) > 1 for earlier in run) or len(piece.words) > 1:
        return False
    if text[run[-1].end : piece.start] == ", ":
        return len(run) == 1 and text[run[0].start].isupper() and text[piece.start].isupper()
    return bool(_BETWEEN.fullmatch(text, run[-1].end, piece.start))
