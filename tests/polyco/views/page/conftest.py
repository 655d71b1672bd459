import shutil

import pytest

from polyco.views.page import html


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("needs chromium on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-background-networking"])
        yield browser
        browser.close()


@pytest.fixture
def page(browser):
    errors = []
    with browser.new_page() as page:
        page.on("pageerror", lambda error: errors.append(error))
        yield page
    assert not errors


@pytest.fixture
def page_file(tmp_path):
    def write(*documents):
        path = tmp_path / "page.html"
        path.write_text(html.head() + "".join(map(html.write, documents)) + html.FOOT, encoding="utf-8")
        return path.as_uri()

    return write


@pytest.fixture
def opened(page, page_file):
    """Opens the documents' page as a file."""

    def show(*documents):
        page.goto(page_file(*documents))
        return page

    return show


@pytest.fixture
def press(page):
    """Each key waits for the frames in which the page finishes scrolling."""

    def keys(*names):
        for name in names:
            page.keyboard.press(name)
            page.evaluate("async () => { for (const _ of 'abc') await new Promise(requestAnimationFrame); }")

    return keys


@pytest.fixture(scope="session")
def novel(marked):
    """Six chapters, each many screens long, and then many people who come once."""
    scene = (
        "[0 Zoë Lee] met [1 Tom]. {1 “Well,”} [1 he] said to [0=0.2 her].\n\n" + "Rain fell on the town.\n" * 200 + "\n"
    )
    chapters = "".join(f"Chapter {number}\n\n[1 Tom] woke. {scene}" for number in range(1, 7))
    return marked(chapters + "".join(f"[{n} a guest{'s' * n}] came. " for n in range(2, 40)), id="novel")
