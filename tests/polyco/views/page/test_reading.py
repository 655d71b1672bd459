"""The reader's page, in a real browser."""

from dataclasses import replace

import pytest

from polyco.document import Candidate, Quote
from polyco.views.page import html

SEARCH = ".panel input[type=search]"
PHONE = {"width": 360, "height": 640}


@pytest.fixture
def book(opened, novel):
    return opened(novel)


def listed(page):
    return page.locator(".panel .person .m:visible").all_text_contents()


def current_mark_is_uncovered(page):
    script = """() => {
      const mark = document.querySelector(".here"), box = mark.getBoundingClientRect();
      return document.elementFromPoint(box.x + 3, box.y + 3) === mark;
    }"""
    return page.wait_for_function(script, timeout=10_000).json_value()


def chapter_shown(page):
    return page.locator(".contents option:checked").text_content().strip()


def test_chains_light_up_and_text_stays_text(cli, page, tmp_path):
    text = "Ann Lee thanked Tom Reed. He smiled at her. <img src=x></script><script>document.title='run'</script>"
    (tmp_path / "thanks.txt").write_text(text)
    cli("tag", tmp_path / "thanks.txt", "--system", "tuned", "-o", tmp_path / "view.html")
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((tmp_path / "view.html").as_uri())
    assert (page.text_content(".text"), len(requests)) == (text, 1)
    assert page.title().startswith("thanks") and page.title().endswith(" – polyco")
    page.hover(".text .m:text-is('He')")
    assert page.locator(".text [data-lit]").all_text_contents() == ["Tom Reed", "He"]
    assert "The model chose it" in page.inner_text(".note") and page.inner_text(".note q b") == "Tom Reed"
    page.hover(".person")
    assert page.locator(".text [data-lit]").all_text_contents() == ["Ann Lee", "her"]
    styles = page.eval_on_selector_all(".person .m", "marks => marks.map(x => getComputedStyle(x).borderBottomStyle)")
    assert len(set(styles)) == 2


def test_a_name_stays_text_in_the_list_and_on_a_quotation(opened, marked):
    name = '"><img src=x> Lee'
    page = opened(marked(f"[0 {name}] said {{0 “Hi”}}"))
    assert (listed(page), page.get_attribute(".text .who", "data-who")) == ([name], name)
    assert page.locator("img").count() == 0


def test_a_text_without_people_says_so_and_takes_every_key(opened, marked, press):
    page = opened(marked("Rain fell."), marked(""))
    press(*"npldqmrjixus][", "Tab", "Enter", "Escape")
    assert page.inner_text(".panel .list") == "No people found."


def test_odd_characters_and_crowded_marks_keep_their_places(opened, marked):
    page = opened(marked("\0\u2028😀 {0 [0 [1 Tom]'s Ann]}{1 [1 Tom]} <!-- [0 she]\r\n"))
    page.click(".text .m:text-is('she')")
    assert page.inner_text(".note p") == "“she” is Tom's Ann"
    assert page.eval_on_selector_all(".text .who", "all => all.map(x => x.dataset.who)") == ["Tom's Ann", "Tom"]


def test_a_book_is_whole_though_it_is_cut_into_parts(book, novel):
    assert book.locator(".part").count() > 10
    assert book.text_content(".text") == novel.text
    labels = book.eval_on_selector_all(".text .who", "all => all.map(x => x.dataset.who + x.nextSibling.data[0])")
    assert labels == ["Tom“"] * 6


def test_a_note_gives_the_link_how_sure_it_is_and_the_runner_up(opened, marked, press):
    document = marked("[0 Ann Lee] met [1 Eve]. [0 Ann] sat. {0 “Oh,”} [0 she] said.")
    ann, eve = document.entities
    options = (Candidate("Ann Lee", 0.8), Candidate("Eve", 0.15), Candidate(None, 0.05))
    link = {"rule": "ranker:pronouns", "confidence": 0.8, "name_confidence": 0.75, "antecedent": (0, 7)}
    ann = replace(ann, mentions=(*ann.mentions[:2], replace(ann.mentions[2], candidates=options, **link)))
    quote = replace(document.quotes[0], addressee=1, confidence=0.9, rule="speech-tag")
    page = opened(replace(document, entities=(ann, eve), quotes=(quote,)))
    page.click(".text .who")
    said, why, sure = page.locator(".note p").all_inner_texts()
    assert (said, sure) == ("Said by Ann Lee to Eve", "90% sure.") and "“said Ann”" in why
    press("Tab")
    assert page.locator(".note p").all_inner_texts()[2:] == [
        "Linked to Ann Lee met Eve. Ann sat. “Oh,”…",
        "80% sure of the link, and 75% of the name.",
        "Runner-up: Eve, 15%.",
    ]
    press("l")
    assert page.text_content(".here") == "Ann Lee"
    press("?")
    assert "Likelier wrong than right" in page.inner_text("dialog[open]")


def test_the_cast_is_ranked_folded_and_searched(book):
    assert listed(book)[:2] == ["Tom", "Zoë Lee"] and len(listed(book)) == 20
    book.fill(SEARCH, "lee ZOE")
    assert listed(book) == ["Zoë Lee"]
    book.fill(SEARCH, "guest" + "s" * 39)
    assert len(listed(book)) == 1
    book.fill(SEARCH, "Nobody")
    assert book.inner_text(".panel .list") == "No one matches."
    book.fill(SEARCH, "")
    book.click(".more")
    assert len(listed(book)) == 40


@pytest.mark.parametrize(
    ("query", "first"),
    [("Mrs. Vane", "Mrs. Vane"), ("mr vane", "Mr. Vane"), ("Lady Cora", "Cora de Winter"), ("aunt", "Eliza Vane")],
)
def test_a_match_on_the_name_comes_first(opened, marked, query, first):
    eliza = "[0 Eliza Vane], [0 Mrs. Orr], [0 Mrs. Vane's girl], [0 Lady Cora's aunt]. " * 3
    others = "[1 Mrs. Vane] [1 she] [1 she] [2 Mr. Vane] [2 he] [3 Lady Cora] [3 Cora de Winter] [4 Lady Cora's maid]"
    page = opened(marked(eliza + others))
    page.fill(SEARCH, query)
    assert listed(page)[0] == first


def test_the_keyboard_steps_through_a_persons_mentions(book, press):
    press("/", "z", "o", "Enter", "n", "n", "n", "p")
    assert book.text_content(".status") == "3 of 12 · Zoë Lee"
    assert book.evaluate("document.activeElement.textContent") == "Zoë Lee" and current_mark_is_uncovered(book)
    press("Escape")
    assert book.is_hidden(".note") and book.locator("[data-lit]").count() == 12
    press("Escape")
    assert book.locator("[data-lit]").count() == 0


def test_choosing_stepping_and_tab_go_on_from_the_screen(book, press):
    def scroll_to_chapter(number):
        book.locator(".chapter").nth(number - 1).evaluate("part => part.scrollIntoView()")
        press("Shift")

    scroll_to_chapter(3)
    book.click(".person:has-text('Zoë')")
    assert book.text_content(".status") == "5 of 12 · Zoë Lee"
    scroll_to_chapter(5)
    press("n")
    assert book.text_content(".status") == "9 of 12 · Zoë Lee"
    scroll_to_chapter(2)
    press("Tab", "Tab")
    assert book.text_content(".status") == "3 of 12 · Zoë Lee" and chapter_shown(book) == "Chapter 2"


def test_the_text_and_the_list_are_a_few_keys_away(book, press):
    press("Tab", "Enter")
    assert book.text_content(":focus") == "Tom" and book.is_visible(".note")
    press("/", "ArrowDown", "ArrowDown", "Tab")
    assert book.inner_text(":focus") == "6 doubtful"
    press("Shift+Tab", "Enter")
    assert book.text_content(".status") == "1 of 12 · Zoë Lee"


def test_the_strip_shows_where_a_person_is_and_leads_there(book, press):
    book.click(".person:has-text('Zoë')")
    bars = [float(bar.split()[0]) for bar in book.get_attribute(".track path", "d").split("M")[1:]]
    assert sorted({round(place / 16) for place in bars}) == [0, 1, 2, 3, 4, 5]  # A chapter is 16% of the book.
    width = book.locator(".track").bounding_box()["width"]
    book.click(".track", position={"x": width - 2, "y": 5})
    assert book.text_content(".status") == "12 of 12 · Zoë Lee" and current_mark_is_uncovered(book)
    press("ArrowLeft", "ArrowLeft")
    assert book.text_content(".status") == "8 of 12 · Zoë Lee" and current_mark_is_uncovered(book)


def test_chapters_are_listed_and_followed(book, press):
    book.select_option(".contents", label="Chapter 4")
    press("]")
    assert chapter_shown(book) == "Chapter 5"
    assert abs(book.locator(".chapter").nth(4).bounding_box()["y"]) < 2


def test_documents_share_one_list_and_one_search(opened, marked, press):
    texts = {"a": "[0 Ann Lee] met [1 Tom].", "b": "[0 Tom] met [1 Ann Lee].", "c": "[0 Eve Orr] left."}
    page = opened(*(marked(text, id=name) for name, text in texts.items()))
    assert page.title() == "a and 2 more – polyco"
    assert page.locator(".contents option").all_text_contents() == ["a", "b", "c"]
    assert listed(page) == ["Ann Lee", "Tom", "Tom", "Eve Orr"]
    press("/", "e", "v", "Enter")
    assert page.text_content(".here") == "Eve Orr"


def test_who_speaks_to_whom_is_drawn_and_leads_to_the_quotations(opened, marked, press):
    document = marked("[0 Ann], [1 Tom], [2 Eve]. {0 “One”} {1 “Two”} {0 “Three”} {0 “Four”} {0 “Five”}")
    quotes = (replace(quote, addressee=x) for quote, x in zip(document.quotes, (1, 0, 1, 2, None)))
    page = opened(replace(document, quotes=(*quotes, Quote(0, 1, None))))
    press("q")
    assert sorted(page.locator(".drawing title").all_text_contents()) == [
        "Ann to Eve: 1 quotation",
        "Ann to Tom: 2 quotations",
        "Tom to Ann: 1 quotation",
    ]
    assert page.locator(".said button").count() == 4
    page.select_option(".said select", label="Ann to Tom (2)")
    page.click(".said button:has-text('Three')")
    assert page.text_content(".status") == "2 of 2 · Ann to Tom"


def test_doubtful_links_are_marked_and_visited(book):
    assert book.locator(".text .doubt").all_text_contents() == ["her"] * 6
    book.get_by_text("6 doubtful").click()
    book.get_by_label("Previous").click()
    assert book.text_content(".status") == "6 of 6 · doubtful"


def test_a_phone_shows_the_text_and_the_list_gives_way(book):
    book.set_viewport_size(PHONE)
    assert listed(book) == [] and book.locator(".panel").bounding_box()["height"] < PHONE["height"] / 6
    book.click(".fold")
    book.click(".person:has-text('Zoë')")
    book.get_by_label("Previous").click()
    assert listed(book) == [] and current_mark_is_uncovered(book)
    assert book.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_a_note_stays_on_the_screen(opened, marked):
    page = opened(marked("[0 Ann] and [0 her] own. " * 200))
    page.set_viewport_size(PHONE)
    corner = """() => [...document.querySelectorAll(".text .m")].map(x => x.getBoundingClientRect())
      .findLast(box => box.bottom < innerHeight && box.left > innerWidth / 2).toJSON()"""
    mark = page.evaluate(corner)
    page.mouse.click(mark["x"] + 3, mark["y"] + 3)
    note = page.locator(".note").bounding_box()
    assert note["x"] >= 0 and note["x"] + note["width"] <= PHONE["width"] and note["y"] + note["height"] <= mark["y"]


def test_the_page_follows_a_dark_setting(book):
    def brightness(part):
        return int(book.eval_on_selector(".polyco", f"x => getComputedStyle(x).{part}")[4:].split(",")[0])

    assert brightness("color") < 60 < 200 < brightness("backgroundColor")
    book.emulate_media(color_scheme="dark")
    assert brightness("backgroundColor") < 60 < 200 < brightness("color")


def test_two_results_in_a_notebook_are_independent(page, marked, press):
    page.set_content("".join(html.fragment(marked(x)) for x in ("[0 Ann] sang. [0 She] left.", "[0 Tom] sat.")))
    press("n")
    assert page.locator(".status").all_text_contents() == ["", ""]
    page.locator(".person").first.click()
    press("n")
    assert page.locator(".text [data-lit]").all_text_contents() == ["Ann", "She"]
    assert page.locator(".status").all_text_contents() == ["2 of 2 · Ann", ""]
