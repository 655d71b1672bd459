"""Pronouns that refer to nothing: "it is likely that", "it rained", "see to it"."""

import re

from polyco.papers.analysis.text import Text
from polyco.papers.mentions.ref import Ref

_AUXILIARY = r"\w+ly|not|n't|also|still|now|may|might|would|will|could|can|must|should|has|had|have"
_BE = rf"(?:(?:{_AUXILIARY}) )*(?:is|was|'s|be|been|became|becomes|remains)"
_AFTER_IT = re.compile(
    rf"(?:{_BE} (?:\S+ ){{1,4}}?(?:that|whether|to|how|if|when|why)"
    r"|(?:\w+ )?(?:seems?|seemed|appears?|appeared|turn(?:s|ed) out|follows|happened) (?:\S+ )?(?:that|as|like)"
    rf"|(?:{_BE} )?(?:rain(?:s|ed|ing)|snow(?:s|ed|ing))|{_BE} (?:time|late|midnight|noon)"
    r"|(?:takes|took) (?:\S+ ){1,4}?to"
    r"|(?:\w+ )?(?:clear|possible|impossible|easy|easier|hard|difficult|necessary) (?:that|to|for)) "
)
# A referring "it" often stands before these, which the first pattern would take for "it is said that".
_REFERRING = re.compile(
    rf"{_BE} (?:\w+ly )?(?:used|sold|given|sent|moved|going|due|able|home|set|\w+ed (?!that|whether))"
)
_IDIOMS = re.compile(
    r"(?:see|saw|seen) to it |as it (?:were|happens) |(?:call|called) it a day |(?:take|took) it easy "
    r"|hit it off |so be it |(?:legend|rumou?r|tradition) has it |when it (?:comes|came) to |(?:made|make) it big "
)


def is_non_referring(text: Text, pronoun: Ref) -> bool:
    if text.lower[pronoun.head] != "it":
        return False
    first, last = text.bounds_at(pronoun.head)
    after = " ".join(text.lower[pronoun.end : min(pronoun.end + 9, last)]) + " "
    before = " ".join(text.lower[max(first, pronoun.start - 3) : pronoun.start]) + " "
    in_idiom = any(match.start() <= len(before) < match.end() for match in _IDIOMS.finditer(f"{before}it {after}"))
    return in_idiom or bool(_AFTER_IT.match(after) and not _REFERRING.match(after))
