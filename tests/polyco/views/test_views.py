"""Resolved text, the terminal, and the pages in a real browser."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from polyco.formats.wikitext import extract_prose


@pytest.mark.parametrize(
    "text, expected",
    [
        ("Omar sold his van.", "Omar sold Omar's van."),
        ("Ann Lee lost her key. Tom Reed helped her.", "Ann Lee lost Ann Lee's key. Tom Reed helped Ann Lee."),
        ("Tom Reed called his wife. She came.", "Tom Reed called Tom Reed's wife. Tom Reed's wife came."),
        ("Ann Lee, who fell, blamed herself.", "Ann Lee, who fell, blamed herself."),
        ("Ann Lee married Tom Reed. They're happy.", "Ann Lee married Tom Reed. Ann Lee and Tom Reed are happy."),
        ("Ann Lee left. Tom Reed saw her yesterday.", "Ann Lee left. Tom Reed saw Ann Lee yesterday."),
        ("He left.", "He left."),
    ],
)
def test_resolved_text(resolver, text, expected):
    assert resolver.resolve(text).resolved_text() == expected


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


@pytest.fixture(scope="module")
def page():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("needs chromium on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-background-networking"])
        yield browser.new_page()
        browser.close()


def test_chains_light_up_and_text_stays_text(cli, page, tmp_path):
    text = "Ann Lee thanked Tom Reed. He smiled at her. <img src=x><script>document.title='run'</script>"
    cli("tag", "-", "--format", "html", "-o", tmp_path / "view.html", stdin=text)
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((tmp_path / "view.html").as_uri())
    assert (page.text_content(".text"), page.title(), len(requests)) == (text, "polyco", 1)
    page.hover(".text .m:text-is('He')")
    assert page.locator(".text .lit").all_text_contents() == ["Tom Reed", "He"]
    note = page.eval_on_selector(".text .m:text-is('He')", "mark => getComputedStyle(mark, '::before').content")
    assert "ranker:pronouns, confidence" in note
    page.focus(".people .m")
    assert page.locator(".text .lit").all_text_contents() == ["Ann Lee", "her"]
    styles = page.eval_on_selector_all(".people .m", "marks => marks.map(x => getComputedStyle(x).borderBottomStyle)")
    assert len(set(styles)) == 2


def test_error_page(cli, page, samples, tmp_path):
    cli("tag", samples / "input", "-o", tmp_path / "run", "--system", "polyco")
    cli("score", samples / "key", tmp_path / "run", "--html", tmp_path / "errors.html")
    page.goto((tmp_path / "errors.html").as_uri())
    assert "missedwho" in page.locator(".m:has(> .error)").all_text_contents()
    assert page.locator("h3").all_text_contents() == ["Key", "Response"] * 2


def test_notebook_fragment(resolver, page):
    page.set_content(resolver.resolve("Ann Lee sang. She left.")._repr_html_())
    assert page.locator(".text .m").all_text_contents() == ["Ann Lee", "She"]
