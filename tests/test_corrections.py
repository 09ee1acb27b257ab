"""Labels that correct a model: from its own JSON, and how they take hold."""

import json
from pathlib import Path

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from pipeline_helpers import ours

from spacy_pathcoref import PathcorefError, resolve_texts
from spacy_pathcoref.corpora.reading import read_labelled, write_labelled

ROOT = Path(__file__).parents[1]
STORED = Path(__file__).parent / "fixtures/review-v1"
TEXT = "Edith Marsh repaired the old radio for Tom. She sold it. It rained, and he got a new one."
SENTENCES = [
    "Anna met Peter at the station.",
    "They shared a taxi.",
    "She thanked him for his help.",
    '"I am cold," said Ruth Okafor.',
    "It was late, and the old bridge had lost its lamps.",
    "When he woke, Tom wanted a new one.",
    "\n\nThe baker, Okafor, told them so.",
]


def result_of(nlp, text):
    (doc,) = resolve_texts(nlp, [text])
    return {"text": text, "resolved_text": "", **doc._.coref.to_json()}


def span(words, text=TEXT):
    return {"start_char": text.index(words), "end_char": text.index(words) + len(words)}


def labels_of(result, folder):
    (file := folder / "links.json").write_text(json.dumps(result) + "\n", "utf-8")
    return read_labelled(file)[0]


def answer_to(word, labelled):
    (label,) = (p for p in labelled.pronouns if labelled.text[p.start : p.end] == word)
    nouns = (m for m in labelled.mentions if m.noun and m.chain == label.chain)
    return next((labelled.text[m.start : m.end] for m in nouns), label.kind)


def test_unchanged_output_confirms_itself_and_train_says_so(pathcoref, tmp_path):
    source, links = tmp_path / "notes.md", tmp_path / "links.jsonl"
    source.write_text(f"# A `radio`\n\n    it = 1\n\n{TEXT}".replace("the old", "the *old*"))
    pathcoref("resolve", source, "--format", "json", "-o", links)
    scores = json.loads(pathcoref("evaluate", links).out)
    assert (scores["n"], scores["referent_f"], scores["one_end_to_end_f"]) == (3, 1, 1)
    report = pathcoref("train", links, "--base", "default", "-o", tmp_path / "model").err
    assert "all its 5 answers count as confirmed" in report and "Merges" not in report


@given(st.lists(st.sampled_from(SENTENCES), min_size=1, max_size=6))
def test_any_output_reads_back_as_its_own_links(nlp, tmp_path_factory, sentences):
    result, folder = result_of(nlp, " ".join(sentences)), tmp_path_factory.mktemp("links")
    labelled = labels_of(result, folder)
    linked = [p for p in result["pronouns"] if p["referent"] and p["kind"] != "deictic"]
    assert [(p.start, p.picked) for p in labelled.pronouns if p.chain] == [
        (p["start_char"], (p["referent"]["start_char"], p["referent"]["end_char"])) for p in linked
    ]
    write_labelled([labelled], folder / "again.jsonl")
    (again,) = read_labelled(folder / "again.jsonl")
    assert vars(again) == vars(labelled) | {"place": again.place}


@pytest.mark.parametrize(
    ("word", "change", "expected"),
    [
        ("She", {"referent": span("Tom")}, "Tom"),
        ("She", {"antecedent": span("Tom")}, "Tom"),
        ("She", {"chain": 2}, "Tom"),
        ("She", {"referent": span("a new one"), "antecedent": None, "chain": None}, "a new one"),
        ("It", {"referent": span("the old radio")}, "the old radio"),
        ("She", {"referent": span("radio")}, "the old radio"),
        ("it", {"referent": None}, "unlinked"),
        ("it", {"kind": "pleonastic"}, "pleonastic"),
        ("it", {"kind": "nounless"}, "nounless"),
    ],
)
def test_a_script_may_change_any_one_field(nlp, tmp_path, word, change, expected):
    result = result_of(nlp, TEXT)
    next(p for p in result["pronouns"] if p["text"] == word).update(change)
    assert answer_to(word, labels_of(result, tmp_path)) == expected


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"referent": span("Tom") | {"text": "Edith Marsh"}}, "'Tom', is said to be 'Edith Marsh'"),
        ({"referent": span("Tom"), "antecedent": span("the old radio")}, "different entities"),
        ({"referent": "Tom"}, "pronouns.0.referent"),
        ({"chain": 77}, "leads to no noun phrase"),
        ({"kind": "dummy"}, "pronouns.0.kind"),
    ],
)
def test_a_change_that_is_unclear_is_refused(nlp, tmp_path, change, expected):
    result = result_of(nlp, TEXT)
    result["pronouns"][0].update(change)
    with pytest.raises(PathcorefError, match=f"links.json:1: .*{expected}"):
        labels_of(result, tmp_path)


@pytest.mark.parametrize("in_array", [False, True])
def test_a_script_may_write_indented_json(nlp, tmp_path, in_array):
    result = result_of(nlp, TEXT)
    (file := tmp_path / "indented.json").write_text(
        json.dumps([result] if in_array else result, indent=2)
    )
    assert read_labelled(file)[0].pronouns == labels_of(result, tmp_path).pronouns


def test_chunks_and_newer_labels_are_refused(pathcoref, tmp_path):
    file = tmp_path / "labels.jsonl"
    pathcoref("resolve", ROOT / "assets/sample.txt", "--chunks", 2, "-o", file)
    assert "without --chunks" in pathcoref("evaluate", file, status=1).err
    file.write_text(json.dumps({"text": "Hi", "pathcoref": {"version": 3}, "pronouns": []}))
    assert "Upgrade" in pathcoref("evaluate", file, status=1).err


def test_forty_labels_all_hold_and_the_weights_learn_too(pathcoref, nlp, parser, tmp_path):
    """Minimal pairs, which the default model cannot tell apart."""
    lines = (ROOT / "assets/written/pronouns-meaning.txt").read_text("utf-8").splitlines(True)
    labels, model = tmp_path / "labels.txt", tmp_path / "model"
    labels.write_text("".join(lines[100:140]), "utf-8")
    assert json.loads(pathcoref("evaluate", labels).out)["referent_f"] < 0.9
    pathcoref("train", labels, "--base", "default", "-o", model)
    assert json.loads(pathcoref("evaluate", labels, "--model", model).out)["referent_f"] > 0.97
    new, old = (
        doc._.coref.pronouns[0] for doc in (ours(parser, model=str(model))(parser(TEXT)), nlp(TEXT))
    )
    assert new.referent.text == old.referent.text and new.confidence != old.confidence


def test_a_later_correction_wins_and_a_saved_pipeline_keeps_it(pathcoref, nlp, parser, tmp_path):
    text = "Ruth met Nora by the lamp. She left, and she took the bus."
    base = "default"
    for name in ("Nora", "the lamp"):
        result = result_of(nlp, text)
        result["pronouns"] = [result["pronouns"][0] | {"referent": span(name, text)}]
        labels_of(result, tmp_path)
        pathcoref("train", tmp_path / "links.json", "--base", base, "-o", base := tmp_path / name)
        assert ours(parser, model=str(base))(parser(text))._.coref.pronouns[0].referent.text == name
    ours(parser, model=str(base)).to_disk(tmp_path / "saved")
    saved = spacy.load(tmp_path / "saved")
    she = saved(parser(text))._.coref.pronouns[0]
    assert (she.referent.text, round(she.confidence, 4)) == ("the lamp", 1)
    assert "remembered" in saved.get_pipe("pronoun_resolver").explain(she.token)
    other = "Ruth met Nora by the lamp on Monday. She left."
    assert saved(parser(other))._.coref.pronouns[0].confidence == pytest.approx(
        nlp(other)._.coref.pronouns[0].confidence, abs=1e-3
    )


def test_a_split_holds_where_both_names_are(pathcoref, nlp, parser, tmp_path):
    text = "Nora Quill sold a boat. Quill bought a van."
    result = result_of(nlp, text)
    (entity,) = result["entities"]
    result["entities"].append({"id": 1, "mentions": [entity["mentions"].pop()]})
    labels_of(result, tmp_path)
    pathcoref("train", tmp_path / "links.json", "--base", "default", "-o", tmp_path / "model")
    adapted = ours(parser, model=str(tmp_path / "model"))

    def n_entities(text):
        return len(adapted(parser(text))._.coref.entities)

    assert n_entities("Later, Nora Quill sang. Quill did not.") == 2
    assert n_entities("Later, Simon Quill sang. Quill did not.") == 1


def adapted_on(results, pathcoref, parser, folder):
    (file := folder / "links.jsonl").write_text("".join(json.dumps(r) + "\n" for r in results))
    pathcoref("train", file, "--base", "default", "-o", folder / "model")
    adapted = ours(parser, model=str(folder / "model"))
    return lambda text: adapted(parser(text))._.coref


def merged(result, *names):
    first, second = (next(e for e in result["entities"] if e["name"] == name) for name in names)
    first["mentions"] += second["mentions"]
    result["entities"].remove(second)
    return result


def test_merges_add_up_and_touch_no_other_names(pathcoref, nlp, parser, tmp_path):
    first = "Martin Hale came aboard. Hale waved. Skipper said that he was tired."
    second = "Bluebeard counted the gold. Martin Hale smiled."
    results = [
        merged(result_of(nlp, text), "Martin Hale", name)
        for text, name in ((first, "Skipper"), (second, "Bluebeard"))
    ]
    resolve = adapted_on(results, pathcoref, parser, tmp_path)
    (entity,) = resolve(f"{first} Bluebeard slept.").entities
    assert set(entity.aliases) == {"Martin Hale", "Hale", "Skipper", "Bluebeard"}
    other = resolve("Paul Hale runs a bakery. Hale sells cakes to Skipper.").entities
    assert [entity.aliases for entity in other] == [["Paul Hale", "Hale"], ["Skipper"]]


def test_a_speaker_who_is_split_off_stays_apart(pathcoref, nlp, parser, tmp_path):
    text = 'Anna Berg sat down.\n\n"I am hungry," said Anna.\n\n"Then give me cake," said the girl.'
    result = result_of(nlp, text)
    anna = result["entities"][0]
    anna["mentions"] = [m for m in anna["mentions"] if m["text"] != "the girl"]
    result["entities"] = [anna, {"id": 9, "mentions": [span("the girl", text)]}]
    coref = adapted_on([result], pathcoref, parser, tmp_path)(text)
    assert "the girl" not in [mention.text for mention in coref.entities[0].mentions]


def test_an_answer_stays_out_of_a_later_record_with_its_sentence(pathcoref, nlp, parser, tmp_path):
    same = "Later, as was the custom of the house, she paid the bill and went quietly home to bed."
    text = f"Ann greeted Sue. {same} Eve greeted Joy. {same}"
    result = result_of(nlp, text)
    result["pronouns"] = [result["pronouns"][0] | {"referent": span("Sue", text)}]
    first, second = adapted_on([result], pathcoref, parser, tmp_path)(text).pronouns
    assert first.referent.text == "Sue" and second.referent.text in ("Eve", "Joy")


def test_stored_labels_and_what_a_model_remembers_of_them(pathcoref, parser):
    (text,) = read_labelled(STORED / "labels.jsonl")
    assert (text.layout, text.reviewed, len(text.pronouns)) == ("markdown", True, 2)
    assert read_labelled(STORED / "resolved.jsonl")[0].layout == "markdown"
    scores = pathcoref("evaluate", STORED / "labels.jsonl", "--model", STORED / "model").out
    assert json.loads(scores)["referent_f"] == json.loads(scores)["one_end_to_end_f"] == 1
