import pytest

from polyco.limits import MAX_SENTENCE_TOKENS


@pytest.mark.parametrize(
    "text, expected",
    [
        ("Mr. J. R. Smith left. He ran.", "Mr. J. R. Smith left . | He ran ."),
        ("He served Charles I. The king died.", "He served Charles I . | The king died ."),
        ("She moved to the U.S. The rest stayed.", "She moved to the U.S. | The rest stayed ."),
        ("Cole Jr. studied law.", "Cole Jr. studied law ."),
        ('"Go!" he said. "Now." She went.', '" Go ! " he said . | " Now . " | She went .'),
        ("Marsh’s son didn’t see O'Neil.", "Marsh 's son did n't see O'Neil ."),
        ("Jean-Paul (1901-1950) paid $3.50.", "Jean-Paul ( 1901 - 1950 ) paid $ 3.50 ."),
        ("Early life\n\nHe was\nborn.[3] he grew.", "Early life | He was born . | He grew ."),
    ],
)
def test_sentences(model, text, expected):
    assert " | ".join(" ".join(words) for words in model.tokenizer(text).sentences()) == expected


def test_a_terminals_colour_codes_are_no_part_of_a_name(model):
    text = "\x1b[1;32m\x1b[KIda Reed\x1b[m sang."
    tokens = model.tokenizer(text)
    assert [text[a:b] for a, b in zip(tokens.starts, tokens.ends)] == ["Ida", "Reed", "sang", "."]


def test_long_sentences_are_cut(model):
    sentences = model.tokenizer("word " * 1000).sentences()
    assert max(map(len, sentences)) == MAX_SENTENCE_TOKENS
    assert sum(map(len, sentences)) == 1000
