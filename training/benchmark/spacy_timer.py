"""Reads a JSON list of texts a line, and prints the CPU seconds that spaCy's small pipeline takes on each."""

import json
import sys
import time

import spacy

# spaCy's default of 256 texts a batch slows it down on whole articles.
_BATCH_CHARACTERS = 30_000

if __name__ == "__main__":
    nlp = spacy.load("en_core_web_sm")
    for texts in map(json.loads, sys.stdin):
        started = time.process_time()
        for _ in nlp.pipe(texts, batch_size=max(1, _BATCH_CHARACTERS * len(texts) // sum(map(len, texts)))):
            pass
        print(time.process_time() - started, flush=True)
