"""Exact-span PERS scores: wikigold is the test, and Re-DocRED the set that choices were made on."""

import gzip
import json
from collections.abc import Iterator
from itertools import chain

from polyco.papers.analysis.names import agree_within_text, find_names
from polyco.papers.analysis.tagger import mark_first_names, tag
from polyco.text.tokens import normalise
from training.papers.labelled import read_columns
from training.workspace import Workspace

Text = tuple[list[list[str]], set[tuple[int, int]]]


def measure(workspace: Workspace) -> str:
    lexicon, tagger, crf = workspace.lexicon(), workspace.crf("tagger"), workspace.crf("names")
    lines = ["| PERS, exact spans | Target P / F1 | Precision | Recall | F1 |", "|---|---|---|---|---|"]
    for name, target, texts in (("wikigold", "0.93 / 0.82", wikigold), ("Re-DocRED", "", redocred)):
        right = found_count = gold_count = 0
        for sentences, gold in texts(workspace):
            sentences = [list(map(normalise, sentence)) for sentence in sentences]
            words = lexicon.sequences(sentences)
            names = find_names(crf, words.adding(tag=mark_first_names(tag(tagger, words), words)))
            tokens = list(chain.from_iterable(sentences))
            names = agree_within_text(names, tokens, lexicon.entries(tokens))
            found = {(name.start, name.end) for name in names if name.label == "PERS"}
            right, found_count, gold_count = (
                right + len(found & gold),
                found_count + len(found),
                gold_count + len(gold),
            )
        scores = right / max(found_count, 1), right / gold_count, 2 * right / (found_count + gold_count)
        lines.append(f"| {name} | {target} | " + " | ".join(f"{score:.3f}" for score in scores) + " |")
    return "\n".join(lines)


def wikigold(workspace: Workspace) -> Iterator[Text]:
    sentences: list[list[str]] = []
    labels: list[str] = []
    for sentence in read_columns(workspace.corpus("wikigold/wikigold.conll.txt")):
        if sentence.words == ["-DOCSTART-"]:
            is_person = [False, *(label == "I-PER" for label in labels), False]
            edges = [i for i in range(len(labels) + 1) if is_person[i] != is_person[i + 1]]
            yield sentences, set(zip(edges[::2], edges[1::2]))
            sentences, labels = [], []
        elif sentence.words:
            sentences.append(sentence.words)
            labels += sentence.labels


def redocred(workspace: Workspace) -> Iterator[Text]:
    """Its tokens split at hyphens, which ours and wikigold's do not, so they are joined again."""
    for text in json.loads(gzip.decompress(workspace.corpus("redocred/dev_revised.json.gz").read_bytes())):
        positions: list[list[int]] = []
        sentences, count = [], 0
        for given in text["sents"]:
            words: list[str] = []
            positions.append([])
            for i, word in enumerate(given):
                hyphen = i if word == "-" else i - 1
                if 0 < hyphen < len(given) - 1 and given[hyphen] == "-" and given[hyphen - 1].isalpha():
                    words[-1] += word
                else:
                    words.append(word)
                positions[-1].append(count + len(words) - 1)
            sentences.append(words)
            count += len(words)
        people = [
            (positions[x["sent_id"]], x["pos"][0], x["pos"][1])
            for names in text["vertexSet"]
            for x in names
            if x["type"] == "PER"
        ]
        yield sentences, {(row[start], row[end - 1] + 1) for row, start, end in people}
