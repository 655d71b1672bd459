"""Small files of each format, built as real programs build them."""

import io
import re
import zipfile

import pytest

from polyco.formats.documents.files import document_from, write_document
from polyco.formats.documents.kinds import KINDS
from polyco.views.edits import Edit

W = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
R = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
PACKAGE = "http://schemas.openxmlformats.org/package/2006"
SPACES = f'xmlns:w="{W}" xmlns:r="{R}" xmlns:mc="urn:mc" xmlns:a="urn:a" xmlns:o="urn:o"'


class Files:
    @staticmethod
    def zip(members):
        stream = io.BytesIO()
        with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in members.items():
                archive.writestr(name, content)
        return stream.getvalue()

    @staticmethod
    def unzip(data):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return {name: archive.read(name) for name in archive.namelist()}

    @staticmethod
    def runs(*texts):
        return "".join(f'<w:r><w:rPr><w:b/></w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>' for text in texts)

    def docx(self, body, parts=(), links=(), members=()):
        """`parts` are (root, content), and `links` (id, type, target)."""
        listed = "".join(
            f'<Relationship Id="{id}" Type="{R}/{kind}" Target="{target}"'
            + (' TargetMode="External"/>' if ":" in target else "/>")
            for id, kind, target in links
        )
        types = {"xml": "application/xml", "png": "image/png", "bin": "application/octet-stream"}
        defaults = "".join(f'<Default Extension="{x}" ContentType="{kind}"/>' for x, kind in types.items())
        stories = [("document", f"<w:body>{body}</w:body>"), *parts]
        return self.zip(
            {
                "[Content_Types].xml": f'<Types xmlns="{PACKAGE}/content-types">{defaults}</Types>',
                "word/_rels/document.xml.rels": f'<Relationships xmlns="{PACKAGE}/relationships">{listed}'
                "</Relationships>",
                **{f"word/{root}.xml": f"<w:{root} {SPACES}>{content}</w:{root}>" for root, content in stories},
                **dict(members),
            }
        )

    def epub(self, pages, contents=(), author="", members=()):
        """`pages` are bodies by file name, in the spine's order, and `contents` (link, title)."""
        items = "".join(f'<item id="p{n}" href="{x}" media-type="application/xhtml+xml"/>' for n, x in enumerate(pages))
        items += '<item id="ncx" href="toc.ncx" media-type="application/x-dtbncx+xml"/>'
        items += '<item id="cover" href="cover.jpg" media-type="image/jpeg"/>'
        spine = "".join(f'<itemref idref="p{n}"/>' for n in range(len(pages)))
        points = "".join(
            f'<navPoint><navLabel><text>{title}</text></navLabel><content src="{link}"/></navPoint>'
            for link, title in contents
        )
        return self.zip(
            {
                "mimetype": "application/epub+zip",
                "META-INF/container.xml": '<container><rootfile full-path="book/all.opf"/></container>',
                "book/all.opf": f"<package><creator>{author}</creator><manifest>{items}</manifest>"
                f"<spine>{spine}</spine></package>",
                "book/toc.ncx": f"<ncx>{points}</ncx>",
                "book/cover.jpg": b"\xff\xd8\xff\0\0" + author.encode(),
                **{f"book/{name}": f"<html><body>{pages[name]}</body></html>" for name in sorted(pages)},
                **dict(members),
            }
        )

    @staticmethod
    def pdf(*pages):
        """Each page is a list of (x, y, text), or (x, y, text, size)."""
        kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
        objects = [
            "<</Type/Catalog/Pages 2 0 R>>",
            f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}/MediaBox[0 0 400 600]>>",
            "<</Type/Font/Subtype/Type1/BaseFont/Courier/Encoding/WinAnsiEncoding>>",
        ]
        for page in pages:
            lines = "\n".join(f"BT /F {(*size, 10)[0]} Tf {x} {y} Td ({text}) Tj ET" for x, y, text, *size in page)
            objects.append(
                f"<</Type/Page/Parent 2 0 R/Resources<</Font<</F 3 0 R>>>>/Contents {len(objects) + 2} 0 R>>"
            )
            objects.append(f"<</Length {len(lines)}>>stream\n{lines}\nendstream")
        body, table = "%PDF-1.4\n", ""
        for number, content in enumerate(objects, 1):
            table += f"{len(body):010} 00000 n \n"
            body += f"{number} 0 obj\n{content}\nendobj\n"
        size = len(objects) + 1
        ending = f"trailer<</Size {size}/Root 1 0 R>>\nstartxref\n{len(body)}\n%%EOF\n"
        return f"{body}xref\n0 {size}\n0000000000 65535 f \n{table}{ending}".encode("cp1252")

    @staticmethod
    def read(data, kind, everything=False, encoding="utf-8"):
        data = data.encode() if isinstance(data, str) else data
        return document_from(data, f"a{KINDS[kind].suffixes[0]}", "a", kind, encoding, everything)

    def edit(self, data, kind, pattern, replacement, everything=True, **options):
        document = self.read(data, kind, everything)
        edits = [Edit(*found.span(), replacement) for found in re.finditer(pattern, document.text)]
        return write_document(document, edits, **options)

    @staticmethod
    def turns(document):
        """Each as its speaker, addressee and words."""
        spans = ((x.speaker, x.addressee or (0, 0), (x.start, x.end)) for x in document.layout.turns or ())
        return [tuple(document.text[start:end] for start, end in turn) for turn in spans]


@pytest.fixture(scope="session")
def files():
    return Files()
