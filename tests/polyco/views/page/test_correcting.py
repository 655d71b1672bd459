"""Corrections on the page, and what a run with the saved file makes of them."""

import json
import random
from dataclasses import replace

import pytest

from polyco.corrections.draft import Draft
from polyco.corrections.pins import correct
from polyco.document import in_text_order
from polyco.hints import numbered, to_hints

# The emoji and the line ends make the page's offsets differ from the text's.
STORY = (
    "😀 [0 Ann Lee] met [1 Tom] at [2 Longbourn].\r\n"
    "[3 I] saw [4 the cook] and [3 my] dog. [4 She] waved to [0 her].\r\n"
    "{0 “[0 I] know [1 you],”} [0 Ann] said. {1 “[1 I] doubt [0 you] do.”} {2 “Hush, [2 my] dear.”}\r\n"
    "[5 Mrs. Orr] left with [1 him]. {5 “[5 I] go.”} [6 I] stayed, and [1 I] slept."
)


@pytest.fixture
def story(marked):
    document = marked(STORY, id="story.txt")
    hearers, speakers = (1, 0, None, 1), (0, 1, 2, None)
    quotes = (replace(x, speaker=a, addressee=b) for x, a, b in zip(document.quotes, speakers, hearers))
    return replace(document, quotes=tuple(quotes))


def saved(page):
    with page.expect_download() as download:
        page.click("[data-do=save]")
    return json.loads(download.value.path().read_text(encoding="utf-8"))


def shown(page, section=0):
    """Each mention's words with its person's name, and then each quotation's speaker."""
    script = """(section) => {
      const rows = [...document.querySelectorAll(".panel .person .m")];
      const names = new Map(rows.map((row) => [row.dataset.n, row.textContent]));
      const all = (selector) => [...section.querySelectorAll(selector)];
      return [all(".m").map((x) => [x.textContent, names.get(x.dataset.n)]), all(".who").map((x) => x.dataset.who)];
    }"""
    return page.locator("section").nth(section).evaluate(script)


def rerun(document, hints):
    """As `shown`, from the same document with the file's corrections applied."""
    draft = Draft(document)
    for _, correction in numbered(to_hints(hints)):
        if correction.document == document.id:
            correct(draft, correction)
    result = draft.finished()
    names = {entity.id: entity.name for entity in result.entities}
    mentions = [[mention.text, entity.name] for mention, entity in in_text_order(result.entities)]
    return [mentions, [names.get(quote.speaker, "?") for quote in result.quotes]]


def answer(page, key, words):
    page.keyboard.press(key)
    page.keyboard.insert_text(words)
    page.keyboard.press("Enter")


def test_each_correction_shows_at_once_is_saved_and_is_undone(opened, story):
    page = opened(story)
    before = shown(page)
    page.click(".text .m:text-is('She')")
    page.get_by_text("Someone else…").click()
    page.click(".picker .person:has-text('Mrs. Orr')")
    page.locator(".text .who").first.click()
    answer(page, "m", "tom")
    page.click(".text .m:text-is('Mrs. Orr')")
    answer(page, "j", "ann")
    answer(page, "r", "Ann <b>Orr")
    page.keyboard.press("i")
    page.click(".panel .person:has-text('Longbourn')")
    page.get_by_role("button", name="No person").click()
    mentions, speakers = shown(page)
    own = [words for words, name in mentions if name == "Ann <b>Orr"]
    assert own == ["Ann Lee", "I", "my", "She", "her", "you", "Ann", "you", "Mrs. Orr", "I", "I", "I"]
    assert speakers == ["Tom", "Tom", "?", "?"] and "Longbourn" not in dict(mentions)
    hints = saved(page)
    actions = [correction["action"] for correction in hints["corrections"]]
    assert actions == ["move mention", "move quotation", "join", "rename", "narrator", "no person"]
    assert rerun(story, hints) == [mentions, speakers]
    for _ in actions:
        page.keyboard.press("u")
    assert shown(page) == before and page.locator(".text .moved").count() == 0


@pytest.mark.parametrize("seed", range(4))
def test_the_page_and_a_new_run_agree_after_any_corrections(opened, story, seed):
    page, chance = opened(story), random.Random(seed)
    for step in range(12):
        marks = page.locator(".text :is(.m, .who)")
        marks.nth(chance.randrange(marks.count())).dispatch_event("click")
        key = chance.choice("mmmmmjrixu")
        page.keyboard.press(key)
        if page.is_visible(".picker"):
            if key == "r" or key == "m" and chance.random() < 0.25:
                page.keyboard.insert_text(f"New {step}")
            options = page.locator(".picker .list button")
            options.nth(chance.randrange(options.count())).dispatch_event("click")
    assert rerun(story, saved(page)) == shown(page)


def test_two_quotations_can_go_to_one_new_speaker(opened, marked):
    story = marked("[0 Ann] heard {0 “Hello”} and {0 “Goodbye”}.")
    page, draft = opened(story), Draft(story)
    for number in (0, 1):
        page.locator(".text .who").nth(number).dispatch_event("click")
        answer(page, "m", "Polly")
    for _, correction in numbered(to_hints(saved(page))):
        correct(draft, correction)
    assert [entity.name for entity in draft.finished().entities].count("Polly") == 1


def test_a_correction_to_a_person_reaches_every_document(opened, marked):
    texts = {"a": "[0 Ann Lee] met [1 Eve Orr].", "b": "[0 Ann Lee] sang. [0 She] left.", "c": "[0 Eve Orr] sat."}
    documents = [marked(text, id=name) for name, text in texts.items()]
    page = opened(*documents)
    page.click(".panel .person:has-text('Ann Lee')")
    answer(page, "j", "eve")
    assert page.locator(".panel .person").all_text_contents() == ["Eve Orr 5 mentions, in 3 documents"]
    hints = saved(page)
    assert [rerun(document, hints) for document in documents] == [shown(page, number) for number in range(3)]


def test_a_second_round_keeps_the_hints_and_the_corrections_of_the_first(cli, page, tmp_path):
    text, hints, view = tmp_path / "story.txt", tmp_path / "hints.json", tmp_path / "story.html"
    text.write_text("Nadia Roth met Tom Reed. Bunny smiled at him. Eve Orr left.")
    hints.write_text('[{"name": "Nadia Roth", "aliases": ["Bunny"]}]')
    for old, new in (("Tom Reed", "Thomas Reed"), ("Eve Orr", "Eva Orr")):
        cli("tag", text, "--hints", hints, "-o", view)
        page.goto(view.as_uri())
        page.click(f".panel .person:has-text('{old}')")
        answer(page, "r", new)
        hints.write_text(json.dumps(saved(page)))
    result = json.loads(cli("tag", text, "--hints", hints).stdout)
    assert [entity["name"] for entity in result["entities"]] == ["Nadia Roth", "Thomas Reed", "Eva Orr"]


def test_leaving_asks_first_only_while_corrections_are_unsaved(opened, story):
    def asks():
        return not page.evaluate("dispatchEvent(new Event('beforeunload', { cancelable: true }))")

    page = opened(story)
    assert not asks()
    page.keyboard.press("n")
    page.keyboard.press("x")
    assert asks()
    saved(page)
    assert not asks()
