import json

import pytest

import polyco
from polyco.settings import PAPERS

SYSTEMS = ("fast", *PAPERS)
NORA = [polyco.Person("Nora Vale", aliases=["Nora"], gender="female")]


def names(text, hints, **options):
    return [entity.name for entity in polyco.resolve(text, hints=hints, **options).entities]


@pytest.mark.parametrize("system", SYSTEMS)
@pytest.mark.parametrize(
    "text",
    [
        "Dear Nora! The gate is mended.",
        "Hi Nora, the gate is mended.",
        "Good Morning Nora.",
        "Happy Birthday Nora!",
        "Dearest Nora\nWinter has come.",
        "Dear Aunt Nora, it snowed.",
        "Dear Nora and family, it snowed.",
        "Servus Nora!",
    ],
)
def test_an_alias_is_found_after_a_greeting(text, system):
    entities = polyco.resolve(text, hints=NORA, system=system).entities
    found = [mention.text for entity in entities if entity.name == "Nora Vale" for mention in entity.mentions]
    assert found in (["Nora"], ["Aunt Nora"])


@pytest.mark.parametrize("text", ["We met on Nora Street.", "We sailed to Port Nora.", "Dear Nora Byron, it snowed."])
@pytest.mark.parametrize("system", ["fast", "tuned"])
def test_an_alias_is_not_found_inside_a_longer_name(text, system):
    assert "Nora Vale" not in names(text, NORA, system=system)


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_name_can_be_no_person(system):
    text = "Ann Lee sailed on Mary Kemp. Mary Kemp sank in May."
    hints = [{"name": "Mary Kemp", "type": "thing"}]
    assert "Mary Kemp" in names(text, [], system=system)
    assert names(text, hints, system=system) == ["Ann Lee"]
    if system in PAPERS:
        everything = polyco.resolve(text, hints=hints, system=system, entities="all").entities
        assert [(x.type, len(x.mentions)) for x in everything if x.name == "Mary Kemp"] == [("thing", 2)]


@pytest.mark.parametrize("system", ["fast", "tuned"])
def test_a_place_does_not_hide_a_person_of_that_name(system):
    text = "Ann Lincoln drove to Lincoln."
    assert names(text, [polyco.Person("Lincoln", type="place")], system=system) == ["Ann Lincoln"]


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_file_can_say_that_two_names_are_different_people(system, tmp_path):
    text = "Tom Reed sang. Reed danced."
    (tmp_path / "hints.json").write_text(json.dumps([{"name": "Tom Reed", "different_from": ["Reed"]}]))
    assert names(text, [], system=system) == ["Tom Reed"]
    assert names(text, tmp_path / "hints.json", system=system) == ["Tom Reed", "Reed"]


@pytest.mark.parametrize(
    "entry, message",
    [
        ({"name": "Ann", "type": "ship"}, "type must be one of"),
        ({"name": "Ann", "alias": ["Annie"]}, "unknown field 'alias'"),
        ({"name": "Ann", "different_from": "Annie"}, "must be a list"),
        ({"name": "Ann", "aliases": ["Annie"], "different_from": ["Annie"]}, "is both"),
        ({"name": "Ann", "format_version": 2}, "upgrade"),
    ],
)
def test_a_bad_entry_is_named(entry, message, cli, tmp_path):
    (tmp_path / "hints.json").write_text(json.dumps([entry]))
    assert message in cli("tag", "-", "--hints", tmp_path / "hints.json", stdin="Ann sang.", status=1).stderr
