"""The pages, in a real browser."""

import json
import shutil

import pytest

from polyco.views.page import html

CHAPTER = "[0 Zoë Lee] met [1 Tom]. {1 “Well,”} [1 he] said to [0=0.2 her].\n\n" + "Rain fell on the town.\n" * 200
BOOK = "[1 Tom] woke. " + CHAPTER * 6 + "".join(f"[{n} a guest{'s' * n}] came. " for n in range(2, 40))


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
def book(page, marked):
    page.set_content(html.head() + html.write(marked(BOOK)) + html.FOOT)
    return page


def listed(page):
    return page.locator(".people .m:visible").all_text_contents()


def current_mark_is_uncovered(page):
    script = """() => {
      const mark = document.querySelector(".here"), box = mark.getBoundingClientRect();
      return document.elementFromPoint(box.x + 3, box.y + 3) === mark;
    }"""
    return page.wait_for_function(script, timeout=10_000).json_value()


def test_chains_light_up_and_text_stays_text(cli, page, tmp_path):
    text = "Ann Lee thanked Tom Reed. He smiled at her. <img src=x><script>document.title='run'</script>"
    cli("tag", "-", "--system", "tuned", "--format", "html", "-o", tmp_path / "view.html", stdin=text)
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((tmp_path / "view.html").as_uri())
    assert (page.text_content(".text"), page.title(), len(requests)) == (text, "polyco", 1)
    page.hover(".text .m:text-is('He')")
    assert page.locator(".text .lit").all_text_contents() == ["Tom Reed", "He"]
    note = page.eval_on_selector(".text .m:text-is('He')", "mark => getComputedStyle(mark, '::before').content")
    assert "ranker:pronouns, confidence" in note
    page.focus(".person")
    assert page.locator(".text .lit").all_text_contents() == ["Ann Lee", "her"]
    styles = page.eval_on_selector_all(".people .m", "marks => marks.map(x => getComputedStyle(x).borderBottomStyle)")
    assert len(set(styles)) == 2


def test_a_name_stays_text_in_the_list_and_on_a_quotation(page, marked):
    name = '"><img src=x> Lee'
    page.set_content(html.fragment(marked(f"[0 {name}] said {{0 “Hi”}}")))
    assert (listed(page), page.get_attribute(".who", "data-who"), page.locator("img").count()) == ([name], name, 0)


def test_a_book_is_whole_though_it_is_cut_into_parts(book, marked):
    assert book.locator(".part").count() > 5
    assert book.text_content(".text") == marked(BOOK).text
    assert (
        book.eval_on_selector_all(".who", "all => all.map(x => x.dataset.who + x.nextSibling.data[0])") == ["Tom“"] * 6
    )


def test_the_cast_is_ranked_folded_and_searched(book):
    assert listed(book)[:2] == ["Tom", "Zoë Lee"] and len(listed(book)) == 20
    book.fill("input", "lee ZOE")
    assert listed(book) == ["Zoë Lee"]
    book.fill("input", "guest" + "s" * 39)
    assert len(listed(book)) == 1
    book.fill("input", "Nobody")
    assert listed(book) == [] and book.is_visible(".nobody")
    book.fill("input", "")
    book.click(".more")
    assert len(listed(book)) == 40


def test_the_keyboard_steps_through_a_persons_mentions(book):
    for key in ("/", "z", "o", "Enter", "n", "n", "n", "p"):
        book.keyboard.press(key)
    assert book.text_content(".status") == "3 of 12 · Zoë Lee"
    assert book.evaluate("document.activeElement.textContent") == "Zoë Lee" and current_mark_is_uncovered(book)


def test_the_strip_shows_where_a_person_is_and_leads_there(book):
    book.click(".person:has-text('Zoë')")
    bars = [float(bar.split()[0]) for bar in book.get_attribute(".track path", "d").split("M")[1:]]
    assert sorted({round(place / 16) for place in bars}) == [0, 1, 2, 3, 4, 5]  # A chapter is 16% of the book.
    width = book.locator(".track").bounding_box()["width"]
    book.click(".track", position={"x": width - 2, "y": 5})
    assert book.text_content(".status") == "12 of 12 · Zoë Lee" and current_mark_is_uncovered(book)


def test_doubtful_links_are_marked_and_visited(book):
    assert book.locator(".doubt").all_text_contents() == ["her"] * 6
    book.click(".doubts")
    book.get_by_label("Previous mention").click()
    assert book.text_content(".status") == "6 of 6 · doubtful"


def test_a_phone_needs_no_sideways_scrolling_and_the_list_gives_way(book):
    book.set_viewport_size({"width": 360, "height": 640})
    book.click(".person:has-text('Zoë')")
    book.get_by_label("Previous mention").click()
    assert listed(book) == [] and current_mark_is_uncovered(book)
    assert book.evaluate("document.documentElement.scrollWidth") <= 360
    book.click(".fold")
    assert listed(book)[0] == "Tom"


def test_errors_are_filtered_by_kind(cli, page, marked, tmp_path):
    runs = {
        "key": {"a": "[0 Ann] said [0 she] won.", "b": "[0 Tom] sang in May."},
        "response": {"a": "[0 Ann] said she won.", "b": "[0 Tom] sang in [1 May]."},
    }
    for run, texts in runs.items():
        lines = (json.dumps(marked(text, id=name).to_dict()) for name, text in texts.items())
        (tmp_path / f"{run}.jsonl").write_text("\n".join(lines))
    cli("score", tmp_path / "key.jsonl", tmp_path / "response.jsonl", "--html", tmp_path / "errors.html")
    page.goto((tmp_path / "errors.html").as_uri())
    assert page.locator("h3").all_text_contents() == ["Key", "Response"] * 2
    assert page.locator(".error:visible").all_text_contents() == ["missed", "spurious"]
    page.get_by_label("spurious").check()
    assert page.locator(".error:visible").all_text_contents() == ["spurious"]
    assert page.locator("h2:visible").all_text_contents() == ["Scores", "b"]
    page.keyboard.press("n")
    assert page.text_content(".here") == "spuriousMay"
    page.get_by_label("all").check()
    assert page.locator(".error:visible").count() == 2


def test_two_results_in_a_notebook_are_independent(page, marked):
    page.set_content("".join(marked(x)._repr_html_() for x in ("[0 Ann] sang. [0 She] left.", "[0 Tom] sat.")))
    page.locator(".person").first.click()
    assert page.locator(".text .lit").all_text_contents() == ["Ann", "She"]
    assert page.locator(".status").all_text_contents() == ["1 of 2 · Ann", ""]
