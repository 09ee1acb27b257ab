"""`Coref.chunks`, on real parses."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import DocBin
from spacy.vocab import Vocab

from spacy_pathcoref import PathcorefError, resolve_texts

SOURCES = {
    "text": "Marie Curie left War-\nsaw. She didn’t re-\nturn--she stayed in Paris.\r\n\r\n"
    'The students arrived. They were late. "She is kind," said Tom. He bought a red one. ',
    "markdown": "---\ntitle: She\n---\n# Life\n\n**Marie Curie** left [Warsaw](she.md). She's in "
    "Paris.\n\n```\nshe = 1\n```\n\n- `load()` reads a file. It is slow.\n- Her work won.\n",
    "html": "<h1>Life</h1><p title='she'>Marie Curie left Warsaw. <b>She</b> opened a caf&eacute;."
    "</p><pre>she = 1</pre><p>H&#101;r work won. She&rsquo;s famous.</p>",
}
EVERYTHING = {"minimal": False, "names": False, "min_confidence": 0, "quotes": True}


@pytest.fixture(scope="module")
def docs(nlp):
    return {name: next(resolve_texts(nlp, [text], format=name)) for name, text in SOURCES.items()}


def by_sentence(nlp, text, **options):
    doc = nlp(text)
    return doc._.coref.chunks(doc.sents, **options)


def test_a_chunk_names_each_referent_once_and_in_full(nlp):
    text = "Marie Curie left Warsaw. Curie taught in Paris. She loved her work."
    (chunk,) = nlp(text)._.coref.chunks([(48, 400)])
    assert (chunk.start_char, chunk.end_char, chunk.text) == (48, 67, "She loved her work.")
    assert chunk.resolved_text == "Marie Curie loved her work."
    assert [(edit.start_char, edit.end_char) for edit in chunk.replacements] == [(48, 51)]
    assert chunk.entities == ["Marie Curie"]


def test_a_quotation_stays_but_its_pronoun_counts_as_a_mention(nlp):
    text = 'Marie Curie smiled. "She is kind," said Tom Berg.'
    chunk = by_sentence(nlp, text)[-1]
    assert (chunk.replacements, chunk.entities) == ([], ["Marie Curie", "Tom Berg"])
    assert by_sentence(nlp, text, min_confidence=0)[-1] == chunk
    assert "Marie Curie is kind" in by_sentence(nlp, text, **EVERYTHING)[-1].resolved_text


def test_entities_are_names_that_are_mentioned_in_any_way(nlp):
    text = "Ann Lee and Tom Berg founded Acme Corp. They live in Oslo. A dog barked on Monday."
    assert [chunk.entities for chunk in by_sentence(nlp, text)] == [
        ["Ann Lee", "Tom Berg", "Acme Corp."],
        ["Ann Lee", "Tom Berg", "Oslo"],
        [],
    ]


@pytest.mark.parametrize("format", SOURCES)
def test_entities_have_no_markup(docs, format):
    (chunk,) = docs[format]._.coref.chunks([docs[format][:]])
    assert chunk.entities[:2] == ["Marie Curie", "Warsaw"]


def test_a_word_that_is_cut_stays(nlp):
    doc = nlp("Ann smiled. She saw the theatre.")
    cut = doc._.coref.chunks([(13, 19), (12, 14), (21, 23), (12, 15)])
    assert [chunk.resolved_text for chunk in cut] == ["he saw", "Sh", "he", "Ann"]


def test_a_stored_doc_gives_the_same_chunks(docs):
    doc = docs["markdown"]
    stored = DocBin(store_user_data=True, docs=[doc]).to_bytes()
    (copy,) = DocBin().from_bytes(stored).get_docs(Vocab())
    assert copy._.coref.chunks(copy.sents) == doc._.coref.chunks(doc.sents)


@pytest.mark.parametrize("passages", [(0, 4), [(5, 2)], [(-1, 2)], [(99, 100)], ["Ann"], 3])
def test_bad_passages(nlp, passages):
    with pytest.raises(PathcorefError, match="passage"):
        nlp("Ann smiled.")._.coref.chunks(passages)


@pytest.mark.parametrize("format", SOURCES)
@settings(max_examples=150)
@given(data=st.data())
def test_any_offsets_give_the_source_with_whole_edits(docs, format, data):
    source, coref = SOURCES[format], docs[format]._.coref
    start, end = sorted(data.draw(st.tuples(*[st.integers(0, len(source))] * 2)))
    options = data.draw(st.sampled_from([{}, EVERYTHING]))
    (chunk,) = coref.chunks([(start, end)], **options)
    assert (chunk.start_char, chunk.end_char, chunk.text) == (start, end, source[start:end])
    rebuilt, position = "", start
    for edit in chunk.replacements:
        assert position <= edit.start_char < edit.end_char <= end
        rebuilt, position = rebuilt + source[position : edit.start_char] + edit.text, edit.end_char
    assert chunk.resolved_text == rebuilt + source[position:end]
    (whole,) = coref.chunks([(0, len(source))], **EVERYTHING)
    assert whole.replacements and set(chunk.entities) <= set(whole.entities)
    if options:
        assert set(chunk.replacements) <= set(whole.replacements)


def test_a_thing_needs_more_confidence_than_a_person(nlp):
    doc = nlp("Edith repaired the radio. She sold it.")
    for pronoun in doc._.coref.pronouns:
        pronoun.token._.coref_data["pronoun"]["confidence"] = 0.92
    last = list(doc.sents)[-1:]
    assert doc._.coref.chunks(last)[0].resolved_text == "Edith sold it."
    assert doc._.coref.chunks(last, min_confidence=0.9)[0].resolved_text == "Edith sold the radio."
    assert doc._.coref.chunks(last, min_confidence=0.95)[0].resolved_text == "She sold it."
