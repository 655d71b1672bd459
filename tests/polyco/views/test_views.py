"""The terminal, and a wiki page's prose."""

import json
import os
import subprocess
import sys

import pytest

from polyco.formats.wiki.wikitext import extract_prose


def test_prose_of_a_wiki_page():
    prose = extract_prose(
        "{{Infobox|a={{b}}}}\n'''Ann''' met [[Tom Reed|Reed]].<ref>x</ref>\n==Life==\n[[File:a.png|a [[b]]]]\n"
        "{|\n|cell\n|}\nShe wrote ''Dust''&nbsp;there.\n==References==\nNot prose."
    )
    assert prose.text == "Ann met Reed.\n\nShe wrote Dust\u00a0there."
    assert [(prose.text[x.start : x.end], x.target or x.kind) for x in prose.markup] == [
        ("Ann", "bold"),
        ("Reed", "Tom Reed"),
        ("Dust", "italic"),
    ]


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a pseudo-terminal")
def test_a_terminal_gets_colour_and_a_pipe_gets_json():
    command, text = [sys.executable, "-m", "polyco", "tag", "-"], b"Ann Lee sang. She left.\x1b[2J\n"
    reader, terminal = os.openpty()
    subprocess.run(command, input=text, stdout=terminal, check=True, env=os.environ | {"NO_COLOR": ""})
    shown = os.read(reader, 4096).decode()
    assert "\x1b[1;36mAnn Lee" in shown and "female, 2 mentions" in shown and "\x1b[2J" not in shown
    assert json.loads(subprocess.run(command, input=text, capture_output=True).stdout)["text"] == text.decode()
