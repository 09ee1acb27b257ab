"""What spaCy's users expect of any component, for all three of ours and both models."""

import multiprocessing
import pickle
import shutil
import warnings

import pytest
import spacy
from pipeline_helpers import (
    COMPONENTS,
    MODELS,
    WAYS_OF_STORING,
    answers,
    in_new_process,
    ours,
    records,
)
from spacy import displacy
from spacy.pipeline.functions import merge_entities
from spacy.tokens import Doc, DocBin, Span
from spacy.vocab import Vocab

from spacy_pathcoref import PathcorefError, locations

TEXT = (
    "Mary Johnson repaired the old radio. She sold it in New York. "
    "Peter Smith had a red car, but he wanted a blue one."
)
ANSWERS = [("She", "Mary Johnson"), ("it", "the old radio"), ("he", "Peter Smith"), ("one", "car")]
OTHER = "The sailors lost their ship. One of them swam home."
TEXTS = [TEXT, "", OTHER, "Nothing happened.", "He left.", "I want a new one."]
EVERY_KIND = (
    "They left. It is important to sleep. Before she left, Mary locked the door. "
    '"I am tired," said Peter. Clara met Hugo. They talked. One of the boys had one apple. '
    "One should be careful. Tom sold his red car and bought a blue one."
)


@pytest.fixture(scope="module", params=MODELS)
def model(request):
    return request.param


@pytest.fixture(scope="module")
def whole(model):
    nlp = spacy.load("en_core_web_sm")
    for name in COMPONENTS:
        nlp.add_pipe(name, config={"model": model})
    return nlp


@pytest.fixture
def doc(whole):
    return whole(TEXT)


def approximately(value):
    """Sums in a batch may differ in their last digits."""
    if isinstance(value, dict):
        return {key: approximately(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(approximately, value))
    return pytest.approx(value, abs=1e-4) if isinstance(value, float) else value


def links(doc):
    """Every (anaphor or chain's last mention, span that it points to), by character."""
    coref = doc._.coref
    spans = [(p.token, s) for p in coref.pronouns for s in (p.antecedent, p.referent, *p.members)]
    spans += [(one.token, one.antecedent) for one in coref.ones]
    spans += [(r.token, c.span) for r in (*coref.pronouns, *coref.ones) for c in r.candidates]
    spans += [(mention[0], mention) for chain in coref.chains for mention in chain.mentions]
    return {(token.idx, span.start_char, span.text) for token, span in spans if span is not None}


def test_the_records_and_their_look_ups_agree(doc):
    coref = doc._.coref
    she, it, _ = coref.pronouns
    assert answers(doc) == ANSWERS
    assert [t._.coref for t in doc if t._.coref] == [*coref.pronouns, *coref.ones]
    assert [mention.text for mention in she.chain.mentions] == ["Mary Johnson", "She"]
    assert (she.chain.gender, she.chain.label, she.chain.main) == ("fem", "PERSON", doc[:2])
    assert coref.chain_of(doc[1]) == coref.chain_of(doc[:2]) == she.chain != it.chain
    assert coref.chain_of(doc[2]) is coref.chain_of(coref.ones[0].token) is None


@pytest.mark.parametrize("way", WAYS_OF_STORING)
def test_results_survive_storing(doc, way):
    assert records(WAYS_OF_STORING[way](doc)) == records(doc)


def test_a_doc_with_a_bare_vocab_can_be_resolved(parser, model, doc):
    bare = Doc(Vocab()).from_bytes(parser(TEXT).to_bytes())
    assert records(ours(parser, model=model)(bare)) == records(doc)


@pytest.mark.parametrize("text", ["", "Nothing happened."])
def test_a_doc_without_anaphors_can_be_exported(whole, text):
    assert WAYS_OF_STORING["json"](whole(text)).text == text


def test_a_docbin_without_user_data_has_no_results(doc):
    assert answers(next(DocBin(docs=[doc]).get_docs(doc.vocab))) == []


@pytest.mark.parametrize(
    "method", sorted({"fork", "spawn"} & set(multiprocessing.get_all_start_methods()))
)
def test_two_processes_give_the_results_of_one(whole, method):
    before = multiprocessing.get_start_method(allow_none=True)
    multiprocessing.set_start_method(method, force=True)
    try:
        docs = list(whole.pipe(TEXTS, n_process=2, batch_size=1))
    finally:
        multiprocessing.set_start_method(before, force=True)
    assert list(map(records, docs)) == [approximately(records(whole(text))) for text in TEXTS]


def test_a_batch_gives_the_results_of_one_by_one(whole):
    texts = [*TEXTS, EVERY_KIND, *TEXTS]
    expected = [approximately(whole(text)._.coref.to_json()) for text in texts]
    assert [doc._.coref.to_json() for doc in whole.pipe(texts)] == expected


@pytest.mark.parametrize("name", COMPONENTS)
def test_a_pickled_component_keeps_its_name_and_results(whole, parser, doc, name):
    copy, again = pickle.loads(pickle.dumps(whole.get_pipe(name))), parser(TEXT)
    for step in COMPONENTS:
        again = (copy if step == name else whole.get_pipe(step))(again)
    assert copy.name == name
    assert records(again) == records(doc)


def test_a_second_run_changes_nothing(whole, doc):
    first = records(doc)
    for name in COMPONENTS:
        doc = whole.get_pipe(name)(doc)
    assert records(doc) == first == records(whole(TEXT))


def test_joined_docs_keep_their_links_and_their_chains_apart(whole, doc):
    joined, shift = Doc.from_docs([doc, whole(TEXT)]), len(TEXT) + 1
    shifted = {(anaphor + shift, start + shift, text) for anaphor, start, text in links(doc)}
    assert links(joined) == links(doc) | shifted
    assert len(joined._.coref.chains) == 2 * len(doc._.coref.chains)
    assert joined._.coref.resolved_text() == " ".join([doc._.coref.resolved_text()] * 2)


def test_merging_entities_afterwards_keeps_the_results(doc):
    before, n_tokens = records(doc), len(doc)
    assert records(merge_entities(doc)) == before
    assert len(doc) == n_tokens - 3


def test_merged_entities_can_be_resolved(parser, model):
    doc = ours(parser, model=model)(merge_entities(parser(TEXT)))
    assert answers(doc) == ANSWERS
    assert len(doc._.coref.pronouns[0].referent) == 1


def test_splitting_a_token_keeps_the_links(doc):
    before = links(doc)
    with doc.retokenize() as retokenizer:
        retokenizer.split(doc[1], ["John", "son"], heads=[(doc[1], 1), doc[2]])
    assert links(doc) == before


def test_an_anaphor_that_is_merged_away_has_no_record(doc):
    it = doc._.coref.pronouns[1].token.i
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[it - 1 : it + 1])
    assert answers(doc) == [ANSWERS[0], *ANSWERS[2:]]
    assert "Mary Johnson sold it in" in doc._.coref.resolved_text()


def test_a_slice_keeps_just_the_links_inside_it(doc):
    known = links(doc)
    for start in range(len(doc)):
        for end in {min(start + 7, len(doc)), len(doc)}:
            span = doc[start:end]
            piece, shift = span.as_doc(copy_user_data=True), span.start_char
            inside = {
                (anaphor - shift, target - shift, text)
                for anaphor, target, text in known
                if shift <= min(anaphor, target)
                and max(anaphor + 1, target + len(text)) <= span.end_char
            }
            assert links(piece) == inside
            records(piece)


def test_a_pronoun_cut_off_from_its_noun_is_unresolved(doc):
    piece = list(doc.sents)[1].as_doc(copy_user_data=True)
    assert [pronoun.kind for pronoun in piece._.coref.pronouns] == ["unresolved"] * 2
    assert piece._.coref.resolved_text() == piece.text


def test_slices_joined_again_have_their_links_back(doc):
    pieces = [sentence.as_doc(copy_user_data=True) for sentence in doc.sents]
    assert records(Doc.from_docs(pieces)) == records(doc)
    shuffled = Doc.from_docs(pieces[::-1])
    assert answers(shuffled) == [ANSWERS[2], ("She", None), ("it", None), ANSWERS[3]]


def test_a_slice_joined_to_other_text_does_not_point_into_it(whole):
    doc = whole("Mary laughed. She left.")
    piece = list(doc.sents)[1].as_doc(copy_user_data=True)
    assert answers(doc) == [("She", "Mary")]
    # The longer word starts exactly where "Mary" was.
    assert answers(Doc.from_docs([whole("Maryland won."), piece])) == [("She", None)]


def test_memory_zones_change_nothing(whole):
    text = TEXT.replace("Johnson", "Quillfeatherstone")
    found = []
    for _ in range(2):
        with whole.memory_zone():
            found.append(records(whole(text)))
    assert "Quillfeatherstone" not in whole.vocab.strings
    assert found[0] == found[1] == records(whole(text))


def test_displacy_draws_the_doc_and_its_chains(doc):
    doc._.coref.to_spans()
    assert "radio" in displacy.render(doc, style="dep")
    assert "PERSON" in displacy.render(doc, style="ent")
    assert "She" in displacy.render(doc, style="span", options={"spans_key": "coref_clusters_1"})


def test_chains_are_exported_without_overwriting(doc):
    doc._.coref.to_spans()
    assert {key: [span.text for span in group] for key, group in doc.spans.items()} == {
        "coref_clusters_1": ["Mary Johnson", "She"],
        "coref_clusters_2": ["the old radio", "it"],
        "coref_clusters_3": ["Peter Smith", "he"],
    }
    with pytest.raises(PathcorefError, match="coref_clusters_1.*another prefix"):
        doc._.coref.to_spans()
    doc._.coref.to_spans("mine")
    assert list(doc.spans["mine_3"]) == list(doc.spans["coref_clusters_3"])


@pytest.mark.parametrize("text", ["", " ", "\n\n", "."])
def test_empty_text_gives_empty_results(whole, text):
    empty = {"pronouns": [], "ones": [], "chains": [], "entities": [], "quotes": []}
    assert records(whole(text)) == empty | {"explanations": [], "resolved": text}


def test_under_the_threshold_only_the_candidates_remain(parser, model, doc):
    strict = ours(parser, model=model, threshold=1.0)(parser(TEXT))
    assert answers(strict) == [(anaphor, None) for anaphor, _ in ANSWERS]
    assert {(p.kind, p.antecedent) for p in strict._.coref.pronouns} == {("unresolved", None)}
    assert strict._.coref.pronouns[0].candidates[0].span.text == "Mary Johnson"
    assert strict._.coref.ones[0].candidates[0].span.text == "a red car"
    assert strict._.coref.resolved_text() == TEXT


def test_top_n_limits_the_candidates_and_changes_no_answer(parser, model):
    text = "The cat saw a dog, a bird and a box near the house. It wanted a bigger one."
    few, many = (ours(parser, model=model, top_n=n)(parser(text))._.coref for n in (1, 4))
    assert answers(few.doc) == answers(many.doc)
    for short, long in zip([*few.pronouns, *few.ones], [*many.pronouns, *many.ones], strict=True):
        assert [c.span.text for c in short.candidates] == [long.candidates[0].span.text]
        assert 1 < len(long.candidates) <= 4


@pytest.mark.parametrize("short", ["Kim Lee", "Kim", "Lee"])
def test_the_users_genders_win_also_for_short_forms(parser, model, short):
    text = f"Kim Lee came to town. Later {short} met Robin Park. She smiled."
    for kim, robin, expected in (("fem", "masc", "Kim Lee"), ("masc", "fem", "Robin Park")):
        genders = {"Kim Lee": kim, "Robin Park": robin}
        nlp = ours(parser, ["pronoun_resolver"], model=model, genders=genders)
        assert nlp(parser(text))._.coref.pronouns[0].chain.main.text == expected


def test_every_record_is_explained_by_itself_and_by_each_component(whole, model):
    coref = whole(EVERY_KIND)._.coref
    if model == "default":
        kinds = {"anaphoric", "cataphoric", "pleonastic", "deictic", "unresolved"}
        assert {pronoun.kind for pronoun in coref.pronouns} == kinds
        assert {one.use for one in coref.ones} == {"partitive", "numeric", "generic", "anaphoric"}
    for record in (*coref.pronouns, *coref.ones):
        stored = record.explain()
        assert stored.startswith(f'"{record.token}"')
        assert f"confidence {record.confidence:.2f}" in stored
        for name in COMPONENTS:
            assert whole.get_pipe(name).explain(record.token).startswith(stored)


def test_explanations_show_the_evidence_and_its_effects(whole, doc):
    he, one = doc._.coref.pronouns[2], doc._.coref.ones[0]
    for word in ("Peter Smith", "path:", "same", "C(p)", "gender:", "MI:", "distance:"):
        assert word in he.explain()
    pronouns, uses, antecedents = map(whole.get_pipe, COMPONENTS)
    assert 'Effects on the link to "Peter Smith"' in pronouns.explain(he.token)
    assert "Effects on" in uses.explain(one.token)
    assert 'Effects on the link to "a red car"' in antecedents.explain(one.token)


def test_missing_entities_earn_one_warning(parser, model):
    nlp = ours(parser, model=model)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        docs = [nlp(parser(TEXT, disable=["ner"])) for _ in range(2)]
    assert ["Enable `ner`" in str(warning.message) for warning in caught] == [True]
    assert list(map(answers, docs)) == [ANSWERS] * 2


@pytest.mark.filterwarnings("error")
def test_the_users_own_entity_labels_reach_the_chains(parser, model):
    doc = parser(TEXT)
    doc.ents = [Span(doc, entity.start, entity.end, "CUSTOMER") for entity in doc.ents]
    assert answers(ours(parser, model=model)(doc)) == ANSWERS
    assert doc._.coref.chains[0].label == "CUSTOMER"


def test_the_components_work_without_each_other(parser, model):
    def run(*components):
        return ours(parser, components, model=model)(parser(TEXT))

    assert answers(run("pronoun_resolver")) == ANSWERS[:3]
    assert answers(run("one_classifier", "one_anaphor_resolver")) == ANSWERS[3:]
    assert answers(run("one_classifier", "one_anaphor_resolver", "pronoun_resolver")) == ANSWERS
    (one,) = run("one_classifier")._.coref.ones
    assert (one.use, one.antecedent, one.candidates) == ("anaphoric", None, [])


LOAD_SAVED = """
import json, pathlib, spacy
from spacy.tokens import Doc

def resolve(nlp):
    doc = Doc(nlp.vocab).from_disk("parsed")
    return nlp(doc)._.coref.to_json()

loaded = spacy.load("saved")
found = [resolve(loaded)]
loaded.to_disk("saved")
found += [resolve(loaded), resolve(spacy.load("saved"))]
rebuilt = spacy.util.get_lang_class("en").from_config(loaded.config)
found.append(resolve(rebuilt.from_bytes(pathlib.Path("bytes").read_bytes())))
print(json.dumps(found))
"""


def test_a_saved_pipeline_holds_the_users_model_tables_and_genders(
    parser, model, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(locations.MODELS / model, "my_model")
    shutil.copytree(locations.TABLES, "my_tables")
    config = {"model": "my_model", "tables": "my_tables", "top_n": 2}
    genders = {
        "Mary Johnson": "masc",
        "Dr. Zoë O'Neil": "fem",
        "Acme, Inc.": "neut",
        "Ke$ha": "fem",
    }
    nlp = spacy.blank("en")
    nlp.add_pipe("pronoun_resolver", config={**config, "genders": genders})
    for name in COMPONENTS[1:]:
        nlp.add_pipe(name, config=config)
    parser(TEXT).to_disk("parsed")
    doc = nlp(Doc(nlp.vocab).from_disk("parsed"))
    assert ANSWERS[0] not in answers(doc)
    nlp.to_disk("saved")
    (tmp_path / "bytes").write_bytes(nlp.to_bytes())
    shutil.rmtree("my_model")
    shutil.rmtree("my_tables")
    assert in_new_process(LOAD_SAVED, tmp_path) == [approximately(doc._.coref.to_json())] * 4


def test_a_stored_doc_is_readable_after_one_import(nlp, tmp_path):
    doc = nlp(TEXT)
    doc.to_disk(tmp_path / "doc")
    code = """
import json, spacy, spacy_pathcoref
doc = spacy.tokens.Doc(spacy.vocab.Vocab()).from_disk("doc")
print(json.dumps([doc._.coref.to_json(), doc._.coref.resolved_text()]))
"""
    assert in_new_process(code, tmp_path) == [doc._.coref.to_json(), doc._.coref.resolved_text()]


@pytest.fixture(scope="module")
def beside_another_owner(tmp_path_factory):
    code = """
import json, sys, spacy
from spacy.tokens import Doc, Token

nlp = spacy.blank("en")
found = {"factory": nlp.has_factory("pronoun_resolver"), "errors": []}
found["imported"], found["claimed"] = "spacy_pathcoref" in sys.modules, Doc.has_extension("coref")
Doc.set_extension("coref", getter=lambda doc: "theirs")
for name in ("pronoun_resolver", "one_classifier", "one_anaphor_resolver"):
    try:
        nlp.add_pipe(name)
    except ValueError as error:
        found["errors"].append(str(error))
found["left"] = [nlp("Hello")._.coref, Token.has_extension("coref"), nlp.pipe_names]
print(json.dumps(found))
"""
    return in_new_process(code, tmp_path_factory.mktemp("owner"))


def test_an_unused_plugin_imports_and_claims_nothing(beside_another_owner):
    found = beside_another_owner
    assert (found["factory"], found["imported"], found["claimed"]) == (True, False, False)


def test_another_owner_is_reported_and_not_overwritten(beside_another_owner):
    errors = beside_another_owner["errors"]
    assert ["__main__ already owns Doc._.coref" in error for error in errors] == [True] * 3
    assert beside_another_owner["left"] == ["theirs", False, []]
