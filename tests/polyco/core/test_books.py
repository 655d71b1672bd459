"""Narrators, conversations and the cast of a story, through the bundled model."""

import polyco
from polyco.document import Document, Layout, Turn
from polyco.settings import Settings
from polyco.tagger import Tagger

QUAY = "The boats lay along the quay, and the gulls stood about on the wet stones in the grey light. " * 5


def owners(result, word):
    """The name that each use of the word has, in text order."""
    return [
        name for _, name in sorted((m.start, x.name) for x in result.entities for m in x.mentions if m.text == word)
    ]


def parties(result):
    names = {entity.id: entity.name for entity in result.entities}
    return [(names.get(quote.speaker), names.get(quote.addressee)) for quote in result.quotes]


def test_the_narrator_is_whom_the_others_call_by_name(resolver):
    result = resolver('I opened the shop.\n\n"You look ill, Maud," said Dr. Penn.\n\n"It is nothing," I said.')
    assert owners(result, "I") == ["Maud", "Maud"]
    assert parties(result) == [("Dr. Penn", "Maud"), ("Maud", "Dr. Penn")]


def test_someone_whom_the_narration_names_is_not_the_narrator(resolver):
    result = resolver('I found Maud in the shop. Maud was pale.\n\n"You look ill, Maud," said Dr. Penn.\n\nI went out.')
    assert "Maud" not in owners(result, "I")


def test_a_hint_names_the_narrator():
    result = polyco.resolve(
        "I sold the boat. The deed says Ida Brook.", hints=[{"name": "Ida Brook", "narrator": True}]
    )
    assert owners(result, "I") == ["Ida Brook"]


def test_each_diary_has_its_own_writer(resolver):
    text = f"Ida Brook's Diary\n\nI saw Tom Reed today. {QUAY}\n\nTom Reed's Journal\n\nI rowed out with Ida. {QUAY}"
    assert owners(resolver(text), "I") == ["Ida Brook", "Tom Reed"]


def test_a_letter_has_its_own_writer_and_reader(resolver):
    result = resolver("I found a note.\n\nDear Tom,\n\nI have sold your boat.\n\nIda Brook\n\nI burned it.")
    outer, inner, again = owners(result, "I")
    assert (inner, owners(result, "your")) == ("Ida Brook", ["Tom"]) and outer == again != inner


def test_an_inner_quotation_has_its_own_speaker(resolver):
    result = resolver("Ida laughed. \"Tom told me, 'I never swim,' and I believed him.\"")
    assert owners(result, "I") == ["Tom", "Ida"] and len(result.quotes) == 1


def test_untagged_turns_alternate_and_are_less_sure(resolver):
    turns = ['"Is the tide out?" asked Ida.', '"Not yet," said Tom.', '"When will it turn?"', '"At six."', '"Good."']
    result = resolver("\n\n".join(turns))
    assert parties(result)[1:] == [("Tom", "Ida"), ("Ida", "Tom")] * 2
    assert 0.5 < result.quotes[-1].confidence < result.quotes[0].confidence
    assert result.to_dict()["quotes"][2].keys() == {"start", "end", "speaker", "addressee", "confidence"}


def test_a_dash_gives_a_source(resolver):
    assert [x for x, _ in parties(resolver('Tom Reed liked a motto.\n\n"I only row at night." — Ida Brook'))] == [
        "Ida Brook"
    ]


def test_a_name_and_a_time_open_a_turn(resolver):
    result = resolver("Ida Brook  0:04\nWhere do you fish?\n\nTom Reed  1:02:09\nI keep to the bay.\n")
    assert owners(result, "you") == owners(result, "I") == ["Tom Reed"]


def test_turns_that_a_file_states_are_obeyed_and_skipped_text_has_no_mentions():
    text = "Ida Brook\nTom Reed\n\nI will call you.\n\nprint(Ann Lee)"
    layout = Layout(turns=(Turn(20, 36, speaker=(0, 9), addressee=(10, 18)),), skipped=((38, len(text)),))
    (result,) = Tagger(Settings()).run([Document("", text, layout=layout)])
    assert [[m.text for m in x.mentions] for x in result.entities] == [["Ida Brook", "I"], ["Tom Reed", "you"]]


def test_a_gutenberg_header_and_licence_add_nobody(resolver):
    mark = "*** {} OF THE PROJECT GUTENBERG EBOOK THE FERRY ***"
    pieces = ["Author: Ann Lee", mark.format("START"), "Ida Brook rowed.", mark.format("END"), "Michael Hart began it."]
    assert [entity.name for entity in resolver("\n\n".join(pieces)).entities] == ["Ida Brook"]


def test_a_usual_form_is_shown_before_a_rare_longer_one(resolver):
    text = 'Mr. Garrow came in. Mr. Garrow sat. "Evening, Mistah Garrow," said Ida. Mr. Garrow bowed.'
    assert resolver(text).entities[0].name == "Mr. Garrow"


def test_a_character_without_a_name_stands_in_the_cast(resolver):
    text = "Ida bowed to the Governess. The Governess frowned, and a porter coughed. Ida gave the Governess her slate."
    cast = resolver(text).cast(min_mentions=1).characters
    assert {(x.name, x.named) for x in cast} == {("Ida", True), ("the Governess", False)}


def test_a_passing_namesake_does_not_name_a_character(resolver):
    days = ["Clara swept the yard, and then she fed the hens."] * 12
    text = "\n\n".join([*days, "The play that year was about one Clara Montrose.", *days])
    assert resolver(text).entities[0].name == "Clara"
    assert resolver(f"Clara Montrose kept a farm.\n\n{text}").entities[0].name == "Clara Montrose"


def test_a_rare_woman_is_not_the_man_whose_surname_she_has(resolver):
    days = ["Garrow mended his nets, and he hailed Ida as she passed."] * 10
    result = resolver("\n\n".join([*days, "The stone was for Susan Garrow, who had died young.", *days]))
    assert set(owners(result, "Garrow")) == {"Garrow"} and owners(result, "Susan Garrow") == ["Susan Garrow"]


def test_a_habitual_description_does_not_follow_its_first_link(resolver):
    day = f"Ida Brook hailed the ferryman. {QUAY}\n\nTom Reed paid the ferryman, and went home. {QUAY}"
    result = resolver("\n\n".join(["Tom Reed came down to the water. The ferryman rowed across.", *[day] * 12]))
    assert owners(result, "the ferryman") == ["the ferryman"] * 24


def test_a_word_that_is_only_exclaimed_is_no_name(resolver):
    turns = ['"Gad, the tide is out," said Tom.', '"So it is," said Ida.'] * 9
    assert [entity.name for entity in resolver("\n\n".join(turns)).entities] == ["Tom", "Ida"]


def test_an_ordinary_word_that_is_a_habitual_name_stays_in_the_full_name(resolver):
    days = ["At dawn Patience swept the yard, and then she fed the hens."] * 12
    result = resolver("\n\n".join(["The farm was kept by Patience Garrow.", *days]))
    assert [entity.name for entity in result.entities] == ["Patience Garrow"]


def test_a_surname_in_capitals_is_shown_as_it_is_usually_written(resolver):
    text = "Ida BROOK kept a farm. Ida fed the hens. The cart came for Brook at noon."
    assert resolver(text).entities[0].name == "Ida Brook"
