"""For each format: a name is put wherever, and however, the format can hold it."""

import base64
import email
import html
import quopri
import re
import tempfile
from email.header import Header
from email.utils import encode_rfc2231, formataddr
from pathlib import Path
from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import polyco
from polyco.formats.documents.kinds import KINDS
from polyco.formats.documents.strings import strings_in

NAMES = st.tuples(st.sampled_from(["Dara", "Renée", "Xiaoling"]), st.sampled_from(["Quill", "O’Neill", "Müller-Oke"]))


class Name:
    def __init__(self, words, random):
        self.first, self.last = words
        self.full, self.random = " ".join(words), random

    def cut(self):
        cuts = sorted(self.random.sample(range(1, len(self.full)), self.random.randint(0, 3)))
        return [self.full[start:end] for start, end in zip([0, *cuts], [*cuts, None])]

    def entities(self, text=None):
        return "".join(self.random.choice([x, x, f"&#{ord(x)};", f"&#x{ord(x):x};"]) for x in text or self.full)

    def markup(self):
        return "".join(
            self.random.choice(["{}", "<b>{}</b>", "<i>{}</i>"]).format(self.entities(x)) for x in self.cut()
        )

    def lines(self, text):
        return text.replace("\n", self.random.choice(["\n", "\r\n"])).encode()


def docx(name, files):
    def paragraph():
        return f"<w:p>{files.runs('Ask ', *name.cut(), ' now.')}</w:p>"

    deleted = "".join(f"<w:r><w:delText>{part}</w:delText></w:r>" for part in name.cut())
    field = "".join(f"<w:r><w:instrText>{part}</w:instrText></w:r>" for part in [" REF ", *name.cut()])
    box = f"<mc:Choice>{paragraph()}</mc:Choice><mc:Fallback>{paragraph()}</mc:Fallback>"
    body = (
        f"{paragraph()}<w:tbl><w:tr><w:tc>{paragraph()}</w:tc></w:tr></w:tbl>"
        f'<w:p><w:del w:author="{name.entities()}">{deleted}</w:del><w:bookmarkStart w:name="{name.last}"/></w:p>'
        f'<w:p>{field}<w:r><mc:AlternateContent>{box}</mc:AlternateContent></w:r><a:docPr descr="{name.full}"/></w:p>'
        f'<w:p><w:hyperlink r:id="l" w:tooltip="{name.full}"/><a:blip r:embed="p"/><o:OLEObject r:id="o"/></w:p>'
    )
    parts = [(root, paragraph()) for root in ("hdr", "ftr", "footnotes", "endnotes", "glossaryDocument")]
    parts += [
        ("comments", f'<w:comment w:author="{name.full}">{paragraph()}</w:comment>'),
        ("settings", f'<w:docVar w:name="who" w:val="{name.full}"/>'),
        ("styles", f'<w:style w:customStyle="1" w:styleId="{name.last}"><w:name w:val="{name.full}"/></w:style>'),
    ]
    links = [("l", "hyperlink", f"https://a.org/{quote(name.full)}"), ("p", "image", "a.png"), ("o", "ole", "a.bin")]
    members = {
        "docProps/core.xml": f"<core><creator>{name.entities()}</creator><title>On {name.full}</title></core>",
        "word/a.png": b"\0" + name.full.encode(),
        "word/a.bin": name.full.encode("utf-16-le"),
    }
    return files.docx(body, parts, links, members)


def vtt(name, files):
    return name.lines(
        f"WEBVTT - with {name.full}\n\nNOTE {name.full} agreed\n\n{name.last}-1\n00:01.000 --> 00:02.000\n"
        f"<v {name.entities()}>I am {name.markup()}. Ask {name.first}</v>\n\n"
        f"00:02.000 --> 00:03.000\n<v {name.full}>{name.last}\nnow.</v>\n"
    )


def srt(name, files):
    cues = [f"{name.full}: I am <i>{name.first}</i>", f"{name.last}\nof Leeds.", f"{name.full} (laughs): Yes."]
    return name.lines("".join(f"{n}\n00:00:0{n},000 --> 00:00:0{n},900\n{x}\n\n" for n, x in enumerate(cues, 1)))


def page(name):
    picture = base64.b64encode(name.full.encode()).decode()
    script = name.full.encode("unicode_escape").decode().replace("\\x", "\\u00")
    return (
        f'<title>{name.entities()}</title><meta name="author" content="{name.entities()}"/><!-- {name.full} -->'
        f'<style>/* {name.full} */ p {{}}</style><script>who = "{script}"</script>'
        f'<p title="{name.full}">Ask {name.markup()} now. <a href="https://a.org/{quote(name.full)}">More</a></p>'
        f'<p hidden="">{name.markup()}</p><img alt="{name.entities()}" src="data:image/png;base64,{picture}"/>'
    )


def web_page(name, files):
    charset = name.random.choice(["utf-8", "windows-1252", "utf-16"])
    return f'<meta charset="{charset}">{page(name)}<img alt={name.last}>'.encode(charset)


def epub(name, files):
    pages = {f"{name.last}.xhtml": page(name), "two.xhtml": f'<p><a href="{quote(name.last)}.xhtml#a">Back</a></p>'}
    return files.epub(pages, [(f"{quote(name.last)}.xhtml", name.full)], name.full)


def eml(name, files):
    def part(kind, text, more=""):
        charset = name.random.choice(["utf-8", "windows-1252"])
        transfer, encode = name.random.choice(
            [("base64", base64.encodebytes), ("quoted-printable", quopri.encodestring), ("8bit", bytes)]
        )
        head = f"Content-Type: {kind}; charset={charset}\nContent-Transfer-Encoding: {transfer}\n{more}\n"
        return head.encode() + encode(text.encode(charset))

    def multipart(kind, *parts):
        head = f"Content-Type: multipart/{kind}; boundary={kind}\n\n".encode()
        return head + b"".join(f"\n--{kind}\n".encode() + x for x in parts) + f"\n--{kind}--\n".encode()

    named = f"Content-Disposition: attachment; filename*={encode_rfc2231(f'{name.full} notes', 'utf-8')}\n"
    person = formataddr((name.full, "a@example.org"))
    headers = f"From: {person}\nTo: b@example.org,\n {person}\nSubject: {Header(name.full, 'utf-8').encode()}\n"
    headers += f"Reply-To: c@example.org ({name.full})\nX-Owner: {name.full}\n"
    plain = part(
        "text/plain", f"{'So ' * name.random.randint(15, 25)}ask {name.full}.\n> {name.first}\n> {name.last}\n"
    )
    inner = b"Content-Type: message/rfc822\n\n" + headers.encode() + plain
    attached = part("text/plain", name.full, named), part("application/pdf", name.full, named), inner
    return headers.encode() + multipart(
        "mixed", multipart("alternative", plain, part("text/html", page(name))), *attached
    )


def markdown(name, files):
    return name.lines(
        f"---\nauthor: {name.full}\n---\n# {name.entities()}\n\n[A](https://a.org/{quote(name.full)})\n\n"
        f"    {name.full}\n\n| Who |\n|---|\n| {name.first[:2]}**{name.first[2:]}** {name.last} |\n"
    )


def pdf(name, files):
    opening = "It was a long time before we asked"
    return files.pdf(
        [(40, 300, f"{opening} {name.first[:2]}-")], [(40, 500, f"{name.first[2:]} {name.last} about it.")]
    )


def text(name, files):
    return name.lines(f"\ufeffAsk {name.first}\n{name.last} now.\n")


BUILDERS = {"html": web_page} | {x.__name__: x for x in (docx, vtt, srt, epub, eml, markdown, pdf, text)}


def raw_contents(data, kind, files):
    """A second opinion on `strings_in`, which knows no markup."""
    if kind == "eml":
        parts = [data, *(x.get_payload(decode=True) or b"" for x in email.message_from_bytes(data).walk())]
    else:
        parts = list(files.unzip(data).values()) if data.startswith(b"PK") else [data]
    texts = [part.decode(codec, "ignore") for part in parts for codec in ("utf-8", "cp1252", "utf-16-le")]
    return [version for x in texts for version in (x, html.unescape(re.sub("<[^<>]*>", "", x)))]


@pytest.mark.parametrize("kind", BUILDERS)
@settings(max_examples=20)
@given(words=NAMES, random=st.randoms(use_true_random=True), stand_in=st.sampled_from(["Person 1", 'Zoë "&" <B>']))
def test_no_replaced_name_is_left_in_any_part_or_encoding(files, kind, words, random, stand_in):
    name = Name(words, random)
    data, any_word = BUILDERS[kind](name, files), "|".join(words)
    written = files.edit(data, kind, rf"{name.first}\s+{name.last}|{any_word}", stand_in)
    assert not [found for found in strings_in(written.data, written.suffix) if re.search(any_word, found[1])]
    assert not [x for x in raw_contents(written.data, kind, files) if re.search(any_word, x)]
    again = files.read(written.data, "text" if kind == "pdf" else kind)
    assert stand_in.removesuffix(" <B>" if kind == "srt" else "") in again.text


@pytest.mark.parametrize("kind", BUILDERS)
@settings(max_examples=6)
@given(words=NAMES, random=st.randoms(use_true_random=True))
def test_no_name_on_the_roster_is_left_in_a_study(files, kind, words, random):
    name = Name(words, random)
    with tempfile.TemporaryDirectory() as folder:
        source, roster = Path(folder, name.full + KINDS[kind].suffixes[0]), Path(folder, "roster.csv")
        source.write_bytes(BUILDERS[kind](name, files))
        roster.write_text(f"stand-in,name\nNurse A,{name.full}\n", encoding="utf-8")
        report = polyco.pseudonymise_study(source, Path(folder, "copy"), roster=roster)
        assert not report.failures and report.written[source].stem == "Nurse A"
        contents = raw_contents(report.written[source].read_bytes(), kind, files)
    any_word = "|".join(re.findall(r"\w{3,}", name.full))
    assert any("Nurse A" in x for x in contents) and not [x for x in contents if re.search(any_word, x, re.IGNORECASE)]


@pytest.mark.parametrize("kind", [kind for kind in BUILDERS if kind != "pdf"])
@settings(max_examples=10)
@given(words=NAMES, random=st.randoms(use_true_random=True))
def test_a_file_with_nothing_to_change_stays_as_it_was(files, kind, words, random):
    data = BUILDERS[kind](Name(words, random), files)
    written = files.edit(data, kind, "nobody", "", everything=False)
    assert any(words[1] in text for _, text in strings_in(written.data, written.suffix))
    assert files.unzip(written.data) == files.unzip(data) if data.startswith(b"PK") else written.data == data
    cleaned = files.edit(data, kind, "nobody", "")
    assert files.read(cleaned.data, kind).text == files.read(data, kind).text


def test_the_words_of_a_format_are_taken_for_nobodys_name(files):
    style = '<w:style w:styleId="Strong"><w:name w:val="Strong"/><w:rFonts w:ascii="Georgia"/></w:style>'
    examples = {
        "docx": files.docx('<w:p><w:highlight w:val="black"/></w:p>', [("styles", style)]),
        "html": b'<style>li { max-width: 2em; font: "Georgia" }</style><p style="color: black">Hello.</p>',
        "eml": b"Date: Sun, 3 Jan 2021 10:00:00 +0000\n\nHello.\n",
    }
    for kind, data in examples.items():
        texts = [files.read(data, kind, everything=True).text, *(text for _, text in strings_in(data, f".{kind}"))]
        assert not re.search(r"(?i)\b(strong|georgia|black|li|max|jan)\b", " ".join(texts))
