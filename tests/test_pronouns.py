"""The default pronoun model and its rules, on real parses."""

import pytest
from pipeline_helpers import build_pipeline


def record(doc, key):
    """`he#2` is the second "he"."""
    word, _, nth = key.partition("#")
    return [token for token in doc if token.text == word][int(nth or 1) - 1]._.coref


def referents(doc, keys):
    found = {key: record(doc, key) for key in keys}
    return {key: r.referent.text if r and r.referent else None for key, r in found.items()}


LINKS = [
    ("The baker opened at six. He sold out by nine.", {"He": "The baker"}),
    (
        "Helen lent Mark a ladder. He returned it to her.",
        {"He": "Mark", "it": "a ladder", "her": "Helen"},
    ),
    ("The pilot landed safely. She then phoned George.", {"She": "The pilot"}),
    ("Mr. Lindqvist greeted Mrs. Lindqvist. She was tired.", {"She": "Mrs. Lindqvist"}),
    ("Laura and Simon rent a flat. They like the view.", {"They": "Laura and Simon"}),
    ("Joan sold her violin. It was badly cracked.", {"It": "her violin"}),
    ("Every passenger must show their ticket.", {"their": "Every passenger"}),
    ("The committee met on Monday. They approved the budget.", {"They": "The committee"}),
    ("The guards allowed Julia to defend herself.", {"herself": "Julia"}),
    # The path overturns salience, or confirms it.
    ("Walter wants to be chairman. Kevin needs his approval.", {"his": "Walter"}),
    ("Walter wants to be chairman. Kevin shook his head.", {"his": "Kevin"}),
    ("Harold died last week. Brian attended his funeral.", {"his": "Harold"}),
    ("Joan broke the rules. Linda fired her.", {"her": "Joan"}),
    # Cataphora
    ("Before he left, Daniel locked the shed.", {"he": "Daniel"}),
    ("In its statement, the airline apologised to passengers.", {"its": "the airline"}),
    # Whole, clean phrases
    ("The mayor of Leeds resigned. He gave no reason.", {"He": "The mayor of Leeds"}),
    ("Anna Berg, a chemist, won the prize. She thanked the jury.", {"She": "Anna Berg"}),
    ("Anna Berg (born in Oslo) won the prize. She thanked the jury.", {"She": "Anna Berg"}),
    ("The woman who runs the shop waved. She looked happy.", {"She": "The woman"}),
    ("Hundreds of people came. They sang all night.", {"They": "Hundreds of people"}),
    ("He left early. His coat stayed on the hook.", {"He": None, "His": None}),
]
SPEECH = [
    ('"I need a break," said Oliver.', {"I": "Oliver"}),
    ("Grace sat down. “I am tired,” she said.", {"I": "Grace"}),
    ('Paul asked Emma, "Have you seen my keys?"', {"you": "Emma", "my": "Paul"}),
    ('"You are late, Henry," said Alice.', {"You": "Henry"}),
    ("'I shall go,' said Alice's father.", {"I": "Alice's father"}),
    ('Mary Shaw said: "The roof fell in.\n\n"I was lucky."', {"I": "Mary Shaw"}),
    ("Tom: Did you lock the door?\nSarah: Yes, I did.", {"you": "Sarah", "I": "Sarah"}),
    ("Note: I will be away, and you have the key.", {"I": None, "you": None}),
    ("I hope that you are well.", {"I": None, "you": None}),
]


@pytest.mark.parametrize(("text", "expected"), LINKS + SPEECH)
def test_referents(nlp, text, expected):
    assert referents(nlp(text), expected) == expected


@pytest.mark.parametrize(
    ("text", "word", "kind"),
    [
        ("We left the car because it was snowing.", "it", "pleonastic"),
        ("The vase broke. It was Peter who dropped the tray.", "It", "pleonastic"),
        ("The road is steep. It is wise to drive slowly.", "It", "pleonastic"),
        ("Before he left, Daniel locked the shed.", "he", "cataphoric"),
        ('"I need a break," said Oliver.', "I", "deictic"),
        ("She never came back.", "She", "unresolved"),
    ],
)
def test_kinds(nlp, text, word, kind):
    assert record(nlp(text), word).kind == kind


@pytest.mark.parametrize(
    "text",
    [
        "Laura and Simon rent a flat. They like the view.",
        "Laura phoned Simon. They agreed to meet.",
    ],
)
def test_members(nlp, text):
    assert [member.text for member in record(nlp(text), "They").members] == ["Laura", "Simon"]


def chains(doc):
    return {
        chain.main.text: [mention.text for mention in chain.mentions]
        for chain in doc._.coref.chains
    }


def test_a_chain_joins_short_forms_but_not_relatives(nlp):
    doc = nlp(
        "Ruth Okafor opened a clinic. Mrs. Okafor works late. Mr. Okafor cooks. Ruth eats at ten."
    )
    assert chains(doc) == {"Ruth Okafor": ["Ruth Okafor", "Mrs. Okafor", "Ruth"]}


def test_a_description_joins_the_one_name_that_it_fits(nlp):
    doc = nlp(
        "Norvik Motors Inc. lost money in 2019. The firm sold a plant. It now makes bicycles."
    )
    assert record(doc, "It").chain.main.text == "Norvik Motors Inc."


def test_a_description_that_fits_two_names_is_doubtful(nlp):
    doc = nlp("Microsoft sued Google in 2019. The company later settled.")
    assert doc._.coref.resolved_text(names=True, min_confidence=0.9) == doc.text


def test_an_entity_is_found_far_back(nlp):
    doc = nlp("Margaret went to the window. " + "Rain fell on the roofs. " * 25 + "She sighed.")
    assert record(doc, "She").candidates[0].span.text == "Margaret"


def test_the_paper_model_takes_the_largest_margin_within_two_sentences():
    nlp = build_pipeline(["pronoun_resolver"], model="paper")
    assert referents(nlp("Helen lent Mark a ladder. He thanked her."), ["He", "her"]) == {
        "He": "Mark",
        "her": "Helen",
    }
    assert record(nlp("The road is steep. It is wise to stop."), "It").kind == "anaphoric"
    far = nlp("Margaret sat down. Rain fell. Wind blew. She sighed.")
    assert "Margaret" not in [candidate.span.text for candidate in record(far, "She").candidates]
