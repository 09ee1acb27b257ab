import json
import math

import pytest
from bootstrap_helpers import KNOWN, count, write_jsonl

from spacy_pathcoref import load_tables
from spacy_pathcoref.cli import lookup, main


@pytest.fixture(scope="module")
def tables(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lookup")
    count(write_jsonl(folder / "texts.jsonl", KNOWN), folder / "tables")
    return str(folder / "tables")


@pytest.fixture
def look_up(tables, parser, capsys, monkeypatch):
    """The lines that the command prints for the tiny tables."""
    monkeypatch.setattr(lookup, "load_pipeline", lambda _: parser)

    def run(*arguments):
        assert main(["lookup", *arguments, "--tables", tables]) == 0
        lines = capsys.readouterr().out.splitlines()
        return list(map(json.loads, lines)) if "--json" in arguments else lines

    return run


def test_gender_from_counts_alone(look_up):
    assert look_up("gender", "the duchess", "Zoë", "--no-back-off") == [
        "phrase        masc    fem   neut   plur",
        "the duchess  0.111  0.667  0.111  0.111",
        "Zoë          0.250  0.250  0.250  0.250",
    ]


def test_gender_backs_off_in_the_shipped_tables(capsys):
    assert main(["lookup", "gender", "Mrs Okonkwo", "--json"]) == 0
    row = json.loads(capsys.readouterr().out)
    assert row == {"phrase": "Mrs Okonkwo", **load_tables().gender("Mrs Okonkwo")}
    assert row["fem"] > 0.9


def test_mi(look_up):
    # 26 of the 83 triples have this slot, and the same 26 have this word.
    mi = pytest.approx(math.log(26.5 / (26 * 26 / 83 + 0.5)))
    assert look_up("mi", "polish", "dobj", "boot", "--json") == [
        {"parent": "polish", "relation": "dobj", "word": "boot", "mi": mi}
    ]


def test_every_path_is_listed(look_up):
    rows = look_up("path", "  Ann polished\r\nher boots.", "--json")
    assert [(row["noun"], row["pronoun"]) for row in rows] == [("Ann", "her"), ("boots", "her")]
    assert rows[0]["pattern"] == "Noun <nsubj polish >dobj boot >poss pronoun"
    assert (rows[0]["same"], rows[0]["different"]) == (25, 1)
    assert rows[0]["coreference"] > 0.9 > rows[1]["coreference"]


def test_an_earlier_pronoun_takes_the_nouns_place(look_up):
    header, *rows = look_up("path", "He polished his boots.")
    assert header.split() == ["noun", "pronoun", "pattern", "same", "different", "C(p)"]
    assert [row.split()[:2] for row in rows] == [["boots", "He"], ["He", "his"], ["boots", "his"]]


def test_a_sentence_without_paths(look_up):
    assert look_up("path", "Rain fell.") == ["No path joins a noun to a pronoun."]
    assert look_up("path", "Rain fell.", "--json") == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["gender", "Ann", "--tables", "absent"], "No tables in absent"),
        (["gender", " "], "is empty"),
        (["mi", "drink", "dobj", "caf\udce9"], "not valid text"),
        (["path", "He left.", "--pipeline", "blank:en"], "gives no dependency parse"),
    ],
)
def test_bad_arguments_get_a_message(arguments, message, capsys):
    assert main(["lookup", *arguments]) == 1
    assert message in capsys.readouterr().err
