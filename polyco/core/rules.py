"""What users are told of each link: the name of its rule, and its confidence."""

import numpy as np

from polyco.core.confidence import Calibration, Chances, calibrated
from polyco.core.linker.clusters import Rule
from polyco.core.linker.linking import Links
from polyco.core.nodes import NodeClass, Nodes


def rules_of(nodes: Nodes, links: Links, chances: Chances, calibration: Calibration) -> tuple[list[str], list[float]]:
    """For each node. A speech's confidence, like that of its "I", is of the whole way to its speaker."""
    clusters, tag = links.clusters, np.append(links.voices.tag, -1)[nodes.speech]
    rule, parent, is_speech = clusters.rule, clusters.parent, nodes.is_speech
    is_described, is_ranked, is_root = nodes.node_class == NodeClass.DESCRIBED, rule == Rule.RANKER, rule == Rule.NONE
    # The first that holds is the rule.
    tests = {
        "label": rule == Rule.LABEL,
        "continued": is_speech & is_ranked & is_speech[parent],
        "speech-tag": is_speech & is_ranked,
        "same-paragraph": is_speech & (tag >= 0) & (clusters.of[tag] == clusters.of),
        "conversation": is_speech,
        "by its form": nodes.is_name & (is_root | (rule == Rule.FORM)),
        "ranker:names": nodes.is_ambiguous,
        "other-name": nodes.is_name,
        "first-mention": is_root & is_described,
        "no-antecedent": is_root,
        "speaker": rule == Rule.SPEAKER,
        "narrator": rule == Rule.NARRATOR,
        "addressee": (rule == Rule.ADDRESSEE) | nodes.is_address,
        "description": rule == Rule.DESCRIPTION,
        "later-name": (parent > np.arange(len(nodes))) & clusters.is_named[clusters.of],
        "ranker:descriptions": is_described,
        "ranker:pronouns": np.ones(len(nodes), bool),
    }
    rules = np.array(list(tests), object)[np.argmax(list(tests.values()), axis=0)].tolist()
    chance = np.where(tests["speaker"] | tests["narrator"], chances.path, chances.link)
    confidences = np.where(is_speech, chances.path.round(3), calibrated(calibration["link"], chance)).tolist()
    first_mention = np.full(len(clusters), len(nodes))
    np.minimum.at(first_mention, clusters.of[~is_speech], np.flatnonzero(~is_speech))
    is_first, characters = (first_mention[clusters.of] == np.arange(len(nodes))).tolist(), nodes.character.tolist()
    for node, (form, _, _) in nodes.named.items():
        if form.hint:
            rules[node], confidences[node] = "hint", 1.0
        elif rules[node] == "by its form":
            rules[node] = "first-mention" if is_first[node] else nodes.characters[characters[node]].forms[form]
            confidences[node] = calibration.get(rules[node], calibration["surface form"])[0]
    return rules, confidences
