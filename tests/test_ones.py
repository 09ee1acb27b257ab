"""The uses and antecedents of "one". Numbers point at the like examples in Ng et al. 2005."""

import pytest
from pipeline_helpers import build_pipeline

USES = [
    ("Maria bought one green scarf.", "numeric"),  # (2)
    ("Please turn to chapter one.", "numeric"),
    ("The bridge is one of the oldest structures in town.", "partitive"),  # (3)
    ("One must read widely to write well.", "generic"),  # (7)
    ("It is hard to lose a loved one.", "idiomatic"),  # (8)
    ("The twins trust one another.", "idiomatic"),
    ("They left the room one by one.", "idiomatic"),
    ("Blessed be every one who helps us.", "unclassifiable"),  # (9)
    ("No one answered the door.", "unclassifiable"),
]
ANAPHORS = [
    ("His liking for the French recipe over the Italian one puzzled us.", ["recipe"]),  # (1)
    ("I avoid cheap kettles, and this one leaks badly.", ["kettles"]),  # (4)
    ("The two nurses, one tall and one short, crossed the yard.", ["nurses", "nurses"]),  # (5)
    ("Do you want this chair? No, I want that one.", ["chair"]),  # (6)
    ("She has a big garden. Her neighbour, a teacher, hopes to plant one.", ["garden"]),  # (10)
    ("The decision taken by the judges was a difficult one.", ["decision"]),
    ("The atmosphere at the meeting was one of panic.", ["atmosphere"]),
    ("The small boxes were full, so we used the large ones.", ["boxes"]),
    ("We tried three keys. The first one bent, and the second one broke.", ["keys", "keys"]),
    ("The chef chose the French recipe over the Italian one.", ["recipe"]),
    ("Ann fixed the old lamp. She sold it to a dealer and bought a new one.", ["lamp"]),
    ("Nora told a story. It was a sad one.", ["story"]),
]


@pytest.mark.parametrize(("text", "use"), USES)
def test_uses_without_an_antecedent(nlp, text, use):
    ones = nlp(text)._.coref.ones
    assert {(one.use, one.antecedent, one.head) for one in ones} == {(use, None, None)}


@pytest.mark.parametrize(("text", "heads"), ANAPHORS)
def test_anaphors(nlp, text, heads):
    ones = nlp(text)._.coref.ones
    assert [(one.use, one.head and one.head.text) for one in ones] == [
        ("anaphoric", h) for h in heads
    ]
    assert all(one.candidates[0].span == one.antecedent for one in ones)


def test_a_one_anaphor_joins_no_chain(nlp):
    doc = nlp("Tom sold the red car. He washed it first, and then bought a blue one.")
    assert doc._.coref.ones[0].head.text == "car"
    assert doc._.coref.chain_of(doc._.coref.ones[0].token) is None


def test_the_paper_models():
    nlp = build_pipeline(["one_classifier", "one_anaphor_resolver"], model="paper")
    doc = nlp("One of us had one bag. I like the red coat, not the blue one.")
    assert [one.use for one in doc._.coref.ones] == ["partitive", "numeric", "anaphoric"]
    assert doc._.coref.ones[2].antecedent.text == "the red coat"
