import bz2

import pytest
from hypothesis import given
from hypothesis import strategies as st

from polyco.formats.wiki.wikitext import extract_prose

INDEX = b"597:10:Ida Brook\n597:12:Talk:Noel Pike\n80113:25:Pond\n"


@pytest.mark.parametrize(
    "markup, prose",
    [
        ("{{lang|de|Der Teich|italic=no}}", "Der Teich"),
        ("{{Lang|fr|[[Étang|L'Étang]]}}", "L'Étang"),
        ("{{lang-de|Teich|links=no}}", "Teich"),
        ("{{transl|ar|DIN|birka}}", "birka"),
        ("{{nihongo||池 光|Ike Hikaru}}", "Ike Hikaru"),
        ("{{Nihongo|The Pond|池|Ike}}", "The Pond"),
        ("{{nowrap|1=Noel Pike}}", "Noel Pike"),
        ("{{nowrap|{{ill|Noel Pike|fr}}}}", "Noel Pike"),
        ("{{Interlanguage_link|Noel Pike (rower)|lt=Pike|de}}", "Pike"),
        ("{{convert|2|to|3|km|mi}}", "2 to 3 km"),
        ("{{convert|2|-|3|km|abbr=on}}", "2–3 km"),
        ("{{cvt|abbr=on|2|x|3|x|4|m|0}}", "2 x 3 x 4 m"),
        ("{{convert|6|ft|2|in|m}}", "6 ft 2 in"),
        ("{{convert|9|km|1}}", "9 km"),
        ("{{birth date|1902|03|07}}", "March 7, 1902"),
        ("{{Death date and age|df=yes|1980|12|1|1902|3|7}}", "1 December 1980"),
        ("{{circa|1900}} {{as of|2001|lc=y}}", "c. 1900 as of 2001"),
        ("{{HMS|Heron|1804}}", "HMS Heron"),
        ("{{frac|2|1|4}} of {{formatnum:3000}}", "2 1/4 of 3000"),
        ("Ida{{nbs}}Brook{{Br}}and", "Ida Brook and"),
        ("rain{{citation needed|date=May 2001}}", "rain"),
        ("''Pond News''{{'s}} owner", "Pond News's owner"),
        ("''Pond News'''s owner and ''Reeds''", "Pond News's owner and Reeds"),
        ("'''''Reeds''''' or ''''Pond''''", "Reeds or 'Pond'"),
        ("''Reeds", "Reeds"),
        ("'''Reeds ''and''' Rushes''", "Reeds and Rushes"),
    ],
)
def test_inline_markup(markup, prose):
    assert extract_prose(f"It was {markup} then.").text == f"It was {prose} then."


@pytest.mark.parametrize(
    "picture",
    [
        "[[File:Oars.png|thumb|The oars:\n* left\n* right\n]]",
        "[[image:Oars.png|Oars of [[Noel Pike|Pike]]\n\nfrom [https://example.org a shop]]]",
        "[[File:Oars.png|never closed",
    ],
)
def test_pictures_are_left_out(picture):
    assert extract_prose(f"Ida rowed.\n\n{picture}\n\nShe rested.").text == "Ida rowed.\n\nShe rested."


def test_emphasis_ends_with_its_line():
    prose = extract_prose("'''Ida''' wrote ''Reeds\nin May.")
    assert [(prose.text[x.start : x.end], x.kind) for x in prose.markup] == [("Ida", "bold"), ("Reeds", "italic")]


PARTS = "{{ }} | = [[ ]] File: '' ' \n 1 13 ² to convert dob frac lang nihongo height a".split(" ")


@given(st.lists(st.sampled_from(PARTS), max_size=14).map("".join), st.sampled_from(PARTS))
def test_any_markup_gives_clean_prose(markup, name):
    prose = extract_prose(f"A {markup} {{{{{name}|{markup}}}}}")
    assert prose.text.replace("\n", "").isprintable()
    assert all(0 <= x.start < x.end <= len(prose.text) for x in prose.markup)


def test_a_dumps_index_is_no_text(cli, tmp_path):
    index = tmp_path / "enwiki-pages-articles-multistream-index2.txt-p1p9.bz2"
    index.write_bytes(bz2.compress(INDEX))
    (tmp_path / "notes.txt").write_text("12:30:Ida rowed.\n12:30:Noel swam.\n")
    result = cli("tag", tmp_path)
    assert f"skipped {index}" in result.stderr and len(result.stdout.splitlines()) == 1
    (tmp_path / "renamed.txt").write_bytes(INDEX)
    for location in (index, tmp_path / "renamed.txt", "-"):
        assert "index of a MediaWiki dump" in cli("tag", location, stdin=INDEX, status=1).stderr
    assert "Ida rowed" in cli("tag", tmp_path / "notes.txt").stdout
