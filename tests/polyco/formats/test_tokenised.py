"""CoNLL-2012, CoNLL-U and jsonlines, with udapi and scorch as independent readers."""

import io
import json
from pathlib import PurePosixPath

import pytest
import udapi
from hypothesis import given
from hypothesis import strategies as st
from scorch import conll as scorch_conll

from polyco.document import Document, Layout
from polyco.errors import InputError
from polyco.formats.annotated.chains import entity_from_spans, join_words
from polyco.formats.readers import read_source
from polyco.formats.sources import Source
from polyco.formats.tabular.json_lines import stored_entities
from polyco.formats.writers import WRITERS

CONLL = """#begin document (d); part 001
d 1 0 Paul NNP (TOP(S(NP* - - - - * (7
d 1 1 Iven NNP *) - - - - * 7)
d 1 2 sold VBD (VP* - - - - * -
d 1 3 his PRP$ (NP* - - - - * (7)
d 1 4 e-mail. NN *)))) - - - - * -

#end document
"""
CONLLU = """# newdoc id = d
# sent_id = 1
1-2\tAnn's\t_\t_\t_\t_\t_\t_\t_\t_
1\tAnn\tAnn\tPROPN\tNNP\t_\t3\tnmod:poss\t_\tEntity=(e2-person(e1-person
2\t's\t's\tPART\tPOS\t_\t1\tcase\t_\tEntity=e1)
3\tson\tson\tNOUN\tNN\t_\t0\troot\t_\tEntity=e2)|SpaceAfter=No
3.1\tleft\t_\t_\t_\t_\t_\t_\t3:dep\t_
4\t.\t.\tPUNCT\t.\t_\t3\tpunct\t_\t_

"""


def read(text, kind):
    return list(read_source(Source("in", PurePosixPath("in"), kind, lambda: io.BytesIO(text.encode()))))


@st.composite
def documents(draw):
    words = draw(st.lists(st.text("abé#_(|-<&", min_size=1, max_size=3).map("w{}".format), min_size=1, max_size=8))
    text, sentences = join_words([[(word, True) for word in words]])
    spans = {}
    for _ in range(draw(st.integers(0, 6))):
        first, last = sorted(draw(st.integers(0, len(words) - 1)) for _ in range(2))
        start, end = sentences[0][first][0], sentences[0][last][1]
        if not any(a < start < b < end or start < a < end < b for a, b in spans):
            spans[start, end] = draw(st.integers(0, 2))
    entities = [entity_from_spans(n, text, [x for x in spans if spans[x] == n]) for n in sorted(set(spans.values()))]
    return Document("d", text, "", tuple(entities), Layout(sentences=sentences))


@pytest.mark.parametrize("name", ["conll", "conllu", "jsonlines", "json", "grec"])
@given(document=documents())
def test_write_then_read_keeps_the_chains(name, document):
    (again,) = read(WRITERS[name].write(document), "json" if name == "jsonlines" else name)
    entities = stored_entities(again) if name == "json" else again.entities
    assert again.text == document.text
    assert {frozenset((m.start, m.end) for m in x.mentions) for x in entities} == {
        frozenset((m.start, m.end) for m in x.mentions) for x in document.entities
    }


@pytest.mark.parametrize("kind, sample", [("conll", CONLL), ("conllu", CONLLU)])
@given(data=st.data())
def test_damaged_files_give_documents_or_placed_errors(kind, sample, data):
    for _ in range(data.draw(st.integers(1, 4))):
        at = data.draw(st.integers(0, len(sample)))
        sample = (
            sample[:at]
            + data.draw(st.text("()|\t\n #-.19e=*", max_size=3))
            + sample[at + data.draw(st.integers(0, 9)) :]
        )
    for result in read(sample, kind):
        if isinstance(result, InputError):
            assert str(result).startswith("in:")
        else:
            assert all(result.text[m.start : m.end] == m.text for x in result.entities for m in x.mentions)
            WRITERS[kind].write(result)


def test_conllu_words_and_chains(chains):
    (document,) = read(CONLLU, "conllu")
    assert (document.text, chains(document)) == ("Ann's son.", [["Ann's son"], ["Ann's"]])


@pytest.mark.parametrize("options", [[], ["--given-trees"]])
def test_given_tokens_and_columns_are_kept(cli, options):
    output = cli("tag", "-", "--format", "conll", "--system", "tuned", *options, stdin=CONLL).stdout
    assert output.split() == CONLL.replace("7", "0").split()


def test_given_trees_must_exist(cli):
    assert (
        "--given-trees needs"
        in cli("tag", "-", "--given-trees", "--system", "tuned", stdin="Ann sang.", status=1).stderr
    )


def test_jsonlines_keeps_other_fields(cli):
    row = {"doc_key": "k", "sentences": [["Ann", "Lee", "sang", "."], ["She", "left"]], "speakers": [["a"]]}
    output = json.loads(cli("tag", "-", "--format", "jsonlines", "--system", "tuned", stdin=json.dumps(row)).stdout)
    assert output == row | {"clusters": [[[0, 1], [4, 4]]]}


def test_footnote_marks_are_not_lost(cli):
    output = json.loads(cli("tag", "-", "--format", "jsonlines", stdin="Ann Lee sang.[1] She left.").stdout)
    assert output["sentences"] == [["Ann", "Lee", "sang", ".", "[1]"], ["She", "left", "."]]


def test_udapi_reads_our_conllu(cli, samples, resolver, chains, tmp_path):
    cli("tag", samples / "texts.jsonl", "--format", "conllu", "-o", tmp_path / "out.conllu")
    entities = udapi.Document(str(tmp_path / "out.conllu")).coref_entities
    theirs = [[" ".join(word.form for word in mention.words) for mention in x.mentions] for x in entities]
    rows = map(json.loads, (samples / "texts.jsonl").read_text().splitlines())
    assert sorted(theirs) == sorted(chain for result in resolver.resolve_many(rows) for chain in chains(result))


def test_we_read_gum_as_udapi_does(corpora):
    path = corpora / "gum/dev/GUM_bio_byron.conllu"
    (ours,) = read(path.read_text(encoding="utf-8"), "conllu")
    theirs = udapi.Document(str(path)).coref_entities
    assert sorted(sorted(m.text.replace(" ", "") for m in x.mentions) for x in ours.entities) == sorted(
        sorted("".join(word.form for word in m.words) for m in x.mentions) for x in theirs
    )


def test_scorch_reads_our_conll(cli, samples, resolver):
    output = cli("tag", samples / "story.txt", "--format", "conll").stdout
    ((_, entities),) = scorch_conll.parse_file(output.splitlines())
    ours = resolver.resolve((samples / "story.txt").read_text(encoding="utf-8")).entities
    assert {int(label): len(mentions) for label, mentions in entities.items()} == {x.id: len(x.mentions) for x in ours}
