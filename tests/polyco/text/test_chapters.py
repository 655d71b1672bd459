import pytest

from polyco.document import Chapter, Document, Layout
from polyco.text.chapters import chapters_of

PROSE = "It rained all day, and nobody came to the door.\n" * 70


def book(*headings):
    return "".join(f"{heading}\n\n{PROSE}\n" for heading in headings)


def titles(text):
    return [chapter.title for chapter in chapters_of(Document(0, text))]


@pytest.mark.parametrize(
    "headings",
    [
        ["Chapter 1", "Chapter 2"],
        ["CHAPTER IX. The Mill", "CHAPTER X—Going home"],
        ["CHAPTER TWENTY-ONE", "Chapter the Last"],
        ["I", "II", "III"],
        ["Prologue", "1. The Mill", "2. The Pond", "Epilogue"],
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_headings_are_found_where_they_stand(headings, newline):
    text = book(*headings).replace("\n", newline)
    found = chapters_of(Document(0, text))
    assert [chapter.title for chapter in found] == headings
    assert all(text.startswith(chapter.title, chapter.start) for chapter in found)


def test_a_title_takes_in_its_part_and_its_next_line():
    text = book("BOOK ONE\n\nCHAPTER I\n\nTHE MILL", "_Chapter II_")
    assert titles(text) == ["BOOK ONE: CHAPTER I. THE MILL", "Chapter II"]


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_a_table_of_contents_is_skipped(gap):
    front = f"Contents\n\nChapter 1{gap}Chapter 2\n\n{PROSE}\n"
    first, _ = chapters_of(Document(0, front + book("Chapter 1", "Chapter 2")))
    assert first.start == len(front)


def test_prose_lists_and_sections_are_no_chapters():
    assert titles(book("I went home.", "Part two of the plan failed.", "Chapter 3 of it says so.")) == []
    assert titles("".join(f"{number}. Item\n\n{PROSE[:600]}\n\n" for number in range(1, 9))) == []
    assert titles(book("Chapter 1", "II", "Chapter 2", "II")) == ["Chapter 1", "Chapter 2"]


def test_the_files_own_chapters_come_first():
    stated = (Chapter(0, "Mill"),)
    assert chapters_of(Document(0, book("I", "II"), layout=Layout(chapters=stated))) == stated
