"""What each format version stored still opens whole. Never edit a fixture: add a version."""

import json
import shutil
from pathlib import Path

import pytest
import spacy
from pipeline_helpers import COMPONENTS, MODELS, build_pipeline
from spacy.tokens import DocBin
from spacy.vocab import Vocab

import spacy_pathcoref
from spacy_pathcoref.cli import main
from spacy_pathcoref.corpora.markup import read_markup
from spacy_pathcoref.evaluation.pronoun_scores import ChainFinder, f_score

VERSIONS = sorted(Path(__file__).with_name("fixtures").glob("v*"))
pytestmark = pytest.mark.parametrize("stored", VERSIONS, ids=lambda folder: folder.name)


def expected(stored):
    return json.loads((stored / "expected.json").read_text("utf-8"))


def test_a_doc(stored):
    (doc,) = DocBin(store_user_data=True).from_disk(stored / "doc.spacy").get_docs(Vocab())
    records = doc._.coref.to_json()
    for part, rows in expected(stored)["doc"].items():
        assert len(records[part]) == len(rows)
        assert all(
            row.items() <= record.items() for row, record in zip(rows, records[part], strict=True)
        )
    assert "C(p)" in "".join(pronoun.explain() for pronoun in doc._.coref.pronouns)


def test_a_doc_has_stand_ins_for_the_newer_fields(stored):
    (doc,) = DocBin(store_user_data=True).from_disk(stored / "doc.spacy").get_docs(Vocab())
    coref = doc._.coref
    assert coref.entities == coref.chains and coref.quotes == []
    ruth = coref.chains[0]
    assert ruth.name == "Ruth Okafor" and ruth.name in ruth.aliases
    assert ruth.confidences[:2] == [1.0, coref.pronouns[0].confidence]


def test_tables(stored, parser):
    tables, wanted = spacy_pathcoref.load_tables(stored / "tables"), expected(stored)["tables"]
    doc = parser("Peter lost his job.")
    path = tables.path(doc[0], doc[2])
    assert [path.same, path.different] == wanted["path"]
    assert tables.gender("Peter", back_off=False) == pytest.approx(wanted["gender"])
    assert tables.mi("lose", "dobj", "job") == pytest.approx(wanted["mi"])


@pytest.mark.parametrize("model", ["default", "paper"])
def test_models(stored, model):
    nlp = build_pipeline(model=str(stored / model), tables=str(stored / "tables"))
    assert_answers(nlp(expected(stored)["text"]), expected(stored)[model])


def assert_answers(doc, wanted):
    """I and you now follow the shipped speech model, which gives `paper` some too."""
    records = [*doc._.coref.pronouns, *doc._.coref.ones]
    deictic = [getattr(record, "kind", "") == "deictic" for record in records]
    if len(records) > len(wanted["antecedents"]):
        records = [record for record, new in zip(records, deictic, strict=True) if not new]
        deictic = [False] * len(records)
    assert [r.antecedent and r.antecedent.text for r in records] == wanted["antecedents"]
    for record, confidence, skip in zip(records, wanted["confidences"], deictic, strict=True):
        assert skip or record.confidence == pytest.approx(confidence, abs=0.01)


@pytest.mark.filterwarnings("error")
def test_a_saved_pipeline_whose_folders_are_gone(stored, parser):
    loaded = spacy.load(stored / "pipeline")
    rebuilt = spacy.util.load_model_from_config(loaded.config)
    rebuilt.from_bytes((stored / "pipeline.bin").read_bytes())
    for nlp in (loaded, rebuilt):
        assert_answers(nlp(parser(expected(stored)["text"])), expected(stored)["default"])


def test_a_saved_pipeline_takes_overrides(stored, parser):
    paper = {f"components.{name}.model": str(stored / "paper") for name in COMPONENTS}
    nlp = spacy.load(stored / "pipeline", config=paper)
    assert_answers(nlp(parser(expected(stored)["text"])), expected(stored)["paper"])


def offsets(span):
    return None if span is None else [span.start_char, span.end_char]


def resolved(stored, model):
    """Each text's Doc as it is resolved now, with the answers that were stored."""
    nlp = spacy.blank("en")
    config = {"model": str(stored / model), "tables": str(stored / "tables")}
    nlp.add_pipe("pronoun_resolver", config=config)
    docs = nlp.pipe(DocBin().from_disk(stored / "pronouns/parses.spacy").get_docs(nlp.vocab))
    lines = (stored / f"pronouns/{model}.jsonl").read_text("utf-8").splitlines()
    return list(zip(docs, map(json.loads, lines), strict=True))


@pytest.mark.parametrize("model", MODELS)
def test_models_give_the_same_antecedents_for_most_pronouns(stored, model):
    """Not for all, because the shipped entity model now joins the names."""
    same = []
    for doc, then in resolved(stored, model):
        now = {p.token.idx: offsets(p.antecedent) for p in doc._.coref.pronouns}
        rows = (row for row in then["pronouns"] if row["kind"] != "deictic")
        same += [now.get(row["start_char"]) == row["antecedent"] for row in rows]
    assert len(same) > 450 and sum(same) > 0.85 * len(same)


def referent_f(texts, docs, referents):
    """`referents` has, for each text, the offsets that each pronoun's offset was resolved to."""
    n_right = n_given = n_wanted = 0
    for text, doc, found in zip(texts, docs, referents, strict=True):
        chain_of = ChainFinder(text, doc)
        for label in text.pronouns:
            n_wanted += label.chain is not None
            if referent := found.get(label.start):
                n_given += 1
                chain = chain_of(doc.char_span(*referent))
                n_right += label.chain is not None and chain == label.chain
    return f_score(n_right, n_given, n_wanted)


@pytest.mark.parametrize("model", MODELS)
def test_models_are_never_more_than_a_point_worse(stored, model):
    texts = list(read_markup(stored / "pronouns/labelled.txt"))
    docs, answers = zip(*resolved(stored, model), strict=True)
    assert [doc.text for doc in docs] == [text.text for text in texts]
    then = [{row["start_char"]: row["referent"] for row in rows["pronouns"]} for rows in answers]
    now = [{p.token.idx: offsets(p.referent) for p in doc._.coref.pronouns} for doc in docs]
    assert referent_f(texts, docs, now) >= referent_f(texts, docs, then) - 0.01 > 0.5


def bootstrap(stored, out):
    config = str(stored / "bootstrap.cfg")
    return main(["bootstrap", str(stored / "corpus.jsonl"), str(out), "--config", config])


def test_a_bootstrap_folder_resumes(stored, tmp_path):
    out = Path(shutil.copytree(stored / "tables", tmp_path / "tables"))
    parses = {path: path.stat().st_mtime_ns for path in out.glob("work/parses/*")}
    assert bootstrap(stored, out) == 0
    assert parses and parses == {
        path: path.stat().st_mtime_ns for path in out.glob("work/parses/*")
    }
    assert spacy_pathcoref.load_tables(out).meta["totals"] == expected(stored)["tables"]["totals"]


def test_a_bootstrap_folder_of_another_key_scheme_is_refused(stored, tmp_path, capsys):
    out = Path(shutil.copytree(stored / "tables", tmp_path / "tables"))
    manifest = out / "work/manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"key_scheme": 0}))
    assert bootstrap(stored, out) != 0
    assert "key_scheme was 0" in capsys.readouterr().err
