import pytest

from spacy_pathcoref.corpora.markup import parse_markup
from spacy_pathcoref.training.examples import Parsed
from spacy_pathcoref.training.gender_swap import swapped


def swap(parser, line):
    labels = parse_markup(line)
    return swapped(Parsed(labels, parser(labels.text)))


def test_the_labels_move_with_the_pronouns(parser):
    line = (
        "[The nurse](1) lost [{}](1) keys. [{}](1) asked [the clerks](2) if [they](2) saw [{}](1)."
    )
    copy = swap(parser, line.format("her", "She", "her"))
    assert copy.labels == parse_markup(line.format("his", "He", "him"))
    assert copy.doc.text == copy.labels.text
    assert [t.dep_ for t in copy.doc] == [t.dep_ for t in parser(copy.doc.text)]
    assert swapped(copy).labels == parse_markup(line.format("her", "She", "her"))


@pytest.mark.parametrize(
    "line",
    [
        "[Mary](1) lost [her](1) keys.",
        "[The widow](1) lost [her](1) keys.",
        "The boy thanked [the nurse](1) because [she](1) was kind.",
        "[The nurse](1) said that [she](1) liked him.",
        "[The van](1) lost [its](1) wheel.",
    ],
)
def test_a_text_whose_genders_are_told_or_unknown_has_no_copy(parser, line):
    assert swap(parser, line) is None
