"""The shipped accurate model on its real base, which is downloaded: `make test-accurate`."""

import pytest
from pipeline_helpers import build_pipeline
from test_conversation import FOLLOW_UPS, converse
from test_ones import ANAPHORS, USES
from test_pronouns import LINKS, SPEECH, record, referents

pytestmark = pytest.mark.real_encoder

# The syntax of each pair is the same, and only the meaning decides.
MEANING = [
    ("Victor apologised to Samuel because he had lost the tickets.", {"he": "Victor"}),
    ("Victor scolded Samuel because he had lost the tickets.", {"he": "Samuel"}),
    ("Nina paid Clara after she had mended the roof.", {"she": "Clara"}),
    ("The farmers sprayed the weeds because they were choking the wheat.", {"they": "the weeds"}),
    ("The farmers sprayed the weeds because they wanted a clean field.", {"they": "The farmers"}),
]
ROLES = [
    (
        "The Tenant reports the fault. He waits a week. The Landlord orders a repair. He pays the "
        "bill.",
        {"He": "The Tenant", "He#2": "The Landlord"},
    ),
    ("The man was given Zofran at noon. He is now asleep.", {"He": "The man"}),
]


@pytest.fixture(scope="module")
def accurate():
    return build_pipeline(model="accurate")


@pytest.mark.parametrize(("text", "expected"), LINKS + SPEECH + MEANING + ROLES)
def test_referents(accurate, text, expected):
    assert referents(accurate(text), expected) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Who sent the parcel? It was my aunt.",
        "The ferry left without us. It is wise to come early.",
        "The twins moved abroad without telling anyone, and it broke their mother's heart.",
    ],
)
def test_an_it_that_stands_for_no_noun(accurate, text):
    (pronoun,) = (p for p in accurate(text)._.coref.pronouns if p.token.lower_ == "it")
    assert pronoun.referent is None


def test_a_split_plural(accurate):
    they = record(accurate("Laura phoned Simon. They agreed to meet."), "They")
    assert [member.text for member in they.members] == ["Laura", "Simon"]


@pytest.mark.parametrize(("text", "use"), USES)
def test_uses_of_one(accurate, text, use):
    assert {one.use for one in accurate(text)._.coref.ones} == {use}


@pytest.mark.parametrize(("text", "heads"), ANAPHORS)
def test_one_anaphors(accurate, text, heads):
    assert [one.head and one.head.text for one in accurate(text)._.coref.ones] == heads


def test_an_answer_does_not_depend_on_the_batch(accurate):
    texts = [text for text, _ in MEANING + ANAPHORS[:3]]
    for text, doc in zip(texts, accurate.pipe(texts), strict=True):
        found = [[*each._.coref.pronouns, *each._.coref.ones] for each in (doc, accurate(text))]
        together, alone = ([record.confidence for record in each] for each in found)
        assert together == pytest.approx(alone, abs=1e-4)


@pytest.mark.parametrize(("turns", "expected"), FOLLOW_UPS)
def test_a_turn_stands_alone(accurate, turns, expected):
    assert converse(accurate, turns)[-1].resolved_text() == expected
