"""spacy_timer.py IN OUT: spaCy's small pipeline as a command like `polyco tag`, from JSON Lines to its entities."""

import json
import sys

import spacy

# spaCy's default of 256 texts a batch slows it down on long texts, and so does a whole novel in one piece.
_BATCH_CHARACTERS = 30_000

if __name__ == "__main__":
    nlp = spacy.load("en_core_web_sm")
    with open(sys.argv[1], encoding="utf-8") as lines, open(sys.argv[2], "w", encoding="utf-8") as out:
        texts = [json.loads(line)["text"] for line in lines]
        pieces = [x[start : start + _BATCH_CHARACTERS] for x in texts for start in range(0, len(x), _BATCH_CHARACTERS)]
        for doc in nlp.pipe(pieces, batch_size=max(1, _BATCH_CHARACTERS * len(pieces) // sum(map(len, pieces)))):
            print(json.dumps([[span.start_char, span.end_char, span.label_] for span in doc.ents]), file=out)
