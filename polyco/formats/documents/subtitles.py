"""WebVTT and SRT, read as a transcript: each speaker's name, then their words running on over the cues."""

import html
import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from polyco.document import Span, Turn
from polyco.errors import InputError
from polyco.formats.documents.code import as_code, between, hide_style
from polyco.formats.documents.plain import whole_text
from polyco.formats.documents.reading import Piece, Reading, Slot, decoded, text_of

_TIME = r"((?:\d+:)?\d+:\d+(?:[.,]\d+)?)"
_TIMING = re.compile(rf"(?<![^\r\n])[ \t]*{_TIME}[ \t]*-->[ \t]*{_TIME}([^\r\n]*)(?:\r\n|\r|\n)?")
_LINE = re.compile(r"[^\r\n]+")
_NEXT_IDENTIFIER = re.compile(r"(?:(?<![^\r\n])\d+|(?:\r?\n\r?\n|\r\r|\A\r?\n)[^\r\n]+)[ \t]*[\r\n]{1,2}(?<!\n\n)\Z")
_NOTE = re.compile(r"(?:\n\r?\n|\r\r|\A\r?\n)(?:NOTE|STYLE|REGION)\s")
_TAG = re.compile(r"<v(?:\.[^\s<>]*+)?[ \t]++(?P<voice>[^<>]*[^\s<>])[ \t]*+>|</?[a-zA-Z\d][^<>]*>|\{\\[^{}]*\}")
_ONLY_FORMATTING = re.compile(r"</?\w>|<v\s+|<[\d:.]+>|</?font.*", re.IGNORECASE)
_BETWEEN_NOTES = re.compile(r"\n\s*\n|\bWEBVTT\b|\bNOTE\b")
_WORD_TIME = re.compile(r"<\d+:\d")
_ENTITY = re.compile(r"&#?\w{1,32};")
_NEW_SPEAKER = re.compile(r"\s*(?:>>+|[-–—](?![-\d]))\s*")
_LABEL = re.compile(r"(?P<name>[^\W\d_][^:!?\"“”()\[\]]{0,50}?) ?(?P<remark>[(\[][^()\[\]]{1,30}[)\]])? ?:(?:\s+|$)")
_LONGEST_LABEL = 5
_SENTENCE_ENDS = tuple('.!?…"”♪)]')
# Subtitles of one speech follow within a second or so.
_PAUSE_SECONDS = 2


class _Line(NamedTuple):
    """What one voice says on one line. `pause` is the seconds since the last cue, on a cue's first line."""

    pieces: list[Piece]
    voice: list[Piece]
    pause: float | None


def read(data: bytes, reading: Reading) -> None:
    source = whole_text(data, reading)
    timings = list(_TIMING.finditer(source.value))
    is_vtt = source.value.lstrip().startswith("WEBVTT")
    if not timings and not is_vtt and source.value.strip():
        raise InputError(f"{reading.name}: has no cue with a time; --input-format text reads it as it is")
    _hide_notes(source.piece(0, timings[0].start() if timings else None), reading)
    lines: list[_Line] = []
    last_end = 0.0
    for timing, following in pairwise([*timings, None]):
        assert timing
        rest = source.piece(timing.end(), following.start() if following else None)
        words = _words_of(rest.text, following is None)
        reading.hide(as_code(source.piece(*timing.span(3))), "code")
        _hide_notes(rest.cut(len(words), len(rest.text)), reading)
        cue = reading.slot(words, partial(_store_cue, source, timing.end(), words))
        lines += _lines(cue, _seconds(timing[1]) - last_end, is_vtt, reading)
        last_end = _seconds(timing[2])
    _Transcript(reading, lines, is_rolling=bool(_WORD_TIME.search(source.value))).write()


def _words_of(rest: str, is_last: bool) -> str:
    """A blank line should end a cue, but in edited files more words follow one."""
    ends = (_NOTE.search(rest), None if is_last else _NEXT_IDENTIFIER.search(rest))
    return rest[: min((end.start() for end in ends if end), default=None)].rstrip()


def _seconds(time: str) -> float:
    return sum(float(part) * 60**power for power, part in enumerate(reversed(time.replace(",", ".").split(":"))))


def _store_cue(source: Slot, start: int, old: str, new: str) -> None:
    """A line that a name's second half has left empty would end the cue."""
    lines = [line for line in new.splitlines(keepends=True) if line.strip("\r\n")]
    source.splices.append((start, start + len(old), "".join(lines).rstrip("\r\n")))


def _hide_notes(piece: Piece, reading: Reading) -> None:
    """The header, notes and styles, and the cues' identifiers."""
    for block in between(piece, _BETWEEN_NOTES) if reading.everything else ():
        if "::cue" in block.text:
            hide_style(block, reading)
        elif not block.text.strip().isdigit():
            reading.hide(decoded(block, _ENTITY, html.unescape), "prose" if " " in block.text.strip() else "code")


def _lines(cue: Slot, pause: float | None, is_vtt: bool, reading: Reading) -> Iterator[_Line]:
    def read_part(start: int, end: int) -> list[Piece]:
        escape = partial(html.escape, quote=False) if is_vtt else str
        return decoded(cue.piece(start, end, escape), _ENTITY, html.unescape)

    for line in _LINE.finditer(cue.value):
        position, pieces, voice = line.start(), list[Piece](), list[Piece]()
        for tag in _TAG.finditer(cue.value, *line.span()):
            pieces += read_part(position, tag.start())
            position = tag.end()
            if tag["voice"]:
                yield _Line(pieces, voice, pause)
                pieces, voice = [], read_part(*tag.span("voice"))
            outside = cue.piece(tag.start(), tag.start("voice") if tag["voice"] else tag.end())
            if not _ONLY_FORMATTING.fullmatch(outside.text):
                reading.hide(as_code(outside), "code")
        yield _Line(pieces + read_part(position, line.end()), voice, pause)
        pause = None


class _Transcript:
    """In rolling captions, which time each word, a cue repeats the line before its own."""

    def __init__(self, reading: Reading, lines: list[_Line], is_rolling: bool) -> None:
        self._reading, self._is_rolling = reading, is_rolling
        self._lines = [line for line in lines if line.voice or text_of(line.pieces).strip()]
        labels = (_label(text_of(line.pieces)) for line in self._lines if not line.voice)
        self._labels = Counter(label["name"] for label in labels if label)
        self._has_voices = any(line.voice for line in self._lines)
        openings = [line for line in self._lines if line.pause is not None]
        self._is_voice_usual = 2 * sum(bool(line.voice) for line in openings) > len(openings)
        self._speaker: Span | None = None
        self._name = ""
        self._turn_start = -1

    def write(self) -> None:
        reading, last, last_offset = self._reading, "", 0
        for line in self._lines:
            pieces = self._after_speaker(line)
            text = text_of(pieces)
            pieces = _within(pieces, len(text) - len(text.lstrip()), len(text.rstrip()))
            text = text.strip()
            if not text:
                continue
            if self._is_rolling and text == last and self._turn_start >= 0:
                reading.repeat(pieces, last_offset)
                continue
            if self._turn_start >= 0 and (line.pause or 0) >= _PAUSE_SECONDS and last.endswith(_SENTENCE_ENDS):
                reading.end_paragraph()
            elif self._turn_start >= 0 or self._speaker:
                reading.add([Piece(" ")])
            last, (last_offset, _) = text, reading.add(pieces)
            self._turn_start = last_offset if self._turn_start < 0 else self._turn_start
        self._end_turn()

    def _after_speaker(self, line: _Line) -> list[Piece]:
        """Opens a turn if the line does, and gives the rest of it."""
        pieces, text = line.pieces, text_of(line.pieces)
        mark, label = _NEW_SPEAKER.match(text), None if line.voice else _label(text)
        if line.voice:
            self._speak(line.voice)
        elif label and self._is_speaker(label["name"]):
            self._speak(_within(pieces, *label.span("name")))
            if label["remark"]:
                self._reading.hide(_within(pieces, *label.span("remark")), "prose")
            return _within(pieces, label.end(), len(text))
        elif mark or self._is_voice_usual and line.pause is not None:
            self._end_turn()
        return _within(pieces, mark.end(), len(text)) if mark else pieces

    def _is_speaker(self, name: str) -> bool:
        """ "Remember: it rains" has no speaker. A label counts if it recurs, or is shouted, or is a full name."""
        is_usual = not self._has_voices and 2 * self._labels.total() > len(self._lines)
        return is_usual or self._labels[name] > 1 or name.isupper() or " " in name

    def _speak(self, name: list[Piece]) -> None:
        if self._speaker and text_of(name) == self._name:
            self._reading.repeat(name, self._speaker[0])
            return
        self._end_turn()
        self._speaker, self._name = self._reading.add(name), text_of(name)
        self._reading.add([Piece(":")])
        self._reading.names.append(self._speaker)

    def _end_turn(self) -> None:
        if self._speaker and self._turn_start >= 0:
            self._reading.turns.append(Turn(self._turn_start, self._reading.length, self._speaker))
        self._reading.end_paragraph()
        self._speaker, self._turn_start = None, -1


def _label(text: str) -> re.Match[str] | None:
    mark = _NEW_SPEAKER.match(text)
    label = _LABEL.match(text, mark.end() if mark else len(text) - len(text.lstrip()))
    words = label["name"].split() if label else []
    is_name = len(words) == 1 or 1 < len(words) <= _LONGEST_LABEL and not (words[0].islower() or words[-1].islower())
    return label if is_name else None


def _within(pieces: list[Piece], start: int, end: int) -> list[Piece]:
    """The pieces of `text_of(pieces)[start:end]`."""
    kept, offset = [], 0
    for piece in pieces:
        size = len(piece.text)
        first, last = max(start - offset, 0), min(end - offset, size)
        if first < last:
            kept.append(piece if last - first == size else piece.cut(first, last))
        offset += size
    return kept
