"""What each format version stored still opens whole. Never edit a fixture: add a version."""

import json
import shutil
from pathlib import Path

import pytest
from pipeline_helpers import build_pipeline
from spacy.tokens import DocBin
from spacy.vocab import Vocab

import spacy_pathcoref
from spacy_pathcoref.cli import main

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
    coref, wanted = nlp(expected(stored)["text"])._.coref, expected(stored)[model]
    records = [*coref.pronouns, *coref.ones]
    assert [r.antecedent and r.antecedent.text for r in records] == wanted["antecedents"]
    assert [r.confidence for r in records] == pytest.approx(wanted["confidences"], abs=0.01)


def test_a_bootstrap_folder_resumes(stored, tmp_path):
    out = Path(shutil.copytree(stored / "tables", tmp_path / "tables"))
    parses = {path: path.stat().st_mtime_ns for path in out.glob("work/parses/*")}
    assert (
        main(
            [
                "bootstrap",
                str(stored / "corpus.jsonl"),
                str(out),
                "--config",
                str(stored / "bootstrap.cfg"),
            ]
        )
        == 0
    )
    assert parses and parses == {
        path: path.stat().st_mtime_ns for path in out.glob("work/parses/*")
    }
    assert spacy_pathcoref.load_tables(out).meta["totals"] == expected(stored)["tables"]["totals"]
