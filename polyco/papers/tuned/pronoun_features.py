"""How each candidate person looks from a he or a she.

Nothing here checks gender beyond the "gender" feature. Training relies on that: it hides the gender of
Wikipedia examples whose answer gender gave away.
"""

from collections.abc import Sequence

from polyco.model.ranker import Row
from polyco.papers.cocktail import pronouns as cocktail
from polyco.papers.mentions.ref import Ref
from polyco.papers.resolvers import factors, hobbs
from polyco.papers.resolvers.discourse import Chain, Discourse
from polyco.papers.resolvers.syntax import Site, c_commands
from polyco.papers.resolvers.wordnet import LazyWordNet
from polyco.text.english import FEMALE, RELATIVES, UNKNOWN

_SENTENCES_BACK = 2
_SMALL = [0, 1, 2, 3, 4, 4, 5, 5, 5, 5, *[6] * 6, *[7] * 9, *[8] * 15, *[9] * 30]


def scale(count: int) -> int:
    """Exact for small numbers and coarser for large ones."""
    return _SMALL[count] if count < len(_SMALL) else 10


def pronoun_rows(wordnet: LazyWordNet, discourse: Discourse, pronoun: Ref, chains: Sequence[Chain]) -> list[Row]:
    """The hottest code in the default system: one flat dictionary for each candidate, and few calls."""
    text, chain_of, sites = discourse.text, discourse.chain_of, discourse.sites
    lower, tags, bounds, here = text.lower, text.tags, text.tokens.bounds, sites[pronoun]
    at, sentence = pronoun.head, pronoun.sentence
    hobbs_order, cocktail_rule, cocktail_chain, last_subject = _other_opinions(wordnet, discourse, pronoun, chains)
    role_here: dict[Chain | None, str] = {}
    ahead: dict[Chain | None, Ref] = {}
    for ref in reversed(discourse.by_sentence[sentence]):
        if ref.head > at:
            ahead[chain_of.get(ref)] = ref
        elif ref.head < at and role_here.get(chain_of.get(ref)) != "subject":
            role_here[chain_of.get(ref)] = sites[ref].role
    saliences = [chain.salience_at(sentence) for chain in chains]
    highest = max(saliences)
    form = here.role
    if form not in ("subject", "possessor"):
        form = "reflexive" if lower[at].endswith("self") else "object"
    owned = cocktail.possessed_token(discourse, pronoun) if pronoun.possessor else None
    owns_a_relative = owned is not None and lower[owned] in RELATIVES
    word_before = lower[at - 1] if at > bounds[sentence] else ""
    clause = _clause_marker(discourse, here)
    rows: list[Row] = []
    for recency, chain in enumerate(chains):
        refs, later = chain.refs, ahead.get(chain)
        last = refs[-1] if refs else ahead[chain]
        there, distance = sites[last], sentence - last.sentence
        between = tags[last.end : at] if distance == 0 and refs else None
        opens = last.start == bounds[last.sentence]
        rows.append(
            {
                "pronoun": form,
                "pronoun depth": here.depth,
                "pronoun clause": clause,
                "word before pronoun": word_before,
                "word after pronoun": lower[at + 1],
                "owns a relative": owns_a_relative,
                "candidates": len(chains),
                "gender": gender_fit(pronoun, chain),
                "article's subject": chain is discourse.subject if discourse.subject else "none",
                "Hobbs distance": hobbs_order.index(chain),
                "COCKTAIL's choice": cocktail_rule if chain is cocktail_chain else "",
                "binding": chain not in role_here
                and not later
                and form != "reflexive"
                or factors.binding(discourse, pronoun, last, across_verbs=True),
                "sentence recency": scale(distance) if refs else -1,
                "grammatical role": there.role,
                "role parallelism": f"{form} {there.role} {distance > 0}",
                "depth of embedding": there.depth,
                "common path": -1 if distance else factors.common_path(discourse, pronoun, last),
                "salience": scale(int(saliences[recency]) // 40),
                "most salient": saliences[recency] == highest,
                "mention count": scale(len(refs)),
                "information status": last.kind == "common" and factors.information_status(discourse, pronoun, last),
                "form": _form(discourse, last),
                "first form": _form(discourse, refs[0] if refs else last),
                "recency rank": recency,
                "words between": scale(abs(at - last.end)),
                "subject so far": scale(chain.subjects),
                "names in text": scale(len(chain.names)),
                "last subject": chain is last_subject,
                "role in this sentence": role_here.get(chain, ""),
                "role ahead": f"{sites[later].role} {later.head - at < 8}" if later else "",
                "first in text": (refs[0] if refs else last) is discourse.refs[0],
                "c-commands": between is not None and c_commands(there, at),
                "clause": _clause_marker(discourse, there),
                "listed": there.top is not there.node,
                "gap": "" if between is None else _gap(between),
                "word before": "" if opens else lower[last.start - 1],
                "tag before": "" if opens else tags[last.start - 1],
                "tag after": tags[last.end],
                "class of verb": text.entries[there.verb].broad,
                "quotes and brackets": 4 * text.inside[at] + text.inside[last.head],
                "surely a person": int(4.9 * (chain.names[0] if chain.names and last.pronoun else last).likelihood),
            }
        )
    return rows


def _other_opinions(
    wordnet: LazyWordNet, discourse: Discourse, pronoun: Ref, chains: Sequence[Chain]
) -> tuple[list[Chain], str, Chain, Chain | None]:
    """The candidates in Hobbs's order, COCKTAIL's heuristic and choice, and the latest to be a subject."""
    if len(chains) == 1:
        return list(chains), "only one", chains[0], None
    chain_of, order = discourse.chain_of, []
    for ref in hobbs.proposals(discourse, pronoun, _SENTENCES_BACK):
        if chain_of[ref] in chains and chain_of[ref] not in order:
            order.append(chain_of[ref])
            if len(order) + 1 == len(chains):
                break
    order += [chain for chain in chains if chain not in order]
    choice = cocktail.choose(wordnet, discourse, pronoun, lambda ref: chain_of[ref] in chains, 1)
    subjects = (chain_of[ref] for ref in discourse.earlier(25) if discourse.sites[ref].role == "subject")
    last_subject = next((chain for chain in subjects if chain in chains), None)
    return order, choice[0] if choice else "none", chain_of[choice[1]] if choice else chains[0], last_subject


def _gap(tags: list[str]) -> str:
    if len(tags) < 4:
        return " ".join([tag[:2] for tag in tags]) + "."
    return f"long {tags.count(',') > 1} {',' in tags} {'CC' in tags}"


def gender_fit(pronoun: Ref, chain: Chain) -> str:
    """From "usual" to "rare": how often this first name has the pronoun's gender."""
    if chain.gender != UNKNOWN:
        return "shown"
    if not chain.lean:
        return "unknown"
    return ("usual", "likely", "even", "unlikely", "rare")[
        5 - chain.lean if pronoun.agreement == FEMALE else chain.lean - 1
    ]


def _form(discourse: Discourse, ref: Ref) -> str:
    if ref.kind == "name":
        described = "described " if ref.start < ref.name_start else ""
        return described + ("full name" if ref.head > ref.name_start else "first name" if ref.lean else "surname")
    if ref.pronoun:
        return "relative pronoun" if ref.pronoun.form == "relative" else "pronoun"
    text = discourse.text
    return (
        text.lower[ref.start]
        if text.tags[ref.start] == "DT"
        else "kin"
        if text.lower[ref.head] in RELATIVES
        else "noun"
    )


def _clause_marker(discourse: Discourse, site: Site) -> str:
    """What introduces the clause: "when", "that", "to", a participle, or nothing for a main clause."""
    clause, text = site.clause, discourse.text
    if clause is None or clause.parent is None:
        return "main" if clause else ""
    if clause.parent.label in ("SBAR", "PP") and clause.parent.start < clause.start:
        return text.lower[clause.parent.start]
    return text.tags[clause.start] if text.tags[clause.start] in ("TO", "VBG", "VBN") else f"in {clause.parent.label}"
