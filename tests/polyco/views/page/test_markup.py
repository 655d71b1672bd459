"""What Python writes for the page."""

import re
from html import unescape

import pytest

from polyco import Document
from polyco.document import Layout
from polyco.views.page.marks import marked_parts, part_starts
from polyco.views.page.wording import mention_reason, quotation_reason
from polyco.views.page.wraps import unwrapped

FULL = "The long road wound slowly down the hill towards the old grey town"


def shown(text, **layout):
    result = unwrapped(Document("doc", text, layout=Layout(**layout)))
    assert len(result) == len(text)
    return result.replace("\r", "")


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "  \n  "])
def test_wrapped_lines_are_joined(end):
    text = f"{FULL}{end}{FULL}.{end}{FULL}{end}below.\n\nIt rained."
    assert shown(text) == f"{FULL} {FULL}. {FULL} below.\n\nIt rained."


@pytest.mark.parametrize(
    "text",
    [
        "The owl and the cat\nwent out to the sea",
        f"{FULL}.\n{FULL}.\n{FULL}.",
        f"Ann: {FULL}\nTom Reed: {FULL}\n[00:12] Ann: yes",
        f"- {FULL}\n- {FULL}\n1. {FULL}\n| a | b |",
        f"> {FULL}\n> {FULL}",
        f"{FULL} {FULL}\n{FULL} {FULL}",
    ],
    ids=["verse", "notes", "turns", "items", "quoted mail", "a paragraph a line"],
)
def test_breaks_that_the_writer_meant_stay(text):
    assert shown(text) == text


def test_the_files_own_paragraphs_and_code_keep_their_breaks():
    text = f"{FULL}\n{FULL}"
    assert shown(text, paragraphs=((0, len(FULL)), (len(FULL) + 1, len(text)))) == text
    assert shown(text, skipped=((0, len(text)),)) == text


@pytest.mark.parametrize("sentence", ["{0 [0 Ann\nLee] & [0 [0 her] kin]}\n", "[0 Ann Lee] sat <here>. "])
def test_parts_hold_the_whole_text_and_cut_no_mention(marked, sentence):
    document = marked(sentence * 2500)
    parts = marked_parts(document, part_starts(document, ()))
    assert len(parts) > 2
    for part in parts:
        assert unescape(re.sub("<.*?>", "", part.markup)) == document.text[part.start : part.end]
        assert part.markup.count("<span") == part.markup.count("</span>")


def test_every_rule_of_the_bundled_model_has_words(model):
    rules = {rule for system in model.rule_precision.values() for rule in system}
    assert "hobbs" in rules and not [rule for rule in rules if "the rule" in mention_reason(rule)]


def test_an_unknown_rule_is_named():
    assert mention_reason("sieve-3") == quotation_reason("sieve-3") == "Linked by the rule “sieve-3”."
    assert mention_reason("") == ""
