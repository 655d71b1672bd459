"""The page of `polyco score --html`, in a real browser."""

import json

import pytest


@pytest.fixture
def scored(cli, page, marked, tmp_path):
    def show(**runs):
        for run, texts in runs.items():
            lines = (json.dumps(marked(text, id=name).to_dict()) for name, text in texts.items())
            (tmp_path / f"{run}.jsonl").write_text("\n".join(lines))
        cli("score", tmp_path / "key.jsonl", tmp_path / "response.jsonl", "--html", tmp_path / "errors.html")
        page.goto((tmp_path / "errors.html").as_uri())
        return page

    return show


def test_errors_are_filtered_by_kind(scored):
    page = scored(
        key={"a": "[0 Ann] said [0 she] won.", "b": "[0 Tom] sang in May."},
        response={"a": "[0 Ann] said she won.", "b": "[0 Tom] sang in [1 May]."},
    )
    assert page.title() == "2 errors – polyco"
    assert page.locator("h3").all_text_contents() == ["Key", "Response"] * 2
    assert page.locator(".error:visible").all_text_contents() == ["missed", "spurious"]
    page.get_by_label("spurious").check()
    assert page.locator(".error:visible").all_text_contents() == ["spurious"]
    assert page.locator("h2:visible").all_text_contents() == ["Scores", "b"]
    page.keyboard.press("n")
    assert page.text_content(".here") == "spuriousMay"
    page.get_by_label("all").check()
    assert page.locator(".error:visible").count() == 2


def test_the_columns_stay_level_though_one_has_more_marks_and_other_spaces(scored, press):
    page = scored(
        key={"a": "[0 Ann] said [0 she] lost [0 her] hat. " * 300 + "[1 Tom] left."},
        response={"a": "Ann said she  lost her hat . " * 300 + "[1 Tom] left."},
    )
    page.locator(".key .m").last.scroll_into_view_if_needed()
    press("Shift", "p")
    key, response = (page.locator(f".{side} .m").last.bounding_box()["y"] for side in ("key", "response"))
    assert page.text_content(".status") == "900 of 900 · all errors"
    assert abs(key - response) < 200  # Within the last row.
