"""The default system at its jobs: the rewrite's trade-off, what pseudonyms leak and lose, and the page for a book."""

import re
import shutil
import statistics
import tempfile
import time
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import polyco
from polyco.document import Document
from polyco.text.english import PRONOUN_CLASSES, is_title
from polyco.views.page import html
from polyco.views.pseudonyms import hiding as pseudonyms
from polyco.views.rewrite.resolved import RewriteOptions
from training.benchmark.people import SETS, Alignment, Key
from training.benchmark.tables import table
from training.core.corpora import rows
from training.workspace import Workspace

THRESHOLDS = (0, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95)
BOOK_WORDS = 200_000
_OPENINGS = 5
_WORD = re.compile(r"[^\W\d_]+")
_CAPITALISED_RUN = re.compile(r"(?<!\w)[A-ZÀ-Þ][\w'’-]*(?:\.?\s+[A-ZÀ-Þ][\w'’-]*)*")
_MID_SENTENCE = re.compile(r"(?:[a-z,;]|\b(?:Mrs?|Dr|St)\.)\s$")
_NO_NAMES = {"the", "a", "an", "old", "young", "poor", "little", *PRONOUN_CLASSES}


def measure(workspace: Workspace) -> str:
    resolver = polyco.load(workspace.out)
    tagged = {}
    for name in SETS:
        keys = rows(workspace, name)
        tagged[name] = list(zip(keys, resolver.resolve_many(key["text"] for key in keys)))
    books = (book for book in rows(workspace, "novels") if len(book["text"].split()) >= BOOK_WORDS)
    book = next(resolver.resolve_many([min(books, key=lambda book: len(book["text"]))]))
    return "\n\n".join([trade_off(tagged), hiding(tagged), opening_time(book)])


def trade_off(tagged: Mapping[str, Sequence[tuple[Key, Document]]]) -> str:
    """Of named people's he and she, the share named rightly; and of those that were named, the share that is wrong."""
    judged = [[outcome for pair in pairs for outcome in Alignment(*pair).pronouns()] for pairs in tagged.values()]
    lines = []
    for threshold in THRESHOLDS:
        row: list[object] = [f"{threshold:.2f}"]
        for outcomes in judged:
            named = [right for mention, right in outcomes if mention and RewriteOptions(threshold).is_sure(mention)]
            row += [100 * sum(named) / len(outcomes), 100 * named.count(False) / max(len(named), 1)]
        lines.append(row)
    headings = [f"{name} ({len(x)}): {what}" for name, x in zip(tagged, judged) for what in ("right %", "wrong %")]
    return table(["--min-confidence", *headings], lines)


def hiding(tagged: Mapping[str, Sequence[tuple[Key, Document]]]) -> str:
    counts, leaks = {name: Counter[str]() for name in tagged}, Counter[str]()
    for name, pairs in tagged.items():
        for key, response in pairs:
            own, leaked = count_hidden(key, response)
            counts[name].update(own)
            leaks.update(leaked)
    lines = [
        [name, x["names"], *(100 * x[f"{what} failed"] / x[what] for what in ("names", "others", "inner others"))]
        for name, x in (counts | {"both": sum(counts.values(), Counter[str]())}).items()
    ]
    headings = ["Pseudonyms", "Names", "Leaked %", "Other capitalised words lost %", "The same, in mid-sentence only %"]
    return f"{table(headings, lines)}\n\nLeaked: {', '.join(f'{name} ({n})' for name, n in leaks.most_common())}"


def count_hidden(key: Key, response: Document) -> tuple[Counter[str], list[str]]:
    """The counts, and the names of which any word is left. Titles are no names, and count among the other words."""
    text = key["text"]
    hidden = {at for edit in pseudonyms.record(response)["edits"] for at in range(edit["start"], edit["end"])}
    names = list(filter(None, key_names(key)))
    in_names = {at for name in names for at in name}
    words = {word.start(): word[0] for word in _WORD.finditer(text)}
    leaked = [" ".join(words.get(at, "") for at in name) for name in names if not hidden.issuperset(name)]
    counts = Counter({"names": len(names), "names failed": len(leaked)})
    for word in _WORD.finditer(text):
        if word[0][0].isupper() and len(word[0]) > 1 and word.start() not in in_names:
            is_inner = _MID_SENTENCE.search(text[max(word.start() - 6, 0) : word.start()])
            for kind in ("others", "inner others") if is_inner else ("others",):
                counts.update({kind: 1, f"{kind} failed": word.start() in hidden})
    return counts, leaked


def key_names(key: Key) -> Iterator[list[int]]:
    """For each name of a person, where its words start. A key mention can be long, so this is the run at its head."""
    text = key["text"]
    for entity in (entity for entity in key["entities"] if entity["type"] == "person"):
        for m in (m for m in entity["mentions"] if m["kind"] == "name"):
            runs = [run for run in _CAPITALISED_RUN.finditer(text, m["start"], m["end"]) if run.end() > m["head"]]
            words = _WORD.finditer(text, *runs[0].span()) if runs else iter(())
            capitalised = (word for word in words if word[0][0].isupper() and len(word[0]) > 1)
            yield [x.start() for x in capitalised if x[0].lower() not in _NO_NAMES and not is_title(x[0].lower())]


def opening_time(book: Document) -> str:
    """From asking for the file until the second frame has been drawn, in a new tab each time."""
    chromium = shutil.which("chromium")
    if not chromium:
        return "The page was not timed: that needs chromium on PATH."
    from playwright.sync_api import sync_playwright

    seconds = []
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        path = Path(folder, "book.html")
        size = path.write_bytes((html.head() + html.write(book) + html.FOOT).encode())
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-background-networking"])
        for _ in range(_OPENINGS):
            with browser.new_page() as page:
                started = time.perf_counter()
                page.goto(path.as_uri())
                page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
                seconds.append(time.perf_counter() - started)
        browser.close()
    mentions = sum(len(entity.mentions) for entity in book.entities)
    row = [book.id, f"{len(book.text.split()):,}", f"{mentions:,}", size / 1e6, f"{statistics.median(seconds):.2f}"]
    return table(["Page", "Words", "Mentions", "MB", f"Seconds to open, median of {_OPENINGS}"], [row])
