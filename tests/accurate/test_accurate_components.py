"""The accurate models keep the components' contract. The encoder is tiny and random."""

import json
import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from pipeline_helpers import (
    COMPONENTS,
    WAYS_OF_STORING,
    answers,
    build_pipeline,
    in_new_process,
    ours,
    records,
)
from tiny_encoder import REACH

from spacy_pathcoref import resolve_long_text
from spacy_pathcoref.models.encoder.runtime import Encoder

TEXT = "Edith repaired the old radio. She sold it and bought a new one."
TEXTS = [TEXT, "", "No anaphor here.", "It", "One.", "The sailors lost their ship. " * 30]


@pytest.fixture(scope="module")
def accurate(tiny):
    return build_pipeline(**tiny.config)


@pytest.fixture
def windows(monkeypatch):
    seen, score = [], Encoder.score
    monkeypatch.setattr(Encoder, "score", lambda self, w: seen.append(w) or score(self, w))
    return seen


def summary(doc):
    """Rounded, because the small networks' sums depend on the batch in their last digits."""
    found = [*doc._.coref.pronouns, *doc._.coref.ones]
    return answers(doc), pytest.approx([record.confidence for record in found], abs=1e-4)


def plain(doc):
    return answers(doc), [
        record.confidence for record in (*doc._.coref.pronouns, *doc._.coref.ones)
    ]


def test_all_three_components_answer_and_explain_with_the_encoder(accurate):
    doc = accurate(TEXT)
    assert answers(doc) == [("She", "Edith"), ("it", "the old radio"), ("one", "radio")]
    it, one = doc._.coref.pronouns[1], doc._.coref.ones[0]
    assert {"encoder", "gender", "mi"} <= it.candidates[0].evidence.keys()
    assert "link: path" in accurate.get_pipe("pronoun_resolver").explain(it.token)
    for name, token in zip(COMPONENTS, (it.token, one.token, one.token), strict=True):
        assert "blend: encoder" in accurate.get_pipe(name).explain(token)


@pytest.mark.parametrize("store", WAYS_OF_STORING.values(), ids=WAYS_OF_STORING)
def test_records_are_stored(accurate, store):
    assert records(store(accurate(TEXT))) == records(accurate(TEXT))


def test_the_threshold_and_the_dictionary_hold(tiny, parser):
    strict = ours(parser, threshold=1.0, **tiny.config)(parser(TEXT))
    assert [answer for _, answer in answers(strict)] == [None] * 3
    nlp = ours(parser, ["pronoun_resolver"], genders={"Edith": "masc"}, **tiny.config)
    she = nlp(parser(TEXT))._.coref.pronouns[0]
    assert "Edith" not in [candidate.span.text for candidate in she.candidates]


def test_a_text_is_encoded_once_and_only_around_its_anaphors(accurate, windows):
    list(accurate.pipe([TEXT, "No anaphor here.", TEXT + " The sun rose." * 200]))
    assert [len(window.anaphors) for window in windows] == [3, 3]


def test_a_doc_that_changes_between_components_is_encoded_again(accurate, windows):
    doc = accurate("Edith Rose Hale has an old radio. She wants a new one.", disable=COMPONENTS[1:])
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:3])
    for name in COMPONENTS[1:]:
        accurate.get_pipe(name)(doc)
    assert len(windows) == 2
    assert doc._.coref.ones[0].head.text == "radio"


def test_answers_do_not_depend_on_the_batch_the_thread_or_the_process(accurate):
    alone = [summary(accurate(text)) for text in TEXTS]
    assert list(map(plain, accurate.pipe(TEXTS))) == alone
    assert list(map(plain, accurate.pipe(TEXTS, n_process=2, batch_size=2))) == alone
    with ThreadPoolExecutor(3) as pool:
        assert list(map(plain, pool.map(accurate, TEXTS * 3))) == alone * 3


def test_a_session_with_threads_survives_a_fork_and_a_pickle(tiny, parser, accurate):
    nlp, expected = ours(parser, threads=2, **tiny.config), summary(accurate(TEXT))
    assert plain(nlp(parser(TEXT))) == expected
    assert [plain(doc) for doc in nlp.pipe([parser(TEXT)] * 2, n_process=2)] == [expected] * 2
    doc = parser(TEXT)
    for _, component in nlp.pipeline:
        pickle.loads(pickle.dumps(component))(doc)
    assert plain(doc) == expected


def test_a_saved_pipeline_names_its_base_and_runs_without_torch(accurate, tmp_path):
    accurate.to_disk(tmp_path / "saved")
    meta = json.loads((tmp_path / "saved/pronoun_resolver/model/meta.json").read_bytes())
    assert (meta["encoder"]["base"], meta["encoder"]["revision"]) == ("example/tiny", "0" * 40)
    kinds = {name.split(".")[-1] for name in meta["arrays"] if name.startswith("encoder.layers")}
    assert kinds == {"down", "up", "sizes"} and not meta["files"]
    code = f"""
import json, sys
sys.modules["torch"] = None
import spacy
print(json.dumps([p.confidence for p in spacy.load("saved")({TEXT!r})._.coref.pronouns]))
"""
    expected = [pronoun.confidence for pronoun in accurate(TEXT)._.coref.pronouns]
    assert in_new_process(code, tmp_path) == pytest.approx(expected, abs=1e-4)
    fast = spacy.load(tmp_path / "saved", config={"components.pronoun_resolver.model": "default"})
    assert "encoder" not in fast(TEXT)._.coref.pronouns[0].candidates[0].evidence


def test_a_long_text_is_read_in_windows(accurate, windows):
    doc = resolve_long_text(accurate, "he she it they " * 300 + "\n\n" + f"{TEXT}\n\n" * 100)
    assert sum(len(w.anaphors) for w in windows) == len(answers(doc)) == 1500
    last = (*doc._.coref.pronouns[-2:], doc._.coref.ones[-1])
    assert [record.antecedent is not None for record in last] == [True] * 3
    assert last[1].referent.text == last[2].antecedent.text == "the old radio"


PIECES = st.sampled_from(
    [
        *("she", "It", "it's", "one", "ONES", "their", "Ann and Bo", "the cat", "cannot", "."),
        *(
            "<s>",
            "</s>",
            "<pad>",
            "🙂",
            "𝔘" * 60,
            "x" * 900,
            "“",
            "\n\n",
            "\t",
            "\ufeff",
            "\u00a0",
            "İ",
        ),
    ]
)


@given(st.lists(st.tuples(PIECES, st.sampled_from([" ", " ", ""])), max_size=40))
def test_each_anaphor_of_any_text_is_in_one_window(accurate, parts):
    seen, score = [], Encoder.score
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Encoder, "score", lambda self, w: seen.append(w) or score(self, w))
        coref = accurate("".join(map("".join, parts)))._.coref
    found = [*(p for p in coref.pronouns if p.kind != "deictic"), *coref.ones]
    assert sum(len(window.anaphors) for window in seen) == len(found)
    assert all(0 <= record.confidence <= 1 for record in found)
    for window in seen:
        assert len(window.ids) <= REACH[0] + 2 and window.ids[1:-1].min() > 2
        assert window.anaphors.min() > 0 and window.anaphors.max() < len(window.ids) - 1
