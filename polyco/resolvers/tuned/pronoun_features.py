"""How each candidate person looks from a he or a she.

Nothing here checks gender beyond the "gender" feature. Training relies on that: it hides the gender of
Wikipedia examples whose answer gender gave away.
"""

from collections.abc import Sequence
from itertools import islice

from polyco.english import FEMALE, RELATIVES, UNKNOWN
from polyco.mentions.ref import Ref
from polyco.model.ranker import Row
from polyco.resolvers import factors, hobbs
from polyco.resolvers.cocktail import pronouns as cocktail
from polyco.resolvers.discourse import Chain, Discourse
from polyco.resolvers.syntax import Site, c_commands
from polyco.resolvers.wordnet import WordNet

_HOBBS_PROPOSALS = 30
_HOBBS_SENTENCES = 3
_SMALL = [0, 1, 2, 3, 4, 4, 5, 5, 5, 5, *[6] * 6, *[7] * 9, *[8] * 15, *[9] * 30]


def scale(count: int) -> int:
    """Exact for small numbers and coarser for large ones."""
    return _SMALL[count] if count < len(_SMALL) else 10


def pronoun_rows(wordnet: WordNet, discourse: Discourse, pronoun: Ref, chains: Sequence[Chain]) -> list[Row]:
    text, chain_of, sites = discourse.text, discourse.chain_of, discourse.sites
    lower, tags, entries, here = text.lower, text.tags, text.entries, sites[pronoun]
    at, sentence = pronoun.head, pronoun.sentence
    first = text.tokens.bounds[sentence]
    in_sentence = {
        chain: [ref for ref in discourse.by_sentence[sentence] if chain_of.get(ref) is chain] for chain in chains
    }
    hobbs_order, cocktail_rule, cocktail_chain = list(chains), "", chains[0]
    if len(chains) > 1:
        proposed = islice(hobbs.proposals(discourse, pronoun, _HOBBS_SENTENCES), _HOBBS_PROPOSALS)
        hobbs_order = [x for x in dict.fromkeys([*map(chain_of.__getitem__, proposed), *chains]) if x in in_sentence]
        choice = cocktail.choose(wordnet, discourse, pronoun, lambda ref: chain_of[ref] in in_sentence, 2)
        cocktail_rule, cocktail_chain = (choice[0], chain_of[choice[1]]) if choice else ("", chains[0])
    saliences = {chain: chain.salience_at(sentence) for chain in chains}
    by_salience = sorted(chains, key=saliences.__getitem__, reverse=True)
    last_subject = last_pronoun = None
    for ref in discourse.earlier(25):
        if chain_of[ref] in in_sentence:
            if last_subject is None and sites[ref].role == "subject":
                last_subject = chain_of[ref]
            if last_pronoun is None and ref.pronoun and ref.pronoun.form != "relative":
                last_pronoun = chain_of[ref]
                if last_subject:
                    break
    owned = cocktail.possessed_token(discourse, pronoun) if pronoun.possessor else None
    focus = here.verb if owned is None else owned
    form = (
        here.role if here.role in ("subject", "possessor") else "reflexive" if lower[at].endswith("self") else "object"
    )
    shared: dict[str, str | int] = {
        "pronoun": form,
        "pronoun role": here.role,
        "pronoun depth": min(here.depth, 7),
        "pronoun opens sentence": at == first,
        "pronoun opens paragraph": first in text.tokens.paragraph_starts,
        "pronoun clause": _clause_marker(discourse, here),
        "word before pronoun": lower[at - 1] if at > first else "",
        "tag before pronoun": tags[at - 1] if at > first else "",
        "word after pronoun": lower[at + 1],
        "pronoun's verb or noun": lower[focus],
        "class of pronoun's verb or noun": entries[focus].broad,
        "owns a relative": owned is not None and lower[owned] in RELATIVES,
        "candidates": min(len(chains), 5),
        "text has a subject": discourse.subject is not None,
        "sentence number": min(sentence, 4),
    }
    rows: list[Row] = []
    for recency, chain in enumerate(chains):
        mates = in_sentence[chain]
        ahead = next((ref for ref in mates if ref.head > at), None)
        last = chain.refs[-1] if chain.refs else mates[0]
        there = sites[last]
        distance = sentence - last.sentence
        is_near = distance == 0
        roles_here = [sites[ref].role for ref in mates if ref.head < at]
        previous = [ref for ref in chain.refs[-6:] if ref.sentence == sentence - 1]
        between = tags[last.end : at] if is_near else ()
        opens = last.start == text.tokens.bounds[last.sentence]
        rows.append(
            shared
            | {
                "gender": gender_fit(pronoun, chain),
                "article's subject": chain.is_subject,
                "Hobbs distance": min(hobbs_order.index(chain), 4),
                "COCKTAIL's choice": (cocktail_rule or "default") if chain is cocktail_chain else "",
                "binding": factors.binding(discourse, pronoun, last),
                "sentence recency": min(distance, 5) if chain.refs else -1,
                "grammatical role": there.role,
                "roles": f"{form} {there.role} {min(distance, 2)}",
                "depth of embedding": min(there.depth, 7),
                "common path": factors.common_path(discourse, pronoun, last),
                "salience": scale(int(saliences[chain] / 40)),
                "salience rank": min(by_salience.index(chain), 3),
                "mention count": scale(len(chain.refs)),
                "information status": factors.information_status(discourse, pronoun, last),
                "form": _form(discourse, last),
                "first form": _form(discourse, chain.refs[0] if chain.refs else last),
                "recency rank": min(recency, 4),
                "words between": scale(abs(at - last.end)),
                "pronouns so far": min(chain.pronouns, 3),
                "subject so far": min(chain.subjects, 4),
                "names in text": scale(len(chain.names)),
                "last subject": chain is last_subject,
                "last pronoun": "none" if last_pronoun is None else chain is last_pronoun,
                "role in this sentence": "subject" if "subject" in roles_here else roles_here[0] if roles_here else "",
                "role in last sentence": _best_role(discourse, previous),
                "role ahead": f"{sites[ahead].role} {min(ahead.head - at, 12) // 4}" if ahead else "",
                "first in its sentence": discourse.by_sentence[last.sentence][0] is last,
                "first in text": (chain.refs or mates)[0] is discourse.refs[0],
                "c-commands": is_near and c_commands(there, at),
                "c-commanded": ahead is not None and not pronoun.possessor and c_commands(here, ahead.head),
                "same clause": is_near and there.clause is here.clause,
                "clause": _clause_marker(discourse, there),
                "listed": there.top is not there.node,
                "commas between": min(between.count(","), 3),
                "conjunction between": "CC" in between,
                "short gap": " ".join(tag[:2] for tag in between) if is_near and len(between) < 4 else "long",
                "word before": "" if opens else lower[last.start - 1],
                "tag before": "" if opens else tags[last.start - 1],
                "word after": lower[last.end],
                "tag after": tags[last.end],
                "verb": lower[there.verb],
                "class of verb": entries[there.verb].broad,
                "same verb": there.verb != here.verb and there.verb >= 0 and lower[there.verb] == lower[here.verb],
                "quotes and brackets": 4 * text.inside[at] + text.inside[last.head],
                "surely a person": int(4 * max(last.likelihood, chain.names[0].likelihood if chain.names else 0)),
            }
        )
    return rows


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


def _best_role(discourse: Discourse, refs: list[Ref]) -> str:
    sites = [discourse.sites[ref] for ref in refs]
    depths = [site.depth for site in sites if site.role == "subject"]
    return ("main subject" if min(depths) <= 2 else "subject") if depths else sites[0].role if sites else ""


def _clause_marker(discourse: Discourse, site: Site) -> str:
    """What introduces the clause: "when", "that", "to", a participle, or nothing for a main clause."""
    clause, text = site.clause, discourse.text
    if clause is None or clause.parent is None:
        return "main" if clause else ""
    if clause.parent.label in ("SBAR", "PP") and clause.parent.start < clause.start:
        return text.lower[clause.parent.start]
    return text.tags[clause.start] if text.tags[clause.start] in ("TO", "VBG", "VBN") else f"in {clause.parent.label}"
