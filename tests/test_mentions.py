"""Which phrases are mentions, and where they start and end, on parses written by hand."""

import pytest
from hand_parses import parse

from spacy_pathcoref.syntax.mentions import (
    COMMON,
    COORDINATION,
    NAME,
    PRONOUN,
    QUANTIFIER,
    Mentions,
)
from spacy_pathcoref.syntax.tokens import Tokens


def find(*notations):
    return Mentions(Tokens([parse(notation) for notation in notations]))


def texts(mentions, chosen=slice(None)):
    return [mentions.text(mention) for mention in mentions.index[chosen]]


def kinds(notation):
    mentions = find(notation)
    return dict(zip(texts(mentions), mentions.kind.tolist(), strict=True))


def test_each_kind():
    assert kinds("""
        [PERSON Ada/NNP/nsubj>gave ] gave/VBD them/PRP/dative>gave a/DT/det>map map/NN/dobj>gave .
        Both/DT/nsubj>ate ate/VBD bread/NN/dobj>ate and/CC/cc>bread jam/NN/conj>bread .
    """) == {
        "Ada": NAME,
        "them": PRONOUN,
        "a map": COMMON,
        "Both": QUANTIFIER,
        "bread and jam": COORDINATION,
        "bread": COMMON,
        "jam": COMMON,
    }


PHRASES = {
    "premodifiers are inside, and no mentions": (
        "The/DT/det>door very/RB/advmod>old old/JJ/amod>door barn/NN/compound>door "
        "door/NN/nsubj>fell fell/VBD",
        ["The very old barn door"],
    ),
    "a possessor is inside, and a mention": (
        "Her/PRP$/poss>aunt aunt/NN/poss>dog 's/POS/case>aunt dog/NN/nsubj>ran ran/VBD",
        ["Her", "Her aunt", "Her aunt's dog"],
    ),
    "of-phrases are inside": (
        "the/DT/det>end end/NN of/IN/prep>end a/DT/det>leg leg/NN/pobj>of#1 "
        "of/IN/prep>leg lamb/NN/pobj>of#2",
        ["the end of a leg of lamb", "a leg of lamb", "lamb"],
    ),
    "other prepositions are outside": (
        "the/DT/det>cat cat/NN on/IN/prep>cat a/DT/det>mat mat/NN/pobj>on",
        ["the cat", "a mat"],
    ),
    "a relative clause is outside": (
        "the/DT/det>man man/NN who/WP/nsubj>sang sang/VBD/relcl>man",
        ["the man"],
    ),
    "an apposition is outside": (
        "[PERSON Ada/NNP ] , a/DT/det>nurse nurse/NN/appos>Ada",
        ["Ada", "a nurse"],
    ),
    "a name is one mention": (
        "Dr./NNP/compound>King [PERSON Ada/NNP/compound>King King/NNP/nsubj>left ] left/VBD",
        ["Dr. Ada King"],
    ),
    "a name runs on past its head": (
        "[ORG Friends/NNPS/nsubj>won for/IN/prep>Friends Life/NNP/pobj>for ] won/VBD",
        ["Friends for Life"],
    ),
    "a name leaves out its 's": (
        "[PERSON Ada/NNP/poss>hat 's/POS/case>Ada ] hat/NN",
        ["Ada", "Ada's hat"],
    ),
    "a name that modifies a noun is a mention": (
        "the/DT/det>plan [PERSON Okafor/NNP/compound>plan ] plan/NN",
        ["Okafor", "the Okafor plan"],
    ),
    "unless a hyphen follows it": (
        "a/DT/det>firm [GPE Leeds/NNP/nmod>firm ] +-/HYPH/punct>based +based/VBN/amod>firm firm/NN",
        ["a Leeds-based firm"],
    ),
    "a hyphenated word is one mention": (
        "a/DT/det>poet singer/NN/dobj>met +-/HYPH/dobj>met +poet/NN/dobj>met met/VBD",
        ["a singer-poet"],
    ),
    "a number after the noun is inside": (
        "room/NN/nsubj>flooded 12/CD/nummod>room flooded/VBD",
        ["room 12"],
    ),
    "a pronoun stands alone": (
        "Poor/JJ/amod>him him/PRP",
        ["him"],
    ),
    "one is a mention as a head, not as a number": (
        "One/CD/nummod>boy boy/NN/nsubj>took took/VBD a/DT/det>one red/JJ/amod>one "
        "one/CD/dobj>took",
        ["One boy", "a red one"],
    ),
    "demonstratives, years and symbols are none": (
        "That/DT/nsubj>rose rose/VBD %/NN/dobj>rose in/IN/prep>rose [DATE 1990/CD/pobj>in ]",
        [],
    ),
    "a heading that the parser glued on is outside": (
        "Results/NNS/compound>team ¶ The/DT/det>team team/NN/nsubj>won won/VBD",
        ["The team"],
    ),
    "a wrapped line is inside": (
        "The/DT/det>team ↵ team/NN/nsubj>won won/VBD",
        ["The\nteam"],
    ),
    "what precedes a colon is outside": (
        "a/DT/det>paint warning/NN/nmod>paint : wet/JJ/amod>paint paint/NN",
        ["wet paint"],
    ),
    "an opening quotation mark is outside": (
        "“/``/punct>Big Big/JJ/amod>dogs dogs/NNS/nsubj>bark bark/VBP ”",
        ["Big dogs"],
    ),
    "or makes no coordination": (
        "tea/NN or/CC/cc>tea milk/NN/conj>tea",
        ["tea", "milk"],
    ),
}


@pytest.mark.parametrize("case", PHRASES)
def test_phrases(case):
    notation, expected = PHRASES[case]
    assert texts(find(notation)) == expected


def test_a_coordination_comes_before_its_members_and_lists_them():
    mentions = find(
        "[PERSON Ada/NNP/nsubj>left ] , [PERSON Ben/NNP/conj>Ada ] and/CC/cc>Ben "
        "their/PRP$/poss>dog dog/NN/conj>Ben left/VBD"
    )
    assert texts(mentions) == ["Ada, Ben and their dog", "Ada", "Ben", "their", "their dog"]
    assert texts(mentions, mentions.members(0)) == ["Ada", "Ben", "their dog"]
    assert texts(mentions, [mentions.widest_at[0], mentions.at[0]]) == texts(mentions)[:2]


def test_plurals():
    mentions = find("""
        They/PRP/nsubj>fed fed/VBD cats/NNS/dative>fed rice/NN/dobj>fed and/CC/cc>rice \
            fish/NN/conj>rice .
        Two/CD/nsubj>bit bit/VBD one/CD/dobj>bit .
        Many/JJ/nsubj>saw saw/VBD it/PRP/dobj>saw .
    """)
    assert texts(mentions, mentions.plural) == ["They", "cats", "rice and fish", "Two", "Many"]


def test_words_that_only_look_like_pronouns():
    assert kinds("""
        [GPE US/NNP/nsubj>bought ] bought/VBD a/DT/det>mine mine/NN/dobj>bought .
        It/NNP/nsubj>needs needs/VBZ IT/NNP/dobj>needs .
    """) == {"US": NAME, "a mine": COMMON, "It": PRONOUN, "IT": NAME}


def test_a_capital_makes_a_name_of_a_mistagged_word_except_at_the_start():
    assert kinds("""
        Rain/NN/nsubj>soaked soaked/VBD Pip/NN/dobj>soaked .
        [PERSON Hope/NN/nsubj>left ] left/VBD .
    """) == {"Rain": COMMON, "Pip": NAME, "Hope": NAME}


def test_the_gender_table_is_asked_for_the_whole_name_or_the_head_word():
    mentions = find(
        "Young/JJ/amod>King Mrs./NNP/compound>King [PERSON King/NNP/nsubj>met ] met/VBD "
        "a/DT/det>mayor new/JJ/amod>mayor mayor/NN/dobj>met in/IN/prep>met "
        "[GPE the/DT/det>States United/NNP/compound>States States/NNP/pobj>in ]"
    )
    assert texts(mentions) == ["Young Mrs. King", "a new mayor", "the United States"]
    assert mentions.key_phrases(mentions.index) == ["Mrs. King", "mayor", "United States"]


def test_determiners():
    mentions = find(
        "The/DT/det>cook cook/NN/nsubj>gave gave/VBD his/PRP$/poss>son son/NN/dative>gave "
        "soup/NN/dobj>gave"
    )
    found = [mentions.tokens.words[token] for token in mentions.determiner]
    assert dict(zip(texts(mentions), found, strict=True)) == {
        "The cook": "the",
        "his": "",
        "his son": "his",
        "soup": "",
    }


def test_a_turn_label_opens_a_line_after_a_sentence_has_ended():
    mentions = find("""
        Ada/NNP/compound>King King/NNP/dep>Hello : Hello/UH . ↵
        Guest/JJ/amod>Hi : Hi/UH ? ↵
        Then/RB/advmod>ask ask/VB ↵ Ben/NNP/dobj>ask : go/VB/conj>ask .
    """)
    words = mentions.tokens.words
    labels = [words[turn.speaker.start : turn.speaker.stop] for turn in mentions.turns]
    assert labels == [["ada", "king"], ["guest"]]
    assert texts(mentions) == ["Ada King", "Guest", "Ben"]


def test_the_docs_of_a_batch_stay_apart():
    mentions = find(
        "Ask/VB [PERSON Ada/NNP/dobj>Ask ]",
        "[PERSON King/NNP/nsubj>left ] left/VBD .\n He/PRP/nsubj>ran ran/VBD",
    )
    assert texts(mentions) == ["Ada", "King", "He"]
    assert (mentions.doc.tolist(), mentions.sentence.tolist()) == ([0, 1, 1], [0, 1, 2])
