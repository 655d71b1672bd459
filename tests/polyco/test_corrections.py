import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import polyco
from polyco.corrections.heeding import Heeder
from polyco.document import Document, Entity, Mention, Quote
from polyco.hints import ACTIONS, to_hints, to_json

TEXT = 'Ann Lee met Tom. She sat. "I like you," said Miss Lee. The nurse left, and I saw her. Miss Cole slept.'
READING = {
    "Ann Lee": ["Ann Lee", "She", "I like", "Miss Lee"],
    "Tom": ["Tom", "you"],
    "The nurse": ["The nurse", "her"],
    "I": ["I saw"],
    "Miss Cole": ["Miss Cole"],
}
QUOTATION = '"I like you,"'


def place(words, text=TEXT):
    """ "I saw" stands for the "I" before "saw"."""
    start, words = text.index(words), "I" if words.startswith("I ") else words
    return {"start": start, "end": start + len(words), "text": words, "before": text[max(start - 12, 0) : start]}


def reading(text):
    def mention(words):
        at = place(words, text)
        kind = "pronoun" if at["text"] in ("She", "I", "you", "her") else "common" if "nurse" in words else "name"
        return Mention(at["start"], at["end"], at["text"], kind)

    people = enumerate(READING.items())
    entities = tuple(Entity(number, name, "unknown", tuple(map(mention, own))) for number, (name, own) in people)
    start = text.index(QUOTATION)
    return Document("ward/a.txt", text, entities=entities, quotes=(Quote(start, start + len(QUOTATION), 0, 1, 0.6),))


@pytest.fixture(scope="module")
def heed(model):
    def run(*corrections, people=(), text=TEXT):
        hints = to_hints({"people": people, "corrections": corrections})
        return Heeder(hints, model.tokenizer).run([reading(text)], lambda documents, _: list(documents))[0]

    return run


def changed(document):
    """The mentions that have another name than in the reading, and the quotation's speaker and addressee."""
    was, now = (
        {(m.start, m.text): x.name for x in y.entities for m in x.mentions} for y in (reading(document.text), document)
    )
    (quote,) = document.quotes
    people = [None if x is None else document.entities[x].name for x in (quote.speaker, quote.addressee)]
    return {
        text: now.get((start, text)) for (start, text), name in was.items() if now.get((start, text)) != name
    }, *people


@pytest.mark.parametrize(
    "action, at, more, expected",
    [
        ("move mention", "her", {"to": place("Miss Lee")}, ({"her": "Ann Lee"}, "Ann Lee", "Tom")),
        ("move mention", "She", {"to": "Ida"}, ({"She": "Ida"}, "Ann Lee", "Tom")),
        ("move mention", "her", {"to": None}, ({"her": None}, "Ann Lee", "Tom")),
        ("move quotation", QUOTATION, {"to": "Miss Cole"}, ({"I": "Miss Cole"}, "Miss Cole", "Tom")),
        ("move quotation", QUOTATION, {"to": place("Tom")}, ({"I": "Tom", "you": "Ann Lee"}, "Tom", "Ann Lee")),
        ("move quotation", QUOTATION, {"to": None}, ({"I": None}, None, "Tom")),
        ("join", "her", {"to": "Miss Cole"}, ({"The nurse": "Miss Cole", "her": "Miss Cole"}, "Ann Lee", "Tom")),
        ("rename", "you", {"name": "Tom Orr"}, ({"Tom": "Tom Orr", "you": "Tom Orr"}, "Ann Lee", "Tom Orr")),
        ("no person", "Tom", {}, ({"Tom": None, "you": None}, "Ann Lee", None)),
        ("narrator", "Tom", {}, ({"I": "Tom"}, "Ann Lee", "Tom")),
    ],
)
def test_a_correction_changes_only_what_follows_from_it(heed, action, at, more, expected):
    assert changed(heed({"action": action, "at": place(at), **more})) == expected


def test_corrections_build_on_each_other(heed):
    join = {"action": "join", "at": place("The nurse"), "to": place("Miss Cole")}
    result = heed(join, {"action": "rename", "at": place("her"), "name": "Ida Cole"})
    assert changed(result)[0] == dict.fromkeys(["The nurse", "her", "Miss Cole"], "Ida Cole")


def test_a_place_is_followed_when_text_is_added_before_it(heed):
    result = heed({"action": "move mention", "at": place("her"), "to": place("Miss Cole")}, text=f"A preface. {TEXT}")
    assert changed(result)[0] == {"her": "Miss Cole"}


@pytest.mark.parametrize("document, moved", [("a.txt", 1), ("/home/ward/a.txt", 1), ("yard/a.txt", 0), ("b.txt", 0)])
def test_a_correction_keeps_to_its_document(heed, document, moved):
    assert len(changed(heed({"action": "no person", "at": place("Miss Cole"), "document": document}))[0]) == moved


def test_an_alias_takes_its_quotation_but_not_the_rest_of_its_entity(heed):
    result = heed(people=[{"name": "Miss Cole", "aliases": ["Miss Lee"]}])
    assert changed(result) == ({"Miss Lee": "Miss Cole", "I": "Miss Cole"}, "Miss Cole", "Tom")


def test_a_description_can_be_an_alias(heed):
    result = heed(people=[{"name": "Miss Cole", "aliases": ["the nurse"]}])
    assert changed(result)[0] == {"The nurse": "Miss Cole", "her": "Miss Cole"}


MENTIONS = st.sampled_from([place(words) for own in READING.values() for words in own])


@st.composite
def corrections(draw):
    action = draw(st.sampled_from(list(ACTIONS)))
    entry = {"action": action, "at": place(QUOTATION) if action == "move quotation" else draw(MENTIONS)}
    values = {"to": MENTIONS | st.sampled_from(["Tom", "Ida"]), "name": st.just("Ida")}
    return entry | {key: draw(value) for key, value in values.items() if key == ACTIONS[action]}


@given(st.lists(corrections(), max_size=6))
def test_any_corrections_leave_a_sound_document(heed, entries):
    result = heed(*entries)
    assert [entity.id for entity in result.entities] == list(range(len(result.entities)))
    assert all(entity.mentions for entity in result.entities)
    assert {result.quotes[0].speaker, result.quotes[0].addressee} <= {None, *range(len(result.entities))}
    assert to_hints(json.loads(result.heeded.file)) == to_hints({"corrections": entries})


STORY = (
    "Mr. Orr met Mrs. Orr and Nora Vale. Orr was tired. The Orr house was cold, and his lady said so. "
    '"I am cold too," said Nora. Sam Reed came in. He sat down. A small boy left.'
)


@pytest.mark.parametrize("system", ["fast", "tuned"])
def test_an_unedited_cast_changes_nothing(system):
    plain = polyco.resolve(STORY, system=system)
    people = plain.cast(unnamed=True, min_mentions=1).to_list()
    assert polyco.resolve(STORY, system=system, hints=people) == plain
    assert to_hints(json.loads(to_json(to_hints(people)))) == to_hints(people)


def test_a_cast_without_checksums_moves_nothing(chains):
    plain = polyco.resolve(STORY)
    people = [{key: x[key] for key in x if key != "checksum"} for x in plain.cast(min_mentions=1).to_list()]
    assert chains(polyco.resolve(STORY, hints=people)) == chains(plain)


def test_an_entry_that_is_renamed_in_a_cast_keeps_its_person(chains):
    plain = polyco.resolve(STORY)
    people = plain.cast(unnamed=True, min_mentions=1).to_list()
    names = {"Sam Reed": "The lodger", "A small boy": "Kit Cole"}
    result = polyco.resolve(STORY, hints=[x | {"name": names.get(x["name"], x["name"])} for x in people])
    assert chains(result) == chains(plain)
    assert [x.name for x in result.entities] == [names.get(x.name, x.name) for x in plain.entities]
    assert set(names.values()) <= {x.name for x in result.entities}


def test_an_alias_may_open_with_a_pronoun():
    result = polyco.resolve(STORY, hints=[{"name": "Nora Vale", "aliases": ["his lady"]}])
    assert "his lady" in [m.text for x in result.entities if x.name == "Nora Vale" for m in x.mentions]


def test_a_name_of_one_letter_is_found():
    result = polyco.resolve("We ran Q twice.", hints=[{"name": "Quentin", "aliases": ["Q"]}])
    assert [m.text for x in result.entities if x.name == "Quentin" for m in x.mentions] == ["Q"]


def test_the_narrator_has_every_i_outside_quotations():
    result = polyco.resolve("I woke late. My coat was wet.", hints=[polyco.Person("Ida", narrator=True)])
    assert [[m.text for m in x.mentions] for x in result.entities if x.name == "Ida"] == [["I", "My"]]


@pytest.mark.parametrize("command", [["tag"], ["tag", "--jobs", "2"], ["cast"]])
def test_hints_that_cannot_be_obeyed_are_reported(cli, tmp_path, command):
    (tmp_path / "a.txt").write_text(STORY.replace("came in. He", "left. He"))
    (tmp_path / "b.txt").write_text("Zed sang in Leeds.")
    pin = {"action": "no person", "at": place("He", STORY)}
    hints = {
        "people": [{"name": "Nora Vale", "aliases": ["Norrie"]}, "Zed", "Ida Cole", {"name": "Leeds", "type": "place"}],
        "corrections": [pin | {"document": "a"}, pin | {"document": "c"}],
    }
    (tmp_path / "hints.json").write_text(json.dumps(hints))
    notes = cli(*command, tmp_path / "a.txt", tmp_path / "b.txt", "--hints", tmp_path / "hints.json").stderr
    assert "correction 1 (no person) was left out: a: the text has changed, and 'He' is no longer at" in notes
    assert "correction 2 (no person) was left out: there is no document 'c'" in notes
    assert "hinted, but in no text: 'Norrie', 'Ida Cole'\n" in notes


def test_a_study_reports_a_hinted_name_that_it_lacks(cli, tmp_path):
    (tmp_path / "study").mkdir()
    (tmp_path / "study/a.txt").write_text(STORY)
    (tmp_path / "hints.json").write_text('["Nora Vale", "Ida Cole"]')
    files = ["-o", tmp_path / "copy", "--roster", tmp_path / "roster.csv", "--hints", tmp_path / "hints.json"]
    assert "in no text: 'Ida Cole'\n" in cli("pseudonymise", tmp_path / "study", *files).stderr


def test_python_warns_of_a_correction_that_does_not_fit():
    with pytest.warns(UserWarning, match="'was' at .* is not a mention"):
        polyco.resolve(STORY, hints={"corrections": [{"action": "narrator", "at": place("was", STORY)}]})


@pytest.mark.parametrize(
    "content, message",
    [
        ({"format_version": 3}, "upgrade"),
        ({"pins": []}, "unknown field 'pins'"),
        ({"name": "Ann"}, "expected a JSON list"),
        ({"people": "Ann"}, "must be lists"),
        ({"people": [{"name": x, "narrator": True} for x in "AB"]}, "both the narrator"),
        ({"corrections": [{"action": ["join"]}]}, 'correction 1: expected an "action"'),
        ({"corrections": [{"action": "join", "at": place("Tom")}]}, 'join needs "to"'),
        ({"corrections": [{"action": "rename", "at": place("Tom"), "name": " "}]}, "name is empty"),
        ({"corrections": [{"action": "narrator", "at": place("Tom"), "to": "Ann"}]}, "unknown field 'to'"),
        ({"corrections": [{"action": "narrator", "at": [3, 5]}]}, "expected a place"),
        ({"corrections": [{"action": "narrator", "at": {"start": 5, "end": 3, "text": "x"}}]}, "cannot be the text"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(cli, tmp_path, content, message):
    (tmp_path / "hints.json").write_text(json.dumps(content))
    assert message in cli("tag", "-", "--hints", tmp_path / "hints.json", stdin="Ann sang.", status=1).stderr
