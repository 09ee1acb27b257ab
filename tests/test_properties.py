"""What holds for any text. conftest.py seeds the examples."""

import json

import pytest
from hypothesis import Phase, example, given, settings
from hypothesis import strategies as st
from pipeline_helpers import COMPONENTS, MODELS, WAYS_OF_STORING, ours, records

from spacy_pathcoref import render

THIRD_PERSON = [
    *("he", "him", "his", "himself", "she", "her", "hers", "herself"),
    *("it", "its", "itself", "they", "them", "their", "theirs", "themselves"),
]
PRONOUNS = [*THIRD_PERSON, "i", "me", "my", "you", "your", "we", "us", "our"]
PIECES = [
    *PRONOUNS,
    *("He", "She", "It", "They", "I", "HER", "He's", "they’re", "'s", "'em"),
    *("Mary", "Peter Smith", "Mr. Smith", "Acme Inc.", "Ingrid and Paul", "the dog", "no sailors"),
    *("one", "One", "ones", "a red one", "the old ones", "one of", "no one", "a car"),
    *("said", "saw", "is", "gave", "and", "that", "with", "because"),
    *('"', "“", "”", "'", ".", ",", "?", "(", ")", "-", "\n", "\n\n", "\r\n", "\t", "\xa0", "😀"),
    *("Mary sold her car.", '"I saw you," she said.', "He bought a new one.", "They liked it."),
    *('\n\n"Come, Mary," said the man.', "Smith", "the company", "the latter", "a dog named Rex"),
]
spaced = st.tuples(st.sampled_from(PIECES), st.sampled_from([" ", " ", " ", ""])).map("".join)
shuffles = st.lists(spaced, min_size=4, max_size=40).map("".join)
mixtures = st.lists(spaced | st.text(max_size=5), max_size=20).map("".join)
TEXTS = {"unicode": st.text() | mixtures, "shuffles": shuffles}


@pytest.fixture(scope="module", params=MODELS)
def components(request, parser):
    return ours(parser, model=request.param)


def check_replacements(coref):
    doc = coref.doc
    for span in (None, doc[len(doc) // 2 :]):
        for options in ({}, {"minimal": True}, {"names": True}):
            place, last = (0, len(doc.text)) if span is None else (span.start_char, span.end_char)
            text = ""
            for edit in coref.replacements(span, **options):
                assert place <= edit.start_char <= edit.end_char <= last
                assert 0 <= edit.confidence <= 1
                text += doc.text[place : edit.start_char] + edit.text
                place = edit.end_char
            assert text + doc.text[place:last] == coref.resolved_text(span, **options)


def check_links(coref):
    by_token = {pronoun.token.i: pronoun for pronoun in coref.pronouns}
    for pronoun in coref.pronouns:
        seen, step = set(), pronoun
        while step is not None:
            assert step.token.i not in seen, "a cycle"
            seen.add(step.token.i)
            target = step.antecedent
            step = by_token.get(target.start) if target and len(target) == 1 else None
        for noun in filter(None, (pronoun.referent, *pronoun.members)):
            assert not (len(noun) == 1 and noun.start in by_token)
            assert noun.text not in THIRD_PERSON
            assert not (noun.text in PRONOUNS and noun[0].pos_ == "PRON")
        if pronoun.kind in ("pleonastic", "unresolved"):
            assert pronoun.antecedent is pronoun.referent is None
    for chain in coref.chains:
        starts = [mention.start for mention in chain.mentions]
        assert starts == sorted(starts)
        assert chain.main in chain.mentions
    check_entities(coref)
    for one in coref.ones:
        assert one.use == "anaphoric" or one.antecedent is None
        assert one.head is None or one.head in one.antecedent


def check_entities(coref):
    assert coref.entities[: len(coref.chains)] == coref.chains
    for number, entity in enumerate(coref.entities):
        assert entity.id == number and (entity in coref.chains or len(entity.mentions) == 1)
        assert len(entity.confidences) == len(entity.mentions)
        assert all(0 <= confidence <= 1 for confidence in entity.confidences)
        assert entity.name in entity.aliases if entity.aliases else entity.name is None
    for pronoun in coref.pronouns:
        assert pronoun.referent is None or coref.chain_of(pronoun.referent) == pronoun.chain
    for quote in coref.quotes:
        assert {quote.speaker, quote.addressee} <= {None, *coref.entities}
        assert quote.speaker is None or quote.speaker != quote.addressee
        assert 0 <= quote.confidence <= 1


def check_probabilities(coref):
    for record in (*coref.pronouns, *coref.ones):
        shares = [candidate.probability for candidate in record.candidates]
        assert shares == sorted(shares, reverse=True)
        assert all(0 <= share <= 1 for share in (record.confidence, *shares))


@pytest.mark.parametrize("kind", TEXTS)
def test_any_text_gives_sound_records(parser, components, kind):
    # One test for all the properties, so that each text is parsed once. Shrinking takes minutes.
    @settings(phases=[Phase.explicit, Phase.generate])
    @given(TEXTS[kind])
    @example("it")
    @example("one")
    @example('"\n\n" İ he\x00 ß one\u2028')
    def check(text):
        doc = components(parser(text))
        coref, found = doc._.coref, records(doc)
        json.dumps(found, allow_nan=False)
        assert "</html>" in render(doc)
        for record in (*coref.pronouns[-1:], *coref.ones[-1:]):
            for name in COMPONENTS:
                assert components.get_pipe(name).explain(record.token).startswith(record.explain())
        check_replacements(coref)
        check_links(coref)
        check_probabilities(coref)
        for way, store in WAYS_OF_STORING.items():
            assert records(store(doc)) == found, way

    check()
