"""What each format reads as, and what an edit does to it."""

import email
import email.policy

import pytest

from polyco.formats.documents.code import BLANK_PNG


def spans(document, found):
    return [document.text[start:end] for start, end in found]


def titles(document):
    return [(chapter.title, document.text[chapter.start :][:3]) for chapter in document.layout.chapters]


def test_word_reads_what_a_person_sees_and_then_the_rest(files):
    changed = '<w:del w:author="Raj Patel"><w:r><w:delText>Tom</w:delText></w:r></w:del>'
    changed += f"<w:ins>{files.runs('Ann')}</w:ins><w:r><w:tab/></w:r>{files.runs('sang.')}"
    stops = '<w:pPr><w:tabs><w:tab w:pos="1"/></w:tabs></w:pPr>'
    data = files.docx(
        f"<w:p>{stops}{changed}</w:p>", [(x, f"<w:p>{files.runs(x)}</w:p>") for x in ("hdr", "footnotes")]
    )
    assert files.read(data, "docx").text == "Ann\tsang.\n\nfootnotes\n\nhdr"
    whole = files.read(data, "docx", everything=True)
    assert whole.text[whole.layout.extra.visible :] == "\n\nTom\tsang.\n\nRaj Patel"
    assert spans(whole, whole.layout.extra.names) == ["Raj Patel"]


def test_a_replacement_takes_the_formatting_of_its_first_run(files):
    data = files.docx(f"<w:p>{files.runs('Ask Da')}<w:r><w:t>ra now</w:t></w:r></w:p>")
    part = files.unzip(files.edit(data, "docx", "Dara", "Jo").data)["word/document.xml"].decode()
    assert f'{files.runs("Ask Jo")}<w:r><w:t xml:space="preserve"> now</w:t></w:r>' in part


def test_a_text_box_is_read_once_and_rewritten_in_both_copies(files):
    inner = f"<w:p>{files.runs('He left.')}</w:p>"
    box = f"<mc:AlternateContent><mc:Choice>{inner}</mc:Choice><mc:Fallback>{inner}</mc:Fallback></mc:AlternateContent>"
    data = files.docx(f"<w:p>{files.runs('Tom ')}<w:r>{box}</w:r>{files.runs('sang.')}</w:p>")
    assert files.read(data, "docx").text == "Tom sang.\n\nHe left."
    written = files.edit(data, "docx", "He", "Tom", everything=False)
    assert files.unzip(written.data)["word/document.xml"].count(b"Tom left.") == 2


def test_words_headings_are_chapters_whatever_their_styles_are_called(files):
    paragraphs = [("Titel", "All"), ("Kop2", "One"), ("x", "Words."), ("Kop2", "Two")]
    body = "".join(f'<w:p><w:pPr><w:pStyle w:val="{x}"/></w:pPr>{files.runs(y)}</w:p>' for x, y in paragraphs)
    names = {"Titel": "heading 1", "Kop2": "heading 2"}
    styles = "".join(f'<w:style w:styleId="{x}"><w:name w:val="{y}"/></w:style>' for x, y in names.items())
    assert titles(files.read(files.docx(body, [("styles", styles)]), "docx")) == [("One", "One"), ("Two", "Two")]


def test_a_picture_leaves_a_blank_and_an_object_leaves_no_loose_link(files):
    links, members = [("p", "image", "a.png"), ("o", "ole", "a.bin")], {"word/a.png": b"1", "word/a.bin": b"2"}
    data = files.docx('<w:p><a:blip r:embed="p"/><o:OLEObject r:id="o"/></w:p>', [], links, members)
    written = files.edit(data, "docx", "nobody", "")
    parts = files.unzip(written.data)
    assert written.left_out == ("picture word/a.png", "embedded word/a.bin") and not parts.keys() & members
    assert parts["word/media/blank.png"] == BLANK_PNG and b"media/blank.png" in parts["word/_rels/document.xml.rels"]
    assert b"OLEObject" not in parts["word/document.xml"]
    kept = files.edit(data, "docx", "nobody", "", keep_unsearchable=True)
    assert files.unzip(kept.data) == files.unzip(data) and not kept.left_out


def cues(*texts, end="\n"):
    blocks = (f"{n}\n00:00:0{n}.000 --> 00:00:0{n}.900\n{text}\n\n" for n, text in enumerate(texts, 1))
    return f"WEBVTT\n\n{''.join(blocks)}".replace("\n", end)


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("label", ["<v {}>", "<v.loud {}>", "{}: ", "- {} (slowly): "])
def test_a_speakers_words_run_on_over_cues(files, label, end):
    ann, tom = label.format("Ann Lee"), label.format("Okafor, Tom")
    document = files.read(cues(f"{ann}I went\nto the", f"{ann}<i>market</i>.", f"{tom}Why?", end=end), "vtt")
    assert document.text == "Ann Lee: I went to the market.\n\nOkafor, Tom: Why?"
    assert files.turns(document) == [("Ann Lee", "", "I went to the market."), ("Okafor, Tom", "", "Why?")]


def test_words_are_given_to_nobody_who_is_not_known_to_say_them(files):
    labelled = files.read(cues("ANN: It is late.", "Remember: go.", "- Why?\n- So.", "1984"), "vtt")
    assert files.turns(labelled) == [("ANN", "", "It is late. Remember: go.")] and labelled.text.endswith("So. 1984")
    voiced = files.read(cues("<v Ann>Yes.", "No.", "<v Tom>So."), "vtt")
    assert files.turns(voiced) == [("Ann", "", "Yes."), ("Tom", "", "So.")]


def test_a_name_over_two_cues_leaves_both_whole(files):
    written = files.edit(cues("Ask Dara", "Quill\nnow."), "vtt", "Dara Quill", "Jo")
    assert written.data.decode() == cues("Ask Jo", "now.")


def test_rolling_captions_are_read_once_and_changed_each_time(files):
    data = cues("ask<00:00:01.500><c> Dara</c>", "ask Dara\nto come")
    assert files.read(data, "vtt").text == "ask Dara to come"
    assert files.edit(data, "vtt", "Dara", "Jo").data.decode() == data.replace("Dara", "Jo")


HEAD = 'From: Ann Lee <a@x.org>\nTo: "Okafor, Tom" <t@x.org>\nSubject: Rota\n'
SAID = "On Mon, Apr 2, 2012 at 6:26 PM, Raj Patel &lt;r@x.org&gt; wrote:"


@pytest.mark.parametrize(
    ("kind", "body"),
    [
        ("plain", "I agree.\n\nOn Mon, Apr 2, 2012 at 6:26 PM, Raj Patel <\nr@x.org> wrote:\n\n> I ask.\n"),
        ("plain", "I agree.\n\n> On 2 Apr 2012, at 18:26, Raj Patel <r@x.org> wrote:\n>\n> I ask.\n"),
        ("plain", "I agree.\nOn 04/02/2012 06:26 PM, Raj Patel wrote:\n> I ask.\n"),
        ("plain", "I agree.\n\n--- Original Message ---\nFrom: Raj Patel [mailto:r@x.org]\nTo: Ann Lee\n\nI ask.\n"),
        ("html", f"I agree.<br><br><div>{SAID}<br><blockquote>I ask.</blockquote></div>"),
        ("html", "<p>I agree.<hr><p><b>From:</b> Raj Patel<br><b>Sent:</b> Monday<br><b>To:</b> Ann Lee<p>I ask."),
    ],
)
def test_a_quoted_reply_has_its_own_writer(files, kind, body):
    document = files.read(f"{HEAD}Content-Type: text/{kind}\n\n{body}", "eml")
    assert files.turns(document) == [("Ann Lee", "Okafor, Tom", "I agree."), ("Raj Patel", "Ann Lee", "I ask.")]


def test_a_mail_to_several_has_no_addressee_and_a_bare_quotation_no_writer(files):
    data = "From: a@x.org\nTo: Lee, Ann <b@x.org>; c@x.org\n\n> I ask.\nAs Mum once wrote:\nno.\n"
    document = files.read(data, "eml")
    assert files.turns(document) == [("a@x.org", "", "As Mum once wrote:\nno.")]
    assert spans(document, document.layout.extra.names) == ["Lee, Ann"]


def test_the_html_of_a_mail_is_read_once_and_rewritten_with_its_text(files):
    message = email.message.EmailMessage()
    message.set_content("Tom sang. *He* left, and he slept.")
    message.add_alternative("<h1>News</h1><p>Tom sang. <b>He</b> left, and he slept.</p>", subtype="html")
    assert files.read(bytes(message), "eml").text == "Tom sang. *He* left, and he slept."
    written = files.edit(bytes(message), "eml", "He", "Zoë", everything=False)
    plain, page = email.message_from_bytes(written.data, policy=email.policy.default).iter_parts()
    assert "*Zoë* left, and he" in plain.get_content() and "<b>Zoë</b> left, and he" in page.get_content()


def test_a_changed_mail_is_valid_and_names_what_it_lost(files):
    message = email.message_from_string(f"{HEAD}Received: from ann.example\n\n", policy=email.policy.default)
    message.set_content("Hello.")
    message.add_attachment(b"\0", "image", "png", filename="me.png")
    written = files.edit(bytes(message), "eml", "Ann Lee|a@x.org|Rota", "Zoë, B")
    changed = email.message_from_bytes(written.data, policy=email.policy.default)
    (sender,) = changed["from"].addresses
    assert (sender.display_name, sender.addr_spec, changed["subject"]) == ("Zoë, B", "ZoeB@example.invalid", "Zoë, B")
    assert written.left_out == ("the headers of delivery", "attachment me.png") and "received" not in changed
    assert written.data.isascii() and [part.defects for part in changed.walk()] == [[], []]


def test_a_reply_still_points_to_its_message_when_their_ids_are_hidden(files):
    first, reply = (
        email.message_from_bytes(files.edit(f"{header}: <1.ann@lee.org>\n\nHello.", "eml", "nobody", "").data)
        for header in ("Message-ID", "In-Reply-To")
    )
    assert first["message-id"] == reply["in-reply-to"] and first["message-id"].endswith("@example.invalid>")


def test_a_page_reads_as_a_browser_shows_it(files):
    document = files.read(
        "<title>No</title><script>if (a<b) no</script><h2>One</h2><p a='>'>Tom O&rsquo;Ne&shy;ill<sup>1</sup>\n  ran "
        "<code>he.py</code> if 1 < 2.<br>So<p hidden>No<h2>Two</h2><ul><li>A<li>B <i> C</i></ul>",
        "html",
    )
    assert document.text == "One\n\nTom O’Neill[1] ran he.py if 1 < 2.\nSo\n\nTwo\n\nA\n\nB C"
    assert spans(document, document.layout.skipped) == ["he.py"]
    assert titles(document) == [("One", "One"), ("Two", "Two")]


def test_the_authors_of_a_page_are_stated_names(files):
    document = files.read('<meta name="DC.Creator" content="Ann Lee"><ins data-author="Raj Patel">', "html", True)
    assert spans(document, document.layout.extra.names) == ["Ann Lee", "Raj Patel"]


def test_a_page_keeps_its_markup_and_its_encoding(files):
    page = "<META CHARSET=iso-8859-1><P CLASS=x>“{}”\r\n<a href='#{}' title={}>"
    written = files.edit(page.format("Dara", "Dara", "Dara").encode("cp1252"), "html", "Dara", "Ła B")
    assert written.data.decode("cp1252") == page.format("&#321;a B", "%C5%81aB", "&#321;a&#32;B")


def test_a_book_follows_its_spine_and_its_contents(files):
    pages = {"z.xhtml": '<p>Ann sang.</p><div id="b"><p>Tom left.</p></div>', "a.xhtml": "<p>End.</p>"}
    document = files.read(files.epub(pages, [("z.xhtml", "I"), ("z.xhtml#b", "II"), ("a.xhtml", "III")]), "epub")
    assert document.text == "Ann sang.\n\nTom left.\n\nEnd."
    assert titles(document) == [("I", "Ann"), ("II", "Tom"), ("III", "End")]


def test_a_renamed_page_of_a_book_is_still_found(files):
    data = files.epub({"Dara.xhtml": "<p>Dara sang.</p>"}, [("Dara.xhtml#top", "Dara")])
    written = files.edit(data, "epub", "Dara", "Jo B")
    assert files.read(written.data, "epub").text == "Jo B sang." and written.left_out == ("picture book/cover.jpg",)
    assert written.data[30:58] == b"mimetypeapplication/epub+zip"
    assert b'src="JoB.xhtml#top"' in files.unzip(written.data)["book/toc.ncx"]


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_markdown_keeps_its_text_and_sets_code_and_cells_apart(files, end):
    text = "# A\n- Tom\n\n    sang.\n\n# B\n\n    he = 1\n\n| x | y |\n|---|---|\n| Raj | He ran |\n".replace("\n", end)
    document = files.read(text, "markdown")
    assert document.text == text and spans(document, document.layout.skipped) == ["    he = 1"]
    assert spans(document, document.layout.paragraphs)[-2:] == ["| Raj |", "He ran |"]
    assert titles(document) == [("A", "# A"), ("B", "# B")]


def column(x, y, *lines):
    return [(x + 12 * line.startswith(" "), y - 12 * n, line.strip()) for n, line in enumerate(lines)]


def test_a_pdf_is_joined_over_lines_hyphens_columns_and_pages(files):
    head = [(40, 570, "The Ward")]
    left = column(40, 400, "Ann Lee was a well-known", "nurse, and she was inter-", "viewed with Tom Okafor-")
    right = column(220, 400, "Patel, who was as well-", "known as she. He smiled.", " Then she went to see Dr")
    note = [(40, 120, "1 A small note.", 8)]
    pages = [*head, *left, *right, *note, (200, 30, "1")], [*head, *column(40, 500, "Quill at home."), (200, 30, "2")]
    assert files.read(files.pdf(*pages), "pdf").text.split("\n\n") == [
        "Ann Lee was a well-known nurse, and she was interviewed with Tom Okafor-Patel, who was as well-known as she. "
        "He smiled.",
        "Then she went to see Dr Quill at home.",
        "1 A small note.",
        "The Ward",
    ]


def test_the_cells_of_a_pdfs_table_stay_apart(files):
    rows = [(40, 400, "Tom Okafor"), (200, 400, "He ran"), (40, 388, "Raj Patel"), (200, 388, "He hid")]
    assert files.read(files.pdf(rows), "pdf").text == "Tom Okafor\tHe ran\n\nRaj Patel\tHe hid"
