"""Runs the CRFs over the sentences of many documents at once."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, chain, pairwise

import numpy as np

from polyco.document import Document
from polyco.errors import InputError
from polyco.limits import BATCH_TOKENS
from polyco.papers.analysis.names import Name, agree_within_text, find_names
from polyco.papers.analysis.tagger import TAG_NUMBERS, TAGS, mark_first_names, tag
from polyco.papers.analysis.text import PADDING, Text
from polyco.papers.analysis.trees import Node, read_tree
from polyco.papers.loaded_model import Model
from polyco.text.lexicon import Entry, entries_of
from polyco.text.tokens import tokens_of

_BLANK_ENTRY = Entry(*[0] * len(Entry._fields))
# The parser learned from the tagger's own tags, before first names were marked.
_PARSER_TAGS = TAG_NUMBERS | {"FNAME": TAG_NUMBERS["NNP"]}


def analyse(model: Model, documents: Sequence[Document]) -> list[Text]:
    """Tokens, tags and names."""
    tokenised = [tokens_of(document, model.tokenizer) for document in documents]
    tags: list[str] = []
    entries: list[Entry] = []
    inside: list[int] = []
    names: list[Name] = []
    for batch in _batches(chain.from_iterable(tokens.sentences() for tokens in tokenised)):
        words = model.lexicon.sequences(batch)
        numbers = mark_first_names(tag(model.tagger, words), words)
        names += find_names(model.names, words.adding(tag=numbers), first_token=len(tags))
        tags += map(TAGS.__getitem__, numbers.tolist())
        entries += map(entries_of(words.word_columns).__getitem__, words.columns["type"].tolist())
        inside += words.columns["inside"].tolist()
    texts = []
    name_starts = [name.start for name in names]
    extents = pairwise(accumulate((len(tokens.words) for tokens in tokenised), initial=0))
    for document, tokens, (first, last) in zip(documents, tokenised, extents):
        own = names[bisect_left(name_starts, first) : bisect_left(name_starts, last)]
        own = [Name(start - first, end - first, label, margin) for start, end, label, margin in own]
        padded = tokens.words + [""] * PADDING
        own_entries = entries[first:last] + [_BLANK_ENTRY] * PADDING
        sentence_of = list(chain.from_iterable([n] * (b - a) for n, (a, b) in enumerate(pairwise(tokens.bounds))))
        texts.append(
            Text(
                document.title,
                tokens,
                padded,
                list(map(str.lower, padded)),
                tags[first:last] + [""] * PADDING,
                own_entries,
                sentence_of + [-1] * PADDING,
                inside[first:last] + [0] * PADDING,
                agree_within_text(own, padded, own_entries),
            )
        )
    return texts


def with_trees(model: Model, texts: Sequence[Text], wanted: Sequence[Iterable[int]]) -> list[Text]:
    """Parse the wanted sentences of each text, unless they already have a tree."""
    places = [(n, i) for n, text in enumerate(texts) for i in sorted(set(wanted[n]).difference(text.trees))]
    spans = [(texts[n], texts[n].tokens.bounds[i], texts[n].tokens.bounds[i + 1]) for n, i in places]
    roots: list[Node] = []
    for batch in _batches(text.words[start:end] for text, start, end in spans):
        here = spans[len(roots) : len(roots) + len(batch)]
        tags = chain.from_iterable(text.tags[start:end] for text, start, end in here)
        words = model.lexicon.sequences(batch).adding(tag=np.fromiter(map(_PARSER_TAGS.__getitem__, tags), np.intp))
        roots += model.parser.parse(words, [start for _, start, _ in here])
    trees = [dict(text.trees) for text in texts]
    for (n, sentence), root in zip(places, roots):
        trees[n][sentence] = root
    return [replace(text, trees=own) for text, own in zip(texts, trees)]


def with_given_trees(text: Text, brackets: Sequence[str] | None) -> Text:
    """Use the input's trees and tags. A sentence that was cut for its length is parsed in pieces instead."""
    if brackets is None:
        raise InputError("--given-trees needs a CoNLL-2012 file whose parse column is filled")
    trees, tags, first = {}, list(text.tags), 0
    for number, source in enumerate(brackets, 1):
        try:
            root, given = read_tree(source, first)
        except InputError as error:
            raise InputError(f"sentence {number}: {error}") from error
        if given and first < len(text.tokens.words) and text.bounds_at(first) == (first, root.end):
            trees[text.sentence_of[first]] = root
            tags[first : root.end] = [x if x in TAG_NUMBERS else own for x, own in zip(given, tags[first : root.end])]
        first = root.end
    return replace(text, tags=tags, trees=trees)


def _batches(sentences: Iterable[list[str]]) -> Iterator[list[list[str]]]:
    batch: list[list[str]] = []
    size = 0
    for sentence in sentences:
        batch.append(sentence)
        size += len(sentence)
        if size >= BATCH_TOKENS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
