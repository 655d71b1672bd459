"""What to call an entity."""

from polyco.papers.analysis.text import Text
from polyco.papers.mentions.ref import Ref
from polyco.papers.resolvers.discourse import Chain
from polyco.text.english import is_title
from polyco.text.surface_forms import PersonName, parse_name


def name_in(text: Text, ref: Ref) -> PersonName:
    return parse_name(" ".join(text.words[ref.name_start : ref.head + 1]))


def display_name(text: Text, chain: Chain) -> str:
    """The longest name, or else the first description, or else the first pronoun."""
    if chain.name:
        return chain.name
    if chain.members:
        *others, last = (display_name(text, member) for member in chain.members)
        return f"{', '.join(others)} and {last}"
    if chain.names:
        ref = max(chain.names, key=lambda ref: (not ref.latent, ref.head - _name_start(text, ref)))
        return _spelled(text, _name_start(text, ref), _name_end(text, ref))
    ref = next((ref for ref in chain.refs if ref.kind == "common"), chain.refs[0])
    return _spelled(text, ref.start, ref.core_end)


def _name_start(text: Text, ref: Ref) -> int:
    """A lone surname keeps its title, which is all that tells Mr Osei from Mrs Osei."""
    is_titled = ref.start < ref.name_start == ref.head and text.words[ref.head - 1].istitle()
    return ref.name_start - (is_titled and is_title(text.lower[ref.head - 1]))


def _name_end(text: Text, ref: Ref) -> int:
    """So does a lone first name its place: Catherine of Valois."""
    return ref.core_end if ref.name_start == ref.head and text.lower[ref.head + 1] == "of" else ref.head + 1


def _spelled(text: Text, start: int, end: int) -> str:
    starts, ends = text.tokens.starts, text.tokens.ends
    return "".join(" " * (start < i and ends[i - 1] < starts[i]) + text.words[i] for i in range(start, end))
