import textwrap

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.language import Language

from spacy_pathcoref import PathcorefError, resolve_long_text, resolve_texts
from spacy_pathcoref.components import long_texts

STORY = (
    'Edith Marsh repaired the old radio in New York. "It doesn\'t work," she said.\n\n'
    "She sold it to her brother and bought a new one. He thanked her for it.\n\n"
    "The sailors came home late. They were tired, and they slept until noon.\n"
)


def wrapped(text, width):
    return "\n\n".join(textwrap.fill(part, width) for part in text.split("\n\n"))


SAVED_FORMS = {
    "crlf": STORY.replace("\n", "\r\n"),
    "cr": STORY.replace("\n", "\r"),
    "curly": STORY.replace('"It', "“It").replace('"', "”").replace("'", "’"),
    "wrapped": wrapped(STORY, 42),
    "narrow": wrapped(STORY, 9).replace("\n", " \r\n  "),
    "spaced": "\n\t " + STORY.replace(". ", ".  ").replace("old ", "old\xa0"),
}


def words(doc):
    return [token for token in doc if not token.is_space]


def analysis(doc):
    """Everything that should not depend on the layout, with words numbered."""
    number = {token.i: n for n, token in enumerate(words(doc))}

    def bounds(span):
        return span and [number[token.i] for token in words(span)]

    return {
        "tokens": [
            (t.tag_, t.pos_, str(t.morph), t.lemma_, t.norm_, t.dep_, number.get(t.head.i))
            for t in words(doc)
        ],
        "sentences": [bounds(sentence) for sentence in doc.sents],
        "entities": [(entity.label_, bounds(entity)) for entity in doc.ents],
        "pronouns": [(bounds(p.referent), round(p.confidence, 3)) for p in doc._.coref.pronouns],
        "ones": [(one.use, bounds(one.antecedent)) for one in doc._.coref.ones],
    }


@pytest.fixture(scope="module")
def clean(nlp):
    return analysis(nlp(STORY.strip()))


@pytest.mark.parametrize("form", SAVED_FORMS)
def test_a_saved_form_gives_the_clean_answers_and_keeps_its_characters(nlp, clean, form):
    doc = resolve_long_text(nlp, SAVED_FORMS[form])
    assert doc.text == SAVED_FORMS[form]
    assert analysis(doc) == clean
    assert doc.tensor.size == 0


@pytest.mark.parametrize("n_process", [1, 2])
def test_chains_cross_pieces(nlp, monkeypatch, n_process):
    monkeypatch.setattr(nlp, "max_length", 40)
    monkeypatch.setattr(long_texts, "_BATCH_LENGTH", 1)
    text = "Edith repaired the old radio.\r\n\r\n" + "She smiled at the result.\r\n\r\n" * 7
    doc = resolve_long_text(nlp, text, n_process=n_process)
    assert doc.text == text
    assert [pronoun.referent.text for pronoun in doc._.coref.pronouns] == ["Edith"] * 7
    assert len(list(doc.sents)) == 8


FRAGMENTS = ["She", "it", "Ann Lee", "one", ".", "“", "’s", " ", "\n", "\r\n", "\ufeff", "\u2028"]


@given(
    parts=st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=3), max_size=25),
    max_length=st.integers(1, 40),
)
def test_any_text_is_kept_whatever_the_cuts(nlp, parts, max_length):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(nlp, "max_length", max_length)
        doc = resolve_long_text(nlp, "".join(parts))
    assert doc.text == "".join(parts)
    assert all(token.head.sent == token.sent for token in doc)


def test_a_stream_is_read_lazily_and_keeps_its_order(nlp, parser, monkeypatch):
    monkeypatch.setattr(long_texts, "_BATCH_PIECES", 3)
    parsed = parser("Tom lost his hat.")
    texts = iter(["", parsed, "Ann lost her hat.", "unread"])
    docs = resolve_texts(nlp, texts)
    assert next(docs).text == ""
    assert next(docs) is parsed and parsed._.coref.pronouns[0].referent.text == "Tom"
    assert next(docs).text == "Ann lost her hat."
    assert list(texts) == ["unread"]


@Language.component("count_pronouns")
def count_pronouns(doc):
    doc.user_data["n_pronouns"] = len(doc._.coref.pronouns)
    return doc


def test_users_components_before_and_after_ours(parser):
    nlp = spacy.blank("en", vocab=parser.vocab)
    for name in parser.pipe_names:
        nlp.add_pipe(name, source=parser)
    for name in ("merge_entities", "pronoun_resolver", "count_pronouns"):
        nlp.add_pipe(name)
    doc = resolve_long_text(nlp, "Edith\r\nMarsh lost her hat.")
    assert doc._.coref.pronouns[0].referent.text == doc[0].text == "Edith\r\nMarsh"
    assert doc.user_data["n_pronouns"] == 1


def test_refusals(nlp, parser):
    with pytest.raises(PathcorefError, match="limit of 10,000,000 characters"):
        resolve_long_text(nlp, "a" * 10_000_001)
    with pytest.raises(PathcorefError, match="add_pipe"):
        resolve_long_text(parser, "She left.")
    with pytest.raises(PathcorefError, match="Expected a str"):
        resolve_long_text(nlp, b"She left.")
    with nlp.select_pipes(disable="parser"), pytest.raises(PathcorefError, match="parse"):
        resolve_long_text(nlp, "She\nleft.\n")
