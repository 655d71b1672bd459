"""The writer's own sentences, tagged, with each quotation folded into one word."""

from bisect import bisect_left
from collections.abc import Container, Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from polyco.document import Document
from polyco.limits import MAX_SENTENCE_TOKENS
from polyco.model.bundle import DEFAULT_BUNDLE, Bundle
from polyco.model.crf import Crf
from polyco.text.lexicon import Lexicon
from polyco.text.lines import read_lines
from polyco.text.quotations import find_quotations
from polyco.text.tokens import Tokenizer, Tokens, tokens_of
from polyco.views.passages import span_at
from polyco.views.quotations import cues

# The tags of a quotation: one that can stand alone, a few words of someone's, and the name of a work or a paper.
SPEECH, FRAGMENT, TITLE = "SPEECH", "FRAGMENT", "TITLE"
QUOTED = frozenset({SPEECH, FRAGMENT})
FINITE = frozenset({"VBD", "VBZ", "VBP", "MD"})
VERBS = FINITE | {"VB", "VBG", "VBN"}
RELATIVES = frozenset({"WP", "WDT", "WP$"})
NOUNS = frozenset({"NN", "NNS", "NNP", "NNPS", TITLE})
_STOPS = frozenset({".", "?", "!", ":", '"'})
_PAUSES = frozenset({",", ".", "?", "!", "...", "--", ";"})
_WITHIN_A_TITLE = frozenset({"DT", "IN", "CC", "TO"})
_LONGEST_TITLE = 10


class Word(NamedTuple):
    """`text` is in lower case. `start` and `end` are offsets."""

    text: str
    tag: str
    start: int
    end: int


class Sentence(NamedTuple):
    words: list[Word]
    paragraph: int


def at(own: Sequence[Word], index: int) -> Word:
    """A blank beyond either end of the sentence."""
    return own[index] if 0 <= index < len(own) else Word("", "", 0, 0)


def has(own: Sequence[Word], tags: Container[str]) -> bool:
    return any(word.tag in tags for word in own)


@cache
def _parts() -> tuple[Tokenizer, Lexicon, Crf]:
    bundle = Bundle(DEFAULT_BUNDLE)
    return bundle.load("sentences", Tokenizer), bundle.load("lexicon", Lexicon), bundle.load("tagger", Crf)


def outline(document: Document) -> Iterator[Sentence]:
    """Leaves out code. The tags are the Penn Treebank's."""
    tokenizer, lexicon, tagger = _parts()
    tokens = tokens_of(document, tokenizer)
    if not tokens.words:
        return
    lines = read_lines(document.text, tokens)
    closing = dict(find_quotations(document.text, tokens, lines.paragraphs))
    # A line that stops short and opens with a capital, as a date under a headline does, stands alone.
    short = (document.text.rfind("\n", 0, tokens.starts[token - 1]) + 1 for token in lines.broken)
    alone = (bisect_left(tokens.starts, start) for start in short if document.text[start].isupper())
    bounds = sorted({*tokens.bounds, *lines.paragraphs, *lines.broken, *alone})
    sequences = lexicon.sequences([tokens.words[first:end] for first, end in pairwise(bounds)])
    tags = [tagger.labels[number] for number in tagger.decode(sequences).tolist()]
    _mend_names(document, tokens, tags)
    opens_sentence, opens_paragraph = set(bounds), set(lines.paragraphs)
    words: list[Word] = []
    token = paragraph = 0
    while token < len(tags):
        last = closing.get(token, token)
        paragraph += token in opens_paragraph
        if last > token:
            kind = _quoted_tag(tokens, tags, token, last, token in opens_paragraph)
            words.append(Word("", kind, tokens.starts[token], tokens.ends[last]))
        elif span_at(document.layout.skipped, tokens.starts[token]) is None:
            words.append(Word(tokens.words[token].lower(), tags[token], tokens.starts[token], tokens.ends[token]))
        token = last + 1
        # In '"Go!" Ann said' the sentence goes on, whatever the capital suggests.
        is_tagged = words and words[-1].tag == SPEECH and tokens.words[last - 1] in "?!" and len(words) == 1
        is_over = token in opens_paragraph or token in opens_sentence and not is_tagged
        if words and (is_over or len(words) >= MAX_SENTENCE_TOKENS):
            yield Sentence(words, paragraph)
            words = []


def _mend_names(document: Document, tokens: Tokens, tags: list[str]) -> None:
    """The tagger reads "Bright accused Roth" as an adjective and a participle, but Bright is known to be a name."""
    ends = {x.end for entity in document.entities for x in entity.mentions if x.kind == "name"}
    for token, end in enumerate(tokens.ends[:-2]):
        if end in ends and tokens.words[token].istitle():
            tags[token] = "NNP"
            verb, after = tokens.words[token + 1 : token + 3]
            if verb in cues.ALL and verb.endswith("ed") and after not in ("by", "as", "in"):
                tags[token + 1] = "VBD"


def _quoted_tag(tokens: Tokens, tags: list[str], first: int, last: int, opens_paragraph: bool) -> str:
    own, before = tokens.words[first + 1 : last], "." if opens_paragraph else tokens.words[first - 1]
    spaced = [i for i in range(first + 1, last) if i == first + 1 or tokens.starts[i] > tokens.ends[i - 1]]
    is_title = not any(tokens.words[i][0].islower() and tags[i] not in _WITHIN_A_TITLE for i in spaced)
    is_open = tokens.words[last] not in "\"'" or tokens.words[first] == "--"
    ends_in_pause = is_open or bool(own) and (own[-1] in _PAUSES or own[-1][-1] == ".")
    # A list of titles has commas before and within its marks, as speech does.
    if ends_in_pause and (before[-1] in _STOPS or before in _PAUSES and not is_title):
        return SPEECH
    if is_title and len(spaced) <= _LONGEST_TITLE:
        return TITLE
    opens_clause = tags[first + 1] not in VERBS and tags[first + 1] != "TO"
    has_verb = any(tags[i] in FINITE and tags[i - 1] not in RELATIVES for i in range(first + 1, last))
    return SPEECH if opens_clause and has_verb or own[0][0].isupper() and ends_in_pause else FRAGMENT
