"""Documents through the commands and Python, and the files that are refused."""

import json
import random

import pytest

import polyco
from polyco.formats.documents import archive

WORDS = "Tom Okafor wrote the report. He sent it on Monday."
CUE = "00:00:01,000 --> 00:00:02,000"


@pytest.fixture
def folder(files, tmp_path):
    contents = {
        "docx": files.docx(f"<w:p>{files.runs(WORDS)}</w:p>", members={"word/a.png": b"1"}),
        "vtt": f"WEBVTT\n\n{CUE}\n{WORDS}\n".encode(),
        "srt": f"1\n{CUE}\n{WORDS}\n".encode(),
        "eml": f"MIME-Version: 1.0\n\n{WORDS}\n".encode(),
        "html": f"<p>{WORDS}</p>".encode(),
        "epub": files.epub({"a.xhtml": f"<p>{WORDS}</p>"}),
        "md": WORDS.encode(),
        "pdf": files.pdf([(40, 300, WORDS)]),
    }
    (tmp_path / "in").mkdir()
    for suffix, data in contents.items():
        (tmp_path / "in" / f"a.{suffix}").write_bytes(data)
    (tmp_path / "in" / "~$a.docx").write_bytes(b"\0lock")
    return tmp_path / "in"


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (["pseudonymised"], WORDS.replace("Tom Okafor", "Person 1")),
        (["pseudonymised", "--same-stand-ins"], WORDS.replace("Tom Okafor", "Person 1")),
        (["resolved", "--min-confidence", 0], WORDS.replace("He", "Tom Okafor")),
    ],
)
def test_each_kind_of_file_comes_back_as_its_kind(cli, folder, resolver, tmp_path, options, expected):
    cli("tag", folder, "-o", tmp_path / "out", "--format", *options)
    written = {path.name: resolver(path).text.strip() for path in (tmp_path / "out").iterdir()}
    assert written == {f"a.{x}": expected for x in ("docx", "vtt", "srt", "eml", "html", "epub", "md", "pdf.txt")}


def test_every_command_reads_documents(cli, folder):
    records = [json.loads(line) for line in cli("tag", folder).stdout.splitlines()]
    assert len({x["id"] for x in records}) == 8 and {x["text"] for x in records} == {WORDS}
    assert "Tom Okafor" in cli("cast", folder).stdout
    assert "Tom Okafor" in cli("explain", folder / "a.docx", "--mention", "He").stdout
    assert json.loads(cli("tag", "-", stdin=(folder / "a.pdf").read_bytes()).stdout)["text"] == WORDS
    assert json.loads(cli("tag", folder / "a.html", "--input-format", "text").stdout)["text"] == f"<p>{WORDS}</p>"


def test_python_reads_a_path_and_gives_the_file_back(files, folder, resolver):
    assert [x.text for x in resolver.resolve_many([folder / "a.epub", "Ann sang."])] == [WORDS, "Ann sang."]
    rewritten = polyco.resolve(folder / "a.docx").resolved_file(min_confidence=0)
    assert files.read(rewritten, "docx").text == WORDS.replace("He", "Tom Okafor")
    with pytest.raises(polyco.InputError, match="not read from a file"):
        resolver(WORDS).resolved_file()
    with pytest.raises(polyco.InputError, match="not one document"):
        resolver(folder)


def test_the_rewrite_leaves_code_alone_and_takes_no_name_from_another_row(cli, files, tmp_path):
    rows = [("Tom Okafor", "He rotates the keys"), ("Raj Patel", "He runs the backups")]
    cells = "".join(f"<tr><td>{who}<td>{what}" for who, what in rows)
    word = ("".join(f"<w:tc><w:p>{files.runs(cell)}</w:p></w:tc>" for cell in row) for row in rows)
    examples = {
        "a.md": ("| Owner | Notes |\n|---|---|\n" + "".join(f"| {x} | {y} |\n" for x, y in rows)).encode(),
        "a.html": f"<table><tr><td>Owners<table>{cells}</table>End</table>".encode(),
        "a.docx": files.docx("".join(f"<w:tr>{row}</w:tr>" for row in word)),
    }
    for name, data in examples.items():
        (tmp_path / name).write_bytes(data)
        rewritten = cli("tag", tmp_path / name, "--format", "resolved", "--min-confidence", 0).stdout
        assert "Tom Okafor rotates" in rewritten and "Tom Okafor runs" not in rewritten
    code = 'Tom Okafor wrote this.\n\n    he = load("his.cfg")\n'
    assert cli("tag", "-", "--input-format", "markdown", "--format", "resolved", stdin=code).stdout == code


def test_what_is_left_out_is_named_and_can_be_kept(cli, files, folder, tmp_path):
    hide = "tag", folder / "a.docx", "--format", "pseudonymised", "-o", tmp_path / "b.docx"
    assert "left out: picture word/a.png" in cli(*hide).stderr
    assert "word/a.png" not in files.unzip((tmp_path / "b.docx").read_bytes())
    assert "not searched for names: picture" in cli(*hide, "--keep-unsearchable").stderr
    assert "word/a.png" in files.unzip((tmp_path / "b.docx").read_bytes())


def test_an_outputs_name_says_what_it_holds(cli, folder, tmp_path):
    cli("tag", folder / "a.vtt", "--format", "pseudonymised", "-o", tmp_path / "b.txt")
    assert (tmp_path / "b.txt").read_text().startswith("Person 1 wrote")
    assert cli("tag", folder / "a.docx", "--format", "pseudonymised").stdout.startswith("Person 1 wrote")
    for given, out in [("a.pdf", "b.pdf"), ("a.vtt", "b.docx"), ("a.docx", "b.eml"), ("", "b.docx")]:
        cli("tag", folder / given, "--format", "pseudonymised", "-o", tmp_path / out, status=1)
        assert not (tmp_path / out).exists()
    assert "only written from" in cli("tag", folder / "a.docx", "-o", tmp_path / "b.docx", status=1).stderr


def test_a_file_that_cannot_be_read_is_refused_as_what_it_is(cli, files, folder, tmp_path):
    office = b"\xd0\xcf\x11\xe0" + bytes(99)
    locked = '<encryption><CipherReference URI="book/a.xhtml"/></encryption>'
    examples = {
        "old.doc": (office, "an old Office file"),
        "locked.docx": (office + "EncryptedPackage".encode("utf-16-le"), "password"),
        "cut.docx": ((folder / "a.docx").read_bytes()[:300], "cut short"),
        "other.docx": (files.zip({"a": "b"}), "not a Word document"),
        "entity.docx": (files.docx("", members={"word/document.xml": "<!DOCTYPE a><document/>"}), "has a DTD"),
        "cut.pdf": ((folder / "a.pdf").read_bytes()[:300], "cut short"),
        "scan.pdf": (files.pdf([]), "OCR"),
        "locked.epub": (files.epub({"a.xhtml": ""}, members={"META-INF/encryption.xml": locked}), "DRM"),
        "cut.eml": (b"Content-Type: multipart/mixed; boundary=a\n\n--a\n\nHel", "cut short"),
        "locked.eml": (b"Content-Type: application/pkcs7-mime\n\nAAAA", "encrypted"),
        "prose.srt": (WORDS.encode(), "no cue"),
        "rich.rtf": (b"{\\rtf1 Ren\\'e9e}", "save it as .docx"),
        "photo.txt": (b"\x89PNG\r\n", "a picture"),
        "noise.dat": (random.Random(0).randbytes(999).replace(b"\0", b"a"), "binary"),
        "noise.csv": (random.Random(0).randbytes(999), "binary"),
    }
    for name, (data, cause) in examples.items():
        (tmp_path / name).write_bytes(data)
        options = "--format", "pseudonymised", "--encoding", "latin-1", "-o", f"{tmp_path / 'out'}/"
        assert cause in cli("tag", tmp_path / name, *options, status=1).stderr, name
    assert not list(tmp_path.glob("out/*"))


def test_a_zip_is_refused_before_it_is_unpacked_past_the_limit(files, monkeypatch):
    monkeypatch.setattr(archive, "MAX_UNPACKED_BYTES", 1 << 20)
    with pytest.raises(polyco.InputError, match="limit of 1 MB"):
        files.read(files.docx("", members={"word/a.bin": bytes(1 << 20)}), "docx")
