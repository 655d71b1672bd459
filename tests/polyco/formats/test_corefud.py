"""CorefUD, with UD's validator and udapi as judges."""

import io
from dataclasses import replace
from pathlib import PurePosixPath

import pytest
import udapi
from udtools.validator import Validator

from polyco.document import Document, Layout
from polyco.formats.annotated.chains import UNTYPED, entity_from_spans, spaced_words
from polyco.formats.annotated.heads import head_by_words
from polyco.formats.readers import read_source
from polyco.formats.sources import Source
from polyco.formats.writers import WRITERS

# The tree makes "Brook" the head, where the words alone would make it "Ida".
TREE = """# sent_id = {number}
# text = Young Ida Brook rowed
1\tYoung\t_\tADJ\t_\t_\t3\tamod\t_\tEntity={opening}
2\tIda\t_\tPROPN\t_\t_\t3\tcompound\t_\t_
3\tBrook\t_\tPROPN\t_\t_\t4\tnsubj\t_\tEntity={closing}
4\trowed\t_\tVERB\t_\t_\t0\troot\t_\t_

"""
SENTENCE = TREE.format(number=1, opening="(e1-person-3", closing="e1)")


def read(text):
    return list(read_source(Source("in", PurePosixPath("in"), "conllu", lambda: io.BytesIO(text.encode()))))


def heads(content, tmp_path):
    """The validator's complaints fail the test. Level 2 covers the format, and the rest judge a tree's grammar."""
    path, complaints = tmp_path / "out.conllu", io.StringIO()
    path.write_text(content, encoding="utf-8")
    Validator(lang="en", level=2, check_coref=True, output=complaints).validate_files([str(path)])
    assert complaints.getvalue() == ""
    return [mention.head.form for mention in udapi.Document(str(path)).coref_mentions]


def test_the_validator_does_judge_entities(tmp_path):
    header = "# newdoc\n# global.Entity = eid-etype-head-other\n"
    with pytest.raises(AssertionError, match="spurious-entity-type"):
        heads(header + SENTENCE.replace("person", "group"), tmp_path)


def test_plain_texts_give_valid_output(cli, samples, tmp_path):
    odd = tmp_path / "odd.txt"
    odd.write_text("Zoe\u0308 Marsh\u00a0and Noel Pike met.[1] They opened a shop_s.", encoding="utf-8")
    output = cli("tag", odd, samples / "texts.jsonl", samples / "story.txt", "--format", "conllu", "--entities", "all")
    assert {"Omar", "his"} <= set(heads(output.stdout, tmp_path))


@pytest.mark.parametrize(
    "name, content, mentions",
    [("in.jsonl", '{"id": 1, "text": "Ida Brook rowed. She sang."}', 2), ("in.conllu", SENTENCE, 1)],
)
def test_inputs_with_equal_ids_make_one_valid_file(cli, tmp_path, name, content, mentions):
    (tmp_path / name).write_text(content)
    output = cli("tag", *[tmp_path / name] * 3, "--format", "conllu").stdout
    assert len(heads(output, tmp_path)) == 3 * mentions
    assert output.startswith(cli("tag", tmp_path / name, "--format", "conllu").stdout)


def test_a_real_file_gives_valid_output(cli, corpora, tmp_path):
    output = cli("tag", corpora / "gum/dev/GUM_bio_byron.conllu", "--format", "conllu").stdout
    assert "Byron" in heads(output, tmp_path)


def test_heads_follow_the_tree_and_count_empty_nodes(tmp_path):
    (document,) = read(SENTENCE)
    assert heads(WRITERS["conllu"].write(document), tmp_path) == ["Brook"]
    (document,) = read(SENTENCE.replace("2\tIda", "1.1\tgap\t_\t_\t_\t_\t_\t_\t3:dep\t_\n2\tIda"))
    assert "-person-4\n" in WRITERS["conllu"].write(document)


@pytest.mark.parametrize(
    "mention, head",
    [
        ("The old nurse", "nurse"),
        ("Dr. Ida van Brook 's", "Ida"),
        ("the King of Spain", "King"),
        ("Ida 's son , who rowed", "son"),
        ("The Brooks", "Brooks"),
        ("'", "'"),
    ],
)
def test_heads_without_a_tree(mention, head):
    assert mention.split()[head_by_words(mention.split())] == head


def test_groups_twins_and_overlong_mentions_are_made_valid(tmp_path):
    text, sentences = spaced_words([["They", "saw", "the", "nurse"], ["Go"]])
    spans = [("group", (0, 4)), ("thing", (0, 4)), ("person", (9, 21))]
    entities = tuple(entity_from_spans(n, text, [span], kind) for n, (kind, span) in enumerate(spans))
    output = WRITERS["conllu"].write(Document("d", text, "", entities, Layout(sentences=sentences)))
    assert heads(output, tmp_path) == ["They", "nurse"]
    # The stand-in tree says nothing of heads, so writing the file again moves none.
    (again,) = read(output)
    assert heads(WRITERS["conllu"].write(again), tmp_path) == ["They", "nurse"]


@pytest.mark.parametrize("line", ["# newdoc", "# newdoc id=pond", "# newdoc id = a  b"])
def test_the_newdoc_line_is_kept(line):
    (document,) = read(f"{line}\n{SENTENCE}")
    assert WRITERS["conllu"].write(replace(document, entities=())).splitlines()[:2] == [
        line,
        "# global.Entity = eid-etype-head-other",
    ]


@pytest.mark.parametrize(
    "fields, opening, closing, kind",
    [
        ("GRP", "({}", "{})", UNTYPED),
        ("GRP-infstat", "({}-new", "{})", UNTYPED),
        ("eid-etype-head-other", "(e{}--3", "e{})", UNTYPED),
        ("eid-etype-head-other", "(e{}-organization-3", "e{})", "organisation"),
        ("GRP-etype-infstat", "({}-person-new", "{})", "person"),
        ("entity-GRP-infstat", "(person-{}-new", "{})", "person"),
        ("", "(person-{}", "person-{})", "person"),
    ],
)
def test_fields_are_read_as_the_file_declares_them(fields, opening, closing, kind):
    body = "".join(TREE.format(number=n, opening=opening.format(n), closing=closing.format(n)) for n in (1, 2))
    declaration = f"# global.Entity = {fields}\n" if fields else ""
    documents = read(f"# newdoc\n{declaration}{body}# newdoc\n{body}")
    assert [[entity.type for entity in x.entities] for x in documents] == [[kind, kind]] * 2
