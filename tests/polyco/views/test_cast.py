"""The cast, its ties, and the command."""

import csv
import io
import json
from xml.etree import ElementTree

import pytest

import polyco
from polyco import Tie

SCENE = (
    "[0 Tom Reed], [0 the miller], met [1 Dr Ann Lee] and [2 a nurse]. [2 She] left.\n\n"
    "{1 “Are [0 you] ill?”} asked [1 Ann]. {0 “No.”} {1 “Good.”} [1 She] smiled.\n\n"
    "[3 Ida] slept."
)
STORY = "Nadia Roth met Tom Reed. Roth smiled, and Reed thanked her."


def names(cast):
    return [character.name for character in cast.characters]


@pytest.fixture
def stored(marked, tmp_path):
    """Writes marked text as polyco's JSON."""

    def write(source, **options):
        (tmp_path / "tagged.jsonl").write_text(json.dumps(marked(source, **options).to_dict()))
        return tmp_path / "tagged.jsonl"

    return write


def test_people_are_ranked_and_described(marked):
    cast = marked(SCENE + " [1 She] left.", genders={1: "female"}).cast()
    assert cast.characters == (
        polyco.Character("Dr Ann Lee", ("Ann",), "female", 4, 2, 1, ("doc", 26), (), True),
        polyco.Character("Tom Reed", (), "unknown", 3, 1, 1, ("doc", 0), ("the miller",), True),
    )
    assert cast.left_out == 2


def test_unnamed_and_one_off_people_appear_on_request(marked):
    assert names(marked(SCENE).cast(unnamed=True))[2:] == ["a nurse"]
    assert names(marked(SCENE).cast(min_mentions=1))[2:] == ["Ida"]


def test_ties(marked):
    assert marked(SCENE).cast(min_mentions=1).ties == (
        Tie("Tom Reed", "Dr Ann Lee", "appears_with", 2),
        Tie("Dr Ann Lee", "Tom Reed", "speaks_to", 2),
        Tie("Tom Reed", "Dr Ann Lee", "speaks_to", 1),
    )


def test_speeches_far_apart_are_no_conversation(marked):
    document = marked("[0 Ann]: {0 “Yes.”}" + " Time passed." * 100 + "[1 Tom]: {1 “No.”}")
    assert document.cast(min_mentions=1).ties == ()


@pytest.mark.parametrize(
    "texts, count",
    [
        (["[0 Ann Lee]", "[0 Dr. Ann Lee]"], 1),
        (["[0 Ann Mary Lee] or [0 Ann Lee]", "[0 Ann Lee]"], 1),
        (["[0 Ann]", "[0 Ann]"], 2),
        (["[0 Ann Lee]", "[0 Mrs Lee]"], 2),
        (["[0 A. Lee]", "[0 A. Lee]"], 2),
        (["[0 Tom Reed Jr.]", "[0 Tom Reed Sr.]"], 2),
        (["[0 Ann Mary Lee] or [0 Ann Lee]", "[0 Ann Rose Lee] or [0 Ann Lee]"], 2),
    ],
)
def test_only_a_full_name_joins_people_across_texts(marked, texts, count):
    assert len(polyco.cast(map(marked, texts), min_mentions=1).characters) == count


def test_a_wife_is_not_joined_to_the_husband_whose_name_she_bears(marked):
    documents = [marked("[0 John Dale]", genders={0: "male"}), marked("[0 Mrs. John Dale]", genders={0: "female"})]
    assert names(polyco.cast(documents, min_mentions=1)) == ["John Dale", "Mrs. John Dale"]


def test_a_hint_joins_people_across_texts():
    documents = polyco.load(hints=["Biscuit"]).resolve_many(["Biscuit sang.", "Biscuit left."])
    assert [(x.name, x.documents) for x in polyco.cast(documents).characters] == [("Biscuit", 2)]


def test_the_list_is_valid_hints_even_when_names_clash(marked):
    texts = ["[0 Ann Lee] and [0 Lee], [1 Tom], [2 a cook]", "[0 Ida Lee] and [0 Lee], [0 Ida], [1 Tom]"]
    people = polyco.cast(map(marked, texts), unnamed=True, min_mentions=1).to_list()
    assert {x["name"]: x["aliases"] for x in people} == {
        "Ida Lee": ["Ida"], "Ann Lee": [], "Tom": [], "Tom (2)": [], "a cook": [],
    }  # fmt: skip
    assert polyco.resolve("Ida sang.", hints=people).entities[0].name == "Ida Lee"


def test_a_corrected_cast_is_given_back_as_hints(cli, tmp_path):
    path = tmp_path / "cast.json"
    cli("cast", "-", "-o", path, "--system", "tuned", stdin=STORY)
    people = json.loads(path.read_text())
    assert [(x["name"], x["aliases"]) for x in people] == [("Nadia Roth", ["Roth"]), ("Tom Reed", ["Reed"])]
    people[0]["aliases"].append("Biscuit")
    people[1]["type"] = "thing"
    path.write_text(json.dumps(people))
    again = json.loads(cli("cast", "-", "--hints", path, "--system", "tuned", stdin=f"{STORY} Biscuit left.").stdout)
    assert [(x["name"], x["aliases"]) for x in again] == [("Nadia Roth", ["Roth", "Biscuit"])]


def test_table(cli, stored):
    result = cli("cast", stored(SCENE), "--tagged", "--format", "table")
    assert result.stdout.splitlines() == [
        "Name        Gender   Mentions  Quotes  First  Also called",
        "Tom Reed    unknown         3       1      0  the miller",
        "Dr Ann Lee  unknown         3       2     26  Ann",
    ]
    assert "2 more not listed" in result.stderr


def test_names_stay_text_in_csv_and_graphml(cli, stored, tmp_path):
    name = "=Ann<b>&\x01 Lee"
    path = stored(f"[0 {name}] met [1 Tom].")
    listed = cli("cast", path, "--tagged", "--min-mentions", 1, "--format", "csv", "--network", tmp_path / "ties.csv")
    assert next(csv.DictReader(io.StringIO(listed.stdout)))["name"] == f"'{name}"
    ties = list(csv.reader(io.StringIO((tmp_path / "ties.csv").read_text())))
    assert ties[1:] == [[f"'{name}", "Tom", "appears_with", "1", "undirected"]]
    cli("cast", path, "--tagged", "--min-mentions", 1, "--network", tmp_path / "ties.graphml")
    graph = ElementTree.parse(tmp_path / "ties.graphml")
    assert [label.text for label in graph.iterfind(".//{*}data[@key='label']")] == ["=Ann<b>&\ufffd Lee", "Tom"]
    (edge,) = graph.iterfind(".//{*}edge")
    assert edge.attrib == {"source": "n0", "target": "n1", "label": "appears_with"}


def test_a_folder_has_one_cast_and_a_broken_file_is_named(cli, tmp_path):
    for name, content in {"a.txt": STORY.encode(), "b.txt": b"Tom Reed left.", "c.txt": b"\xff\xfe"}.items():
        (tmp_path / name).write_bytes(content)
    for _ in range(2):  # The second run finds the first one's output in the folder.
        result = cli("cast", tmp_path, "-o", tmp_path / "cast.json", "--system", "tuned", status=1)
        assert result.stderr.count("error:") == 1 and "c.txt" in result.stderr
        people = json.loads((tmp_path / "cast.json").read_text())
        assert {x["name"]: x["documents"] for x in people} == {"Nadia Roth": 1, "Tom Reed": 2}


@pytest.mark.parametrize(
    "arguments, status, message",
    [
        (["-o", "cast.xlsx"], 2, "must end in"),
        (["--network", "ties.gexf"], 2, ".graphml or .csv"),
        (["-o", "story.txt"], 1, "overwrite"),
        (["--hints", "hints.json", "-o", "hints.json"], 1, "overwrite"),
        (["-o", "x.csv", "--network", "x.csv"], 1, "overwrite"),
        (["--tagged", "-o", "hints.json"], 1, "no annotations"),
    ],
)
def test_mistakes_lose_nothing(cli, tmp_path, monkeypatch, arguments, status, message):
    monkeypatch.chdir(tmp_path)
    files = {"story.txt": STORY, "hints.json": '["Tom Reed"]'}
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    assert message in cli("cast", "story.txt", *arguments, status=status).stderr
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == files
