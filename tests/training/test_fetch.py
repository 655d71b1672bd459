"""A local server stands in for the publishers, with a few lines in the format of each."""

import bz2
import gzip
import hashlib
import io
import json
import threading
import zipfile
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote

import pytest
from click.testing import CliRunner

from polyco.errors import InputError
from polyco.formats.wiki.mediawiki import read_pages
from polyco.papers.loaded_model import Model
from training import gold, needs
from training.__main__ import STAGES
from training.fetch import addresses, gum, litbank, wikipedia
from training.fetch.__main__ import main
from training.fetch.alignment import Alignment
from training.fetch.downloads import KNOWN_CHECKSUMS, local_name, read_checksums
from training.lexicon import read_table
from training.papers import links, mentions
from training.wikipedia.articles import listed_titles
from training.workspace import Workspace

BOOK = "A Tale\n\nThe old mate of the Heron\nsaw Ann’s boat. “I can’t row,” she said.\n\nThe rest is not annotated.\n"
TOKENS = "The old mate of the Heron saw Ann ’s boat .\n“ I ca n’t row , ” she said .\n"
COREFERENCE = """\
MENTION T2 1 1 1 1 I PER PRON
MENTION T0 0 0 0 5 The_old_mate_of_the_Heron PER NOM
MENTION T1 0 7 0 7 Ann PER PROP
MENTION T3 1 7 1 7 she PER PRON
MENTION T4 0 4 0 5 the_Heron VEH PROP
COREF T0 mate-0
COREF T1 Ann-1
COREF T2 Ann-1
COREF T3 Ann-1
COP T0 T1
""".replace(" ", "\t")
QUOTATIONS = "QUOTE\tQ1\t1\t0\t1\t6\t“ I ca n’t row , ”\nATTRIB\tQ1\tAnn-1\n"
CONLLU = """\
# newdoc id = made_up
# global.Entity = GRP-etype-infstat
# newpar
1\tAnn\tAnn\tPROPN\tNNP\t_\t4\tnsubj\t_\tEntity=(1-person-new)
2\tis\tbe\tAUX\tVBZ\t_\t4\tcop\t_\t_
3\ta\ta\tDET\tDT\t_\t4\tdet\t_\tEntity=(1-person-giv
4\tpilot\tpilot\tNOUN\tNN\t_\t0\troot\t_\tEntity=1)|SpaceAfter=No
5\t.\t.\tPUNCT\t.\t_\t4\tpunct\t_\t_

# newpar
1-2\tShe's\t_\t_\t_\t_\t_\t_\t_\t_
1\tShe\tshe\tPRON\tPRP\t_\t5\tnsubj\t_\tEntity=(1-person-giv)
2\t's\tbe\tAUX\tVBZ\t_\t5\tcop\t_\t_
3\tat\tat\tADP\tIN\t_\t5\tcase\t_\t_
4\ther\ther\tPRON\tPRP$\t_\t5\tnmod\t_\tEntity=(2-place-new(1-person-giv)
5\thouse\thouse\tNOUN\tNN\t_\t0\troot\t_\tEntity=2)

"""
TREES = """\
(ROOT (S (NP (NNP Ann)) (VP (VBZ is) (NP (DT a) (NN pilot))) (. .)))

(ROOT (S (NP (PRP She)) (VP (VBZ 's) (PP (IN at) (NP (PRP$ her) (NN house))))))
"""
SPLITS = (
    "# Splits\n\n## dev\n\n  * GUM_bio_dev\n\n## test\n\n  * GUM_bio_secret\n\n## test2\n\n  * GENTLE_poetry_x\n\n"
    "## train\n\n  * GUM_news_one\n  * GUM_vlog_two\n  * GUM_reddit_three\n"
)
GAP = (
    "ID\tText\tPronoun\tPronoun-offset\tA\tA-offset\tA-coref\tB\tB-offset\tB-coref\tURL\n"
    "x-1\tAnn met Eve. She left.\tShe\t13\tAnn\t0\tTRUE\tEve\t8\tFALSE\tAnn\n"
)
NEWS = {
    "id": "r7",
    "text": "Ann Lee quits\n\nShe left a note.",
    "nps": [
        {"id": "np0", "text": "Ann Lee", "first_char": 0},
        {"id": "np1", "text": "She", "first_char": 15},
        {"id": "np2", "text": "a note", "first_char": 24},
    ],
    "coref": [{"id": "c1", "members": ["np2"]}, {"id": "c0", "members": ["np1", "np0"]}],
}


def zipped(files):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


def dump():
    life = "<revision><text>A &lt;b&gt;life. [[Category:1950 births]]</text></revision>"
    pages = {
        "Ann Lee": life,
        "Oak": "<revision><text>A tree.</text></revision>",
        "Tom Reed": life,
        "Annie Lee": '<redirect title="Ann Lee"/><revision><text>#REDIRECT [[Ann Lee]]</text></revision>',
    }
    body = "".join(f"<page><title>{title}</title><ns>0</ns>{rest}</page>" for title, rest in pages.items())
    return bz2.compress(f"<mediawiki>{body}</mediawiki>".encode())


def publications():
    years = {"yob1880.txt": "Ann,F,9\r\nLee,M,5\r\n", "yob2020.txt": "Lee,F,7\r\nLee,M,6\r\n", "yob2021.txt": "Zed,M,8"}
    files = {
        addresses.GUM_SPLITS: SPLITS,
        addresses.NICKNAMES: "name1,relationship,name2\nann,has_nickname,nan\n",
        addresses.ORGANISATIONS: "Category:Firms\nAcme\nJordan\n",
        addresses.PLACES: "Jordan\nOslo\n",
        addresses.PANTHEON: 'en_curid\tname\tgender\toccupation\n1\t"Ann Lee"\tFemale\tPILOT\n',
        addresses.FIRST_NAMES: zipped(years | {"NationalReadMe.pdf": "x"}),
        addresses.REDOCRED: "[]",
        addresses.WIKIGOLD: "Ann I-PER\n",
        addresses.WIKIPEDIA: dump(),
        addresses.TEACHER: zipped({"en_core_web_lg/en_core_web_lg-3.8.0/config.cfg": "[nlp]"}),
    }
    files |= {addresses.GAP.format(split): GAP for split in ("development", "validation", "test")}
    files |= {addresses.NLTK_DATA.format(name): zipped({"README": name}) for name in ("wordnet", "wordnet_ic")}
    files |= {addresses.TNE.format(split): gzip.compress(json.dumps(NEWS).encode()) for split in ("train", "dev")}
    for name in ("GUM_bio_dev", "GUM_bio_secret", "GUM_news_one", "GUM_vlog_two", "GUM_reddit_three"):
        files |= {addresses.GUM.format(f"dep/{name}.conllu"): CONLLU, addresses.GUM.format(f"const/{name}.ptb"): TREES}
    for split, name in (("train", "1_tale"), ("dev", "2_story"), ("test", "3_secret")):
        files[addresses.LITBANK_SPLIT.format(split)] = f"{name}_brat.tsv\n"
        files[addresses.LITBANK_BOOK.format(name)] = BOOK
        files[addresses.LITBANK_TOKENS.format(name)] = TOKENS
        files[addresses.LITBANK_MENTIONS.format(name)] = COREFERENCE
        files[addresses.LITBANK_QUOTES.format(name)] = QUOTATIONS
    return files


class Publishers:
    def __init__(self, folder):
        self.served, self.corpora, self.checksums = folder / "served", folder / "corpora", folder / "SHA256SUMS"
        self.requests, self.cuts_short, self.mirror = [], False, ""
        self.checksums.touch()
        for address, content in publications().items():
            self.publish(address, content)

    def publish(self, address, content):
        path = self.served / local_name(address)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)

    def fetch(self, *names, status=0):
        options = ["--corpora", self.corpora, "--mirror", self.mirror, "--checksums", self.checksums]
        result = CliRunner().invoke(main, [*names, *map(str, options)], catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.output

    def rows(self, name):
        with gzip.open(self.corpora / f"people/{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
            return [json.loads(line) for line in lines]

    def made(self):
        return sorted(path.name for path in self.corpora.iterdir() if path.name != "downloads")


@pytest.fixture
def publishers(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    publishers = Publishers(tmp_path)

    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *arguments):
            publishers.requests.append(unquote(self.path))

        def copyfile(self, source, output):
            output.write(source.read(10 if publishers.cuts_short else -1))

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=publishers.served)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        publishers.mirror = f"http://127.0.0.1:{server.server_port}"
        yield publishers
        server.shutdown()


def spelled(row):
    """Each entity's type, and the words, first letters of the head, and kind of its mentions."""
    text = row["text"]
    return [
        (x["type"], [(text[m["start"] : m["end"]], text[m["head"] : m["end"]][:4], m["kind"]) for m in x["mentions"]])
        for x in row["entities"]
    ]


def test_training_reads_what_is_fetched(publishers, tmp_path):
    assert "grec: its annotations have no licensed public copy" in publishers.fetch()
    workspace = Workspace(publishers.corpora, tmp_path, tmp_path)
    assert [x.text for x in gold.gap(workspace, "development")] == ["Ann met Eve. She left."]
    assert [len(x.layout.trees) for x in gold.gum(workspace, "train")] == [2]
    assert list(read_table(workspace, "first-names")) == [
        {"name": "Ann", "female": "9", "male": "0"},
        {"name": "Lee", "female": "7", "male": "11"},
    ]
    assert [(x["name"], x["gender"]) for x in read_table(workspace, "famous-people")] == [("Ann Lee", "female")]
    assert list(listed_titles(workspace)) == [("Acme", "ORG"), ("Ann Lee", "PERS"), ("Oslo", "LOC")]
    assert gzip.decompress(workspace.corpus("redocred/dev_revised.json.gz").read_bytes()) == b"[]"


def test_a_whole_run_lacks_no_corpus_after_a_fetch(publishers, tmp_path):
    workspace = Workspace(publishers.corpora, tmp_path, tmp_path)
    with pytest.raises(InputError, match="training.fetch gap litbank gum tne first-names .* wikipedia --corpora"):
        needs.verify(workspace, list(STAGES))
    publishers.fetch()
    needs.verify(workspace, list(STAGES))
    teacher = replace(workspace, teacher="en_core_web_lg").teacher
    assert Path(teacher, "config.cfg").read_text() == "[nlp]"


def test_held_out_and_non_commercial_texts_are_never_asked_for(publishers):
    publishers.fetch()
    assert f"/{local_name(addresses.LITBANK_BOOK.format('2_story'))}" in publishers.requests
    assert [x for x in publishers.requests if any(word in x for word in ("-test.", "/test.", "secret", "reddit"))] == []


def test_litbank_gets_its_books_spacing_back(publishers):
    publishers.fetch("litbank")
    (row,) = publishers.rows("litbank-train")
    assert row["text"] == "The old mate of the Heron\nsaw Ann’s boat. “I can’t row,” she said."
    assert spelled(row) == [
        ("person", [("The old mate of the Heron", "mate", "common")]),
        ("thing", [("the Heron", "Hero", "name")]),
        ("person", [("Ann", "Ann", "name"), ("I", "I", "pronoun"), ("she", "she", "pronoun")]),
    ]
    assert [(row["text"][x["start"] : x["end"]], x["speaker"]) for x in row["quotes"]] == [("“I can’t row,”", 2)]
    assert [x["id"] for x in publishers.rows("litbank-dev")] == ["2_story"]
    assert publishers.rows("novels") == [{"id": "1_tale", "text": BOOK}]
    assert [x["id"] for x in publishers.rows("novels-dev")] == ["2_story"]


def test_alignment_passes_over_what_only_the_book_has():
    passage = "The mate rowed out to the ship . He came back before the night ."
    alignment = Alignment(passage, "The mate rowed out to the ship.\n[Picture]\nHe came back before the night. More.")
    start = "".join(passage.split()).index("He")
    assert alignment.text[slice(*alignment.span(start, start + 2))] == "He"
    assert alignment.text.endswith("night.")


@pytest.mark.parametrize(
    "mention, head", [("Sir Tom Reed", "Reed"), ("a man who sang", "man"), ("that cook", "cook"), ("Ann ’s", "Ann")]
)
def test_heads_without_a_parse(mention, head):
    assert mention.split()[litbank.head_of(mention.split())] == head


def test_gum_has_paragraphs_and_heads_and_no_predicate_nouns(publishers):
    publishers.fetch("gum")
    first, second = publishers.rows("gum-train")
    assert (first["id"], second["id"]) == ("GUM_news_one", "GUM_vlog_two")
    assert first["text"] == "Ann is a pilot.\n\nShe's at her house"
    assert spelled(first) == [
        ("person", [("Ann", "Ann", "name"), ("She", "She", "pronoun"), ("her", "her", "pronoun")]),
        ("place", [("her house", "hous", "common")]),
    ]


def test_gum_converts_to_what_the_bundled_model_learned_from(corpora):
    def spans(row):
        return {(m["start"], m["end"], m["head"], x["type"]) for x in row["entities"] for m in x["mentions"]}

    with gzip.open(corpora / "people/gum-dev.jsonl.gz", "rt", encoding="utf-8") as lines:
        expected = {row["id"]: row for row in map(json.loads, lines)}
    rows = [gum.convert(x.stem, x.read_text(encoding="utf-8")) for x in corpora.glob("gum/dev/*.conllu")]
    assert [row["text"] for row in rows] == [expected[row["id"]]["text"] for row in rows]
    differing = sum(len(spans(row) ^ spans(expected[row["id"]])) for row in rows)
    assert differing < 0.01 * sum(len(spans(row)) for row in rows)


def test_tne(publishers):
    publishers.fetch("tne")
    assert publishers.rows("tne-dev") == [
        {
            "id": "dev-7",
            "text": NEWS["text"],
            "entities": [
                {"id": 0, "type": None, "mentions": [{"start": 0, "end": 7}, {"start": 15, "end": 18}]},
                {"id": 1, "type": None, "mentions": [{"start": 24, "end": 30}]},
            ],
        }
    ]


def test_wikipedia_is_sampled_by_kind(publishers, monkeypatch):
    monkeypatch.setitem(wikipedia.QUOTAS, "biography", 1)
    publishers.fetch("wikipedia")
    with bz2.open(publishers.corpora / "wikipedia/sample.xml.bz2") as stream:
        pages = list(read_pages(stream, "sample"))
    assert [(x.title, x.redirect) for x in pages] == [("Ann Lee", None), ("Oak", None), ("Annie Lee", "Ann Lee")]
    assert pages[0].wikitext == "A <b>life. [[Category:1950 births]]"


def test_a_run_records_checksums_that_hold_the_next_to_the_same_files(publishers):
    assert "0 of 1 files had a known checksum" in publishers.fetch("wikigold")
    publishers.checksums = publishers.corpora / "downloads/SHA256SUMS"
    name = local_name(addresses.WIKIGOLD)
    assert read_checksums(publishers.checksums) == {name: hashlib.sha256(b"Ann I-PER\n").hexdigest()}
    publishers.corpora = publishers.corpora.with_name("again")
    assert "1 of 1 files had a known checksum" in publishers.fetch("wikigold")
    publishers.corpora = publishers.corpora.with_name("changed")
    publishers.publish(addresses.WIKIGOLD, "Eve I-PER\n")
    assert "has the SHA-256" in publishers.fetch("wikigold", status=1)
    assert publishers.made() == [] and not (publishers.corpora / "downloads" / name).exists()


def test_the_known_checksums_are_checked(publishers):
    publishers.checksums = KNOWN_CHECKSUMS
    assert publishers.fetch("gap", "redocred", "wikigold", "teacher", status=1).count("has the SHA-256") == 4


def test_a_missing_file_stops_only_its_corpus_and_a_rerun_gets_only_that(publishers):
    address = addresses.LITBANK_QUOTES.format("2_story")
    (publishers.served / local_name(address)).unlink()
    output = publishers.fetch("litbank", "gap", status=1)
    assert "404" in output and "could not fetch litbank;" in output
    assert publishers.made() == ["gap"]
    publishers.publish(address, QUOTATIONS)
    publishers.requests.clear()
    assert "gap: already there" in publishers.fetch("litbank", "gap")
    assert publishers.requests == [f"/{local_name(address)}"]
    assert publishers.made() == ["gap", "people"]


def test_a_download_that_breaks_off_is_not_kept(publishers):
    publishers.cuts_short = True
    assert "try again" in publishers.fetch("nicknames", status=1)
    assert not (publishers.corpora / "downloads" / local_name(addresses.NICKNAMES)).exists()


@pytest.mark.parametrize(
    "name, address",
    [
        ("first-names", addresses.FIRST_NAMES),
        ("tne", addresses.TNE.format("dev")),
        ("wikipedia", addresses.WIKIPEDIA),
        ("gum", addresses.GUM.format("dep/GUM_bio_dev.conllu")),
        ("litbank", addresses.LITBANK_BOOK.format("2_story")),
        ("famous-people", addresses.PANTHEON),
        ("teacher", addresses.TEACHER),
    ],
)
def test_a_page_in_place_of_the_data_leaves_nothing_half_made(publishers, name, address):
    publishers.publish(address, "<html>\nPlease sign in\n</html>")
    assert f"{name}: cannot convert it" in publishers.fetch(name, status=1)
    assert publishers.made() == []


def test_the_users_own_files_are_kept(publishers):
    own = publishers.corpora / "gap/gap-development.tsv"
    own.parent.mkdir(parents=True)
    own.write_text("mine")
    assert "gap: gap/gap-validation.tsv\n" in publishers.fetch("gap")
    assert own.read_text() == "mine"


def test_a_bad_list_of_checksums(publishers):
    publishers.checksums.write_text("not a checksum\n")
    assert "SHA256SUMS:1: expected a SHA-256" in publishers.fetch("gap", status=1)


def test_training_goes_on_without_grec(corpora, tmp_path, capsys):
    (tmp_path / "gum").symlink_to(corpora / "gum")
    workspace = Workspace(tmp_path, tmp_path, tmp_path, quick=True)
    grec, others = gold.grec_training(workspace), gold.gum(workspace, "train")
    assert grec == [] and "training without GREC" in capsys.readouterr().err
    assert mentions.fit(Model(), grec, others).keys() == mentions.RECIPES.keys()
    assert links.fit(Model(), grec, others, free=()).keys() == links.RECIPES.keys()
