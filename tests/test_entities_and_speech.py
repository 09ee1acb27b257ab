"""Names, speakers and chains on hand-built parses."""

import pytest
from hand_parses import parse

from spacy_pathcoref.chains.stage import find_chains
from spacy_pathcoref.pronouns.discourse import Discourse
from spacy_pathcoref.pronouns.links import Link
from spacy_pathcoref.syntax.tokens import Tokens
from spacy_pathcoref.tables.lookup import TableLookup, load_bundle


def read(*sentences):
    return Discourse(Tokens([parse("\n".join(sentences))]), TableLookup(load_bundle()))


def name(text, role="nsubj>left", label="PERSON"):
    *others, last = text.split()
    words = [f"{word}/NNP/compound>{last}" for word in others]
    return f"[{label} {' '.join(words)} {last}/NNP/{role} ]"


def left(text, label="PERSON"):
    return f"{name(text, label=label)} left=leave/VBD ."


def entities(discourse):
    found = {}
    for mention, entity in enumerate(discourse.entities.of_mention):
        found.setdefault(entity, []).append(discourse.mentions.text(mention))
    return list(found.values())


@pytest.mark.parametrize(
    "expected",
    [
        [["Ruth Okafor", "Okafor", "Ruth"]],
        [["Ruth Okafor", "Dr. Okafor"]],
        [["Mr. Hale"], ["Mrs. Hale"]],
        [["Miss Hale"], ["Mrs. Hale"]],
        [["Peter Hale"], ["Thomas Hale"]],
        [["Hale"], ["Margaret Hale"]],
    ],
    ids=str,
)
def test_people_are_joined_or_kept_apart(expected):
    assert entities(read(*(left(text) for entity in expected for text in entity))) == expected


def test_a_firm_has_initials_a_short_form_and_a_description():
    names = ["Norland Steel Works", "NSW", "Norland"]
    described = "The/DT/det>company company/NN/nsubj>grew grew=grow/VBD ."
    found = entities(read(*(left(text, "ORG") for text in names), described))
    assert found == [[*names, "The company"]]


def test_a_description_that_fits_two_firms_joins_neither():
    described = "The/DT/det>company company/NN/nsubj>grew grew=grow/VBD ."
    found = entities(read(left("Siemens", "ORG"), left("Nokia", "ORG"), described))
    assert found == [["Siemens"], ["Nokia"], ["The company"]]


def test_a_name_is_preferred_to_its_apposition():
    discourse = read(
        f"The/DT/det>baker baker/NN/nsubj>left , {name('Ruth', 'appos>baker')} , left=leave/VBD ."
    )
    assert entities(discourse) == [["The baker", "Ruth"]]
    assert list(map(discourse.mentions.text, discourse.entities.preferred)) == ["Ruth", "Ruth"]


def test_names_are_not_joined_across_the_docs_of_a_batch():
    docs = [parse(left("Ruth Okafor")), parse(left("Okafor"))]
    assert len(entities(Discourse(Tokens(docs), TableLookup(load_bundle())))) == 2


def parties(discourse):
    def describe(party):
        return (discourse.mentions.text(party.mention), party.rule) if party else None

    return [(describe(u.speaker), describe(u.addressee)) for u in discourse.speech.utterances]


def said(speaker):
    quotation = "“ I/PRP/nsubj>know know/VBP/ccomp>said , ”"
    return f"{quotation} said=say/VBD {name(speaker, 'nsubj>said')} . ¶"


BARE = "“ You/PRP/nsubj>promised promised=promise/VBD . ” ¶"


def test_two_people_take_turns():
    assert parties(read(said("Ruth"), said("Peter"), BARE)) == [
        (("Ruth", "speech_verb"), None),
        (("Peter", "speech_verb"), ("Ruth", "other_party")),
        (("Ruth", "alternation"), ("Peter", "other_party")),
    ]


def test_the_one_who_is_told_is_the_addressee():
    told = (
        f"{name('Ruth', 'nsubj>told')} told=tell/VBD {name('Peter', 'dobj>told')} , "
        "“ You/PRP/nsubj>won won=win/VBD/ccomp>told . ”"
    )
    assert parties(read(told)) == [(("Ruth", "speech_verb"), ("Peter", "told"))]


def test_the_actor_of_the_paragraph_speaks_to_the_name_called_out():
    called = f"“ You/PRP/nsubj>won won=win/VBD , {name('Peter', 'npadvmod>won')} . ”"
    assert parties(read(left("Ruth"), called)) == [(("Ruth", "actor"), ("Peter", "vocative"))]


def test_scare_quotes_have_no_speaker():
    scare = f"{name('Ruth', 'nsubj>said')} said=say/VBD “ maybe/RB/dobj>said ” ."
    assert parties(read(scare)) == [(None, None)]


def test_labels_open_turns_but_a_heading_does_not():
    def turn(label):
        return f"{label}/NNP/dep>agree : I/PRP/nsubj>agree agree/VBP . ↵"

    assert parties(read(turn("Ruth"), turn("Peter"), turn("Note"))) == [
        (("Ruth", "turn"), ("Peter", "other_party")),
        (("Peter", "turn"), ("Ruth", "other_party")),
    ]


def test_a_chain_has_its_pronouns_gender_and_ranks_the_fullest_name_first():
    discourse = read(
        left("Peter Hale"), left("Hale"), "She/PRP/nsubj>won won=win/VBD .", left("Ann")
    )
    link = Link(2, "anaphoric", 0.9, antecedent=1, referent=1, entity=0)
    (chain,) = find_chains(discourse.mentions, discourse.entities, [link])
    assert (chain.mentions, chain.gender, chain.label) == ([0, 1, 2], "fem", "PERSON")
    assert chain.ranks[0] > chain.ranks[1] > chain.ranks[2]
