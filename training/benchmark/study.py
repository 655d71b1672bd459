"""`polyco pseudonymise`: its time beside the tagger's, and how that grows with files and with names."""

import io
import re
import tempfile
import time
import zipfile
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from pathlib import Path
from xml.sax.saxutils import escape

import polyco
from polyco.views.pseudonyms.invented_names import invented_name
from training.benchmark.tables import table
from training.core.corpora import rows
from training.workspace import Workspace

FILES, NAMES = (25, 50, 200), (300, 1_200, 4_800)
FILE_WORDS = 8_000
_SPACE = "http://schemas.openxmlformats.org"
_PARTS = {
    "[Content_Types].xml": f'<Types xmlns="{_SPACE}/package/2006/content-types">'
    '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
    '<Override PartName="/word/document.xml" '
    'ContentType="application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"/></Types>',
    "_rels/.rels": f'<Relationships xmlns="{_SPACE}/package/2006/relationships"><Relationship Id="r" '
    f'Type="{_SPACE}/officeDocument/2006/relationships/officeDocument" Target="word/document.xml"/></Relationships>',
}
# Word cuts a paragraph wherever it was edited, even inside a word.
_RUN = re.compile(r".{1,120}")


def measure(workspace: Workspace) -> str:
    books = [book["text"] for book in rows(workspace, "novels")]
    counts = [workspace.size(count, count // FILES[0]) for count in FILES]
    return f"{by_files(books, counts)}\n\n{by_names([workspace.size(count, count // 100) for count in NAMES])}"


def by_files(books: Sequence[str], counts: Sequence[int]) -> str:
    """The files are stretches of many novels, so that they have more names than a study does."""
    resolver, lines = polyco.load(), []
    for count in counts:
        files = list(islice(_stretches(books), count))
        # The study goes first, so that it is the one to pay for words that are new to the model's caches.
        seconds, report = _run({f"{number}.docx": word_file(x) for number, x in enumerate(files)})
        started = time.process_time()
        deque(resolver.resolve_many("\n\n".join(paragraphs) for paragraphs in files), maxlen=0)
        tagging = time.process_time() - started
        lines.append([count, report.hidden, len(report.failures), tagging, seconds, f"{seconds / tagging:.2f}"])
    headings = ["Stand-ins", "Failed the check", "Tagging, CPU s", "Study, CPU s", "Ratio"]
    return table([f"Word files of {FILE_WORDS:,} words", *headings], lines)


def by_names(counts: Sequence[int]) -> str:
    lines = []
    for count in counts:
        names = (invented_name(number, "female") for number in range(count))
        text = "".join(f"{name} <{name.lower().replace(' ', '.')}@example.org>\n" for name in names)
        seconds, report = _run({"list.txt": text.encode()})
        lines.append([count, report.hidden, len(report.failures), f"{seconds:.2f}", f"{1000 * seconds / count:.2f}"])
    return table(["Lines of a name and its address", "Stand-ins", "Failed the check", "CPU s", "ms a name"], lines)


def _stretches(books: Sequence[str]) -> Iterator[list[str]]:
    """One from each book in turn, as paragraphs."""
    for paragraphs in cycle([iter(re.split(r"\n\s*\n", book)) for book in books]):
        stretch, size = [], 0
        for paragraph in map(str.split, paragraphs):
            stretch.append(" ".join(paragraph))
            size += len(paragraph)
            if size >= FILE_WORDS:
                yield stretch
                break


def word_file(paragraphs: Sequence[str]) -> bytes:
    run = '<w:r><w:rPr><w:lang w:val="en-GB"/></w:rPr><w:t xml:space="preserve">{}</w:t></w:r>'
    body = "".join(f"<w:p>{''.join(run.format(escape(x)) for x in _RUN.findall(text))}</w:p>" for text in paragraphs)
    document = f'<w:document xmlns:w="{_SPACE}/wordprocessingml/2006/main"><w:body>{body}</w:body></w:document>'
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in (_PARTS | {"word/document.xml": document}).items():
            archive.writestr(name, content)
    return stream.getvalue()


def _run(files: dict[str, bytes]) -> tuple[float, polyco.StudyReport]:
    with tempfile.TemporaryDirectory() as folder:
        study = Path(folder, "study")
        study.mkdir()
        for name, data in files.items():
            (study / name).write_bytes(data)
        started = time.process_time()
        report = polyco.pseudonymise_study(study, Path(folder, "copy"), roster=Path(folder, "roster.csv"))
        return time.process_time() - started, report
