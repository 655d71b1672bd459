import pytest
from lxml import etree

from polyco.document import Document
from polyco.errors import InputError
from polyco.formats.annotated import grec


def item(paragraph, doctype=""):
    return f'{doctype}<GREC-ITEM><TEXT ID="1"><TITLE>T</TITLE><PARAGRAPH>{paragraph}</PARAGRAPH></TEXT></GREC-ITEM>'


def test_reads_nested_references_and_groups(samples, chains):
    marsh = grec.read((samples / "key/Chefs/Zo%C3%AB_Marsh.xml").read_bytes(), "")
    assert chains(marsh) == [["Zoë Marsh", "who", "Her", "her"], ["Her brother", "Daniel Marsh", "He"]]
    assert grec.read((samples / "key/Inventors/Peter_Lund.xml").read_bytes(), "").entities[2].members == (0, 1)


def test_alternatives_are_not_text(chains):
    source = """<TEXT ID="9"><PARAGRAPH><REF ID="9.1">
    <REFEX REG08-TYPE="name">Ann</REFEX><ALT-REFEX><REFEX>she</REFEX></ALT-REFEX>
    </REF> sang.</PARAGRAPH></TEXT>"""
    document = grec.read(source.encode(), "")
    assert (document.text, chains(document)) == ("Ann sang.", [["Ann"]])


@pytest.mark.parametrize(
    "data",
    [
        item("Zoë <!-- x -->sang.").encode(),
        item("<![CDATA[Zoë]]> sang.").encode("utf-8-sig"),
        item("Zoë sang.", '<?xml version="1.0" encoding="ISO-8859-1"?>').encode("latin-1"),
        item("Zoë sang.").encode("utf-16"),
        item("&z; sang.", '<!DOCTYPE GREC-ITEM [<!ENTITY z "Zoë">]>').encode(),
    ],
)
def test_xml_as_people_save_it(data):
    assert grec.read(data, "").text == "Zoë sang."


def test_entities_read_no_file(tmp_path):
    (tmp_path / "private.txt").write_text("private words")
    doctype = f'<!DOCTYPE GREC-ITEM [<!ENTITY x SYSTEM "{(tmp_path / "private.txt").as_uri()}">]>'
    with pytest.raises(InputError, match="a.xml:1") as caught:
        grec.read(item("&x;", doctype).encode(), "a.xml")
    assert "private words" not in str(caught.value)


@pytest.mark.parametrize("source", ["", "<html/>", item("<b>" * 300), item("x").replace("<TITLE>", "lost<TITLE>")])
def test_bad_files_name_their_place(source):
    with pytest.raises(InputError, match=r"^a\.xml:1: "):
        grec.read(source.encode(), "a.xml")


def test_users_text_stays_text(resolver):
    text = "Ann Lee wrote <b>&amp;</b> ]]> in her book."
    root = etree.fromstring(grec.write(resolver.resolve(text, title='"<i>')).encode())
    assert ("".join(root.find(".//PARAGRAPH").itertext()), root.findtext(".//TITLE")) == (text, '"<i>')


def test_control_characters_are_refused():
    with pytest.raises(InputError, match="U\\+0007"):
        grec.write(Document("", "bell\a"))


def test_every_real_file_is_written_back_unchanged(corpora, chains):
    paths = sorted((corpora / "grec").rglob("*.xml"))
    assert len(paths) > 1000
    for path in paths:
        before = grec.read(path.read_bytes(), str(path))
        after = grec.read(grec.write(before).encode(), str(path))
        assert (after.id, after.title, after.text) == (before.id, before.title, before.text), path
        assert sorted(chains(after)) == sorted(chains(before)), path
