"""Text with its escapes read, so that "Jos%C3%A9" and "Jos&eacute;" are searched as "José"."""

import html
import re
from bisect import bisect_right
from urllib.parse import unquote

_ESCAPE = re.compile(r"%[C-Fc-f][\dA-Fa-f](?:%[89ABab][\dA-Fa-f]){1,3}|%[2-7][\dA-Fa-f]|&#?\w{2,8};|\\u[\dA-Fa-f]{4}")


class Unescaped:
    def __init__(self, source: str) -> None:
        # After each escape, the offset in `text` and in the source.
        self._offsets, self._in_source = [0], [0]
        has_escapes = "%" in source or "&" in source or "\\u" in source
        self.text = _ESCAPE.sub(self._read, source) if has_escapes else source

    def _read(self, escape: re.Match[str]) -> str:
        code = escape[0]
        read = chr(int(code[2:], 16)) if code[0] == "\\" else unquote(code) if code[0] == "%" else html.unescape(code)
        if len(read) != 1:
            return code
        self._offsets.append(self._offsets[-1] + escape.start() - self._in_source[-1] + 1)
        self._in_source.append(escape.end())
        return read

    def in_source(self, offset: int) -> int:
        return _moved(offset, self._offsets, self._in_source)

    def in_text(self, offset: int) -> int:
        return _moved(offset, self._in_source, self._offsets)


def _moved(offset: int, old: list[int], new: list[int]) -> int:
    index = bisect_right(old, offset) - 1
    return offset - old[index] + new[index]
