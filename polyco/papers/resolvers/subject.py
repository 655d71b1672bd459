"""The person whom an article is about."""

from polyco.papers.resolvers.discourse import Chain, Discourse
from polyco.papers.resolvers.naming import name_in
from polyco.text.surface_forms import name_in_title

_NAMES_CONSIDERED = 40


def find_subject(discourse: Discourse) -> Chain | None:
    """The name that opens the text and shares a word with its title, or else the one most like the title.

    Without a title, a text that opens as biographies do, "Ann Lee (born 1950)", is about that person.
    """
    text = discourse.text
    names = [ref for ref in discourse.refs if ref.kind == "name" and ref.type == "person"][:_NAMES_CONSIDERED]
    if not names:
        return None
    if not text.title.strip():
        return discourse.chain_of[names[0]] if names[0].start == 0 and text.words[names[0].end] == "(" else None
    title = set(name_in_title(text.title).words)
    shares = [len(title.intersection(name_in(text, x).words)) for x in names]
    if names[0].start < 2 and (shares[0] or text.words[names[0].end] == "("):
        return discourse.chain_of[names[0]]
    return discourse.chain_of[names[shares.index(max(shares))]] if 2 * max(shares) >= len(title) else None
