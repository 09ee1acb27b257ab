"""Models of format version 2 still give their answers. Never edit a fixture: add a version."""

import json
from pathlib import Path

import pytest
from pipeline_helpers import ours

FIXTURES = Path(__file__).parents[1] / "fixtures"
STORED = FIXTURES / "models-v2"


@pytest.mark.parametrize("model", ["default", "accurate"])
def test_a_stored_model_gives_its_answers(model, parser, empty_cache):
    expected = json.loads((STORED / "expected.json").read_text("utf-8"))
    nlp = ours(
        parser,
        model=str(STORED / model),
        tables=str(FIXTURES / "v1/tables"),
        encoder_folder=str(STORED / "base"),
    )
    coref = nlp(parser(expected["text"]))._.coref
    records, wanted = [*coref.pronouns, *coref.ones], expected[model]
    assert [r.antecedent and r.antecedent.text for r in records] == wanted["antecedents"]
    # The 8-bit products differ a little between processors.
    for record, confidence in zip(records, wanted["confidences"], strict=True):
        is_shipped = getattr(record, "kind", "") == "deictic"  # the speech model's, and not theirs
        assert is_shipped or record.confidence == pytest.approx(confidence, abs=0.03)
