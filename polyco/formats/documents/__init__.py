"""People's own documents: Word, subtitles, mail, HTML, EPUB, Markdown, PDF and plain text.

`files.read_document` gives a file's text, `files.write_document` puts edits of that text back into the file, and
`strings.strings_in` lists what a file holds, for a last check that does not rely on the reader.

A format is a line in `kinds.py` and a module whose `read` fills a `reading.Reading`.
"""
