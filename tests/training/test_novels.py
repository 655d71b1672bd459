import re

import pytest

from polyco.document import Document, Entity, Mention, Quote
from training.benchmark import novels
from training.benchmark.novels import Verdict
from training.core.linker.epithets import Described, epithets_key

TEXT = '"Are you cold?" said Ann.\n\n"No."\n\n"Tea," said the maid.\n\n"Yes," said Ann, "thank you."\n\nI left Mr. Lee.'
SPEAKERS = """
= tale
Ann: Ann; Miss Lee
Bob: Bob; Mr. Lee
maid (nameless): the maid
Ann Bob explicit 0-15
Bob Ann implicit 27-32
maid * anaphoric 34-40
Ann maid explicit 57-63 74-86
"""


def entity(number, *texts, gender="unknown", text=TEXT):
    """A text stands for its first use, and a pair for a text and its offset."""
    placed = [(x, text.find(x)) if isinstance(x, str) else x for x in texts]
    kinds = {"you": "pronoun", "I": "pronoun", "the maid": "common", "the cook": "common"}
    mentions = tuple(Mention(start, start + len(x), x, kinds.get(x, "name")) for x, start in placed)
    return Entity(number, mentions[0].text, gender, mentions)


def tagged(*quotes):
    people = entity(0, "Ann"), entity(1, "Mr. Lee", "you"), entity(2, "the maid")
    return [Document("tale", TEXT, entities=people, quotes=quotes), Document("unlabelled", TEXT)]


def test_speakers_addressees_and_you_are_scored():
    documents = tagged(Quote(0, 15, 0, addressee=1), Quote(27, 32, 0), Quote(34, 40, 2), Quote(57, 63, 0))
    expected = {"speakers": 75, "explicit": 100, "anaphoric": 100, "implicit": 0, "addressees": 100 / 3, "you": 50}
    assert novels.score_speakers(documents, novels.parse_key(SPEAKERS)) == pytest.approx(expected)


def test_errors_are_told_apart():
    errors = novels.speaker_errors(
        tagged(Quote(0, 15, 1), Quote(27, 32, 2), Quote(34, 40, None)), novels.parse_key(SPEAKERS)
    )
    assert [(x.start, x.given, x.verdict) for x in errors] == [
        (0, "Mr. Lee", Verdict.WRONG_NAME),
        (27, "the maid", Verdict.UNNAMED),
        (34, None, Verdict.NOBODY),
        (57, None, Verdict.NO_QUOTATION),
    ]


@pytest.mark.parametrize(
    ("mentions", "expected"),
    [
        (["poor Ann's", "MISS\nLEE", "Bob"], {"Ann"}),
        (["Ann", "Bob"], set()),
        (["Mrs. Lee"], set()),
        (["the maid"], {"maid"}),
        (["the maid", "Bob"], {"Bob"}),
        (["the cook"], set()),
    ],
)
def test_an_entity_is_who_most_of_its_names_say(mentions, expected):
    assert novels.identify(entity(0, *mentions), novels.parse_key(SPEAKERS)["tale"].characters) == expected


def test_each_narrator_is_judged_on_their_own_narration():
    text = 'I ran and I fell.\n\n"I saw," said Bob.\n\n"I woke.\n\nAnn and I.'
    key = novels.parse_key("\n= tale\nAnn (female): Ann\nAnn 0-39\nBob (male): Bob\nBob 39-49\nboy (male):\nboy 49-59")
    ann = entity(0, "Ann", *(("I", x.start()) for x in re.finditer("I", text)), gender="female", text=text)
    documents = [Document("tale", text, entities=(ann,))]
    assert [x[1:] for x in novels.judge_narrators(documents, key)] == [("Ann", 2, 2, 2, "Ann"), ("Bob", 1, 0, 0, "Ann")]
    expected = {"books": 100, "narrators": 50, "I": 200 / 3, "gender of I": 200 / 3}
    assert novels.score_narrators(documents, key) == pytest.approx(expected)


@pytest.mark.parametrize("key", [novels.speakers_key, novels.narrators_key])
def test_the_keys_list_everyone_and_label_nothing_twice(key):
    for book in key().values():
        assert {x for p in book.passages for x in (p.speaker, p.addressee) if x} == book.characters.keys()
        assert {p.kind for p in book.passages} <= {*novels.KINDS, "narration"}
        edges = [edge for piece in sorted(piece for p in book.passages for piece in p.pieces) for edge in piece]
        assert edges == sorted(edges)


def test_the_key_of_epithets_has_owned_and_nameless_ones():
    key = epithets_key()
    assert key["105_persuasion"][Described("anne", "father")] == "sirwalter"
    assert key["113_the_secret_garden"][Described("the", "nurse")] == ""
