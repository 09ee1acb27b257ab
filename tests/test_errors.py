"""Each mistake of a user's gets an error that names the cause and the fix."""

import json
import shutil
import warnings

import pytest
import spacy
from hand_parses import parse
from pipeline_helpers import COMPONENTS, answers, ours
from spacy.pipeline.functions import merge_entities, merge_noun_chunks
from spacy.util import ignore_error

from spacy_pathcoref import PathcorefError, load_tables, locations, resolve_long_text

TEXT = "Mary sold her red car and bought a blue one."

each_component = pytest.mark.parametrize("name", COMPONENTS)


def refused(cause, fix):
    return pytest.raises(PathcorefError, match=f"{cause}.*{fix}")


@pytest.fixture(scope="module")
def blank():
    """Nothing is ever added to it: every attempt fails."""
    return spacy.blank("en")


@each_component
@pytest.mark.parametrize(
    ("disabled", "missing"),
    [("parser", "dependency parse"), ("tagger", "tags"), ("lemmatizer", "lemmas")],
)
@pytest.mark.filterwarnings("ignore:.*W108")
def test_a_missing_annotation(nlp, parser, name, disabled, missing):
    doc, component = parser(TEXT, disable=[disabled]), nlp.get_pipe(name)
    with refused(f"{name} got a Doc with no {missing} .*`{disabled}`", "add this one last"):
        component(doc)
    with refused(f"no {missing}", "add this one last"):
        list(component.pipe([doc]))


def test_a_component_added_straight_after_the_parser():
    nlp = spacy.load("en_core_web_sm")
    for name in COMPONENTS:
        nlp.add_pipe(name, after="parser")
        with refused("no lemmas", f'last: nlp.add_pipe\\("{name}"\\)'):
            nlp(TEXT)
        nlp.remove_pipe(name)


def test_an_error_handler_lets_the_other_texts_through(parser):
    nlp = ours(parser)
    nlp.set_error_handler(ignore_error)
    docs = nlp.pipe([parser.make_doc("Not parsed."), parser(TEXT)], batch_size=1)
    assert list(map(answers, docs)) == [[("her", "Mary"), ("one", "car")]]


@each_component
def test_another_language(name):
    with refused("only English.*'xx'", "en_core_web_sm"):
        spacy.blank("xx").add_pipe(name)


@each_component
@pytest.mark.parametrize(
    ("config", "cause", "fix"),
    [
        ({"model": "best"}, "Unknown model 'best'", "pathcoref train"),
        ({"model": "no/such/folder"}, "Unknown model 'no/such/folder'", "pathcoref train"),
        ({"model": ""}, "(Unknown|No) model", "pathcoref train"),
        ({"model": str(locations.TABLES)}, "Expected model", "Check the `model` and `tables`"),
        ({"tables": "nowhere"}, "No tables in nowhere", "pathcoref bootstrap"),
        ({"threshold": 50}, "threshold is 50", "from 0 to 1"),
        ({"threshold": -0.1}, "threshold is -0.1", "from 0 to 1"),
        ({"top_n": 0}, "top_n is 0", "1 or more"),
    ],
)
def test_a_bad_setting_is_refused_at_once(blank, name, config, cause, fix):
    with refused(cause, fix):
        blank.add_pipe(name, config=config)


def test_an_unknown_gender(blank):
    with refused("'Kim' the gender 'female'", "masc, fem, neut, plur"):
        blank.add_pipe("pronoun_resolver", config={"genders": {"Kim": "female"}})


@pytest.mark.parametrize("name", ["Halo: Reach", "#MeToo"])
def test_a_name_that_a_saved_config_would_lose(parser, name):
    nlp = ours(parser, ["pronoun_resolver"], genders={name: "neut"})
    with refused(f"{name}.*cannot hold", "Use names without"):
        nlp.to_bytes(exclude=["vocab", "tokenizer"])


def test_a_bad_setting_is_refused_at_once_by_a_loaded_pipeline(tmp_path):
    spacy.blank("en").to_disk(tmp_path)
    with refused("Unknown model 'best'", "pathcoref train"):
        spacy.load(tmp_path).add_pipe("pronoun_resolver", config={"model": "best"})


@each_component
@pytest.mark.parametrize("setting", ["model", "tables"])
def test_a_bad_setting_in_a_config_is_refused_at_first_use(parser, name, setting):
    config = ours(parser, [name]).config
    config["components"][name][setting] = "best"
    nlp = spacy.util.load_model_from_config(config, vocab=parser.vocab)
    with refused("best", "pathcoref (train|bootstrap)"):
        nlp(parser("Nothing happened."))
    with refused("best", "pathcoref (train|bootstrap)"):
        nlp.get_pipe(name).initialize(list)


def warnings_of(component, docs):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        list(component.pipe(docs))
    return [str(warning.message) for warning in caught]


@each_component
@pytest.mark.parametrize(
    "notation",
    [
        "Ada/NNP/nsubj>lost lost/VBD her/PRP$/nmod:poss>key key/NN/obj>lost",
        "It/PRP/nsubj>red is/VBZ/cop>red red/JJ",
        "She/PRP/nsubj>sat sat/VBD on/IN/case>it it/PRP/obl>sat",
    ],
)
def test_universal_dependencies_earn_one_warning(parser, name, notation):
    component = ours(parser, [name]).get_pipe(name)
    (message,) = warnings_of(component, [parser("Hello."), parse(notation), parse(notation)])
    assert "Universal Dependencies" in message and "en_core_web_sm" in message


@each_component
@pytest.mark.parametrize(
    "text", ["Mary sold her car.", "The dog barked. It ran.", "Mary's dog barked."]
)
def test_merged_noun_chunks_earn_one_warning(parser, name, text):
    docs = [merge_noun_chunks(parser(text)) for _ in range(2)]
    (message,) = warnings_of(ours(parser, [name]).get_pipe(name), docs)
    assert "Put merge_noun_chunks after" in message


def test_ordinary_parses_earn_no_warning(nlp, parser):
    text = (
        "The New York Times said that the United States had sold St. Mary's Hospital a year ago."
        "  \n \n  Its owner didn’t mind the\r\nloss, \ufeff or the\u00a0well-\nknown debt.   "
    )
    term, every_label = parser("She likes ice cream."), parser("word " * 60)
    with term.retokenize() as retokenizer:
        retokenizer.merge(term[2:4])
    for token, label in zip(every_label, parser.get_pipe("parser").labels, strict=False):
        token.dep_ = label
    merged = merge_entities(parser(text))
    assert "the United States" in [token.text for token in merged]
    docs = [parser(text), merged, resolve_long_text(nlp, text), term, every_label, parser("")]
    assert warnings_of(ours(parser).get_pipe("pronoun_resolver"), docs) == []


def test_another_components_model(blank):
    config = {"model": str(locations.MODELS / "paper" / "one_classifier")}
    with refused("pronoun_resolver cannot run the model", "a model for this component"):
        blank.add_pipe("pronoun_resolver", config=config)


def test_the_resolver_without_the_classifier(parser):
    with refused("has no use yet", "Add one_classifier before it"):
        ours(parser, ["one_anaphor_resolver"])(parser(TEXT))


def _an_array(folder):
    return max(folder.glob("*.npy"), key=lambda file: file.stat().st_size)


def _cut(file):
    file.write_bytes(file.read_bytes()[:-20])


def _change_meta(folder, **changes):
    meta = json.loads((folder / "meta.json").read_text())
    (folder / "meta.json").write_text(json.dumps(meta | changes))


DAMAGE = {
    "cut array": (lambda folder: _cut(_an_array(folder)), "Damaged.*checksum", "Restore"),
    "lost array": (lambda folder: _an_array(folder).unlink(), "Damaged.*npy", "Restore"),
    "cut index": (lambda folder: _cut(folder / "meta.json"), "Damaged", "Restore"),
    "lost index": (lambda folder: (folder / "meta.json").unlink(), "no meta.json", "Give a folder"),
    "newer": (lambda f: _change_meta(f, format_version=99), "format_version is 99", "Upgrade"),
    "older keys": (lambda f: _change_meta(f, key_scheme=0), "key_scheme is 0", "Run `pathcoref"),
    "newer keys": (lambda f: _change_meta(f, key_scheme=99), "key_scheme is 99", "Upgrade"),
}


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("setting", ["tables", "model"])
def test_a_damaged_or_newer_folder(blank, tmp_path, setting, damage):
    shipped = {"tables": locations.TABLES, "model": locations.MODELS / "paper/pronoun_resolver"}
    folder = shutil.copytree(shipped[setting], tmp_path / "mine")
    spoil, cause, fix = DAMAGE[damage]
    spoil(folder)
    with refused(cause, fix) as error:
        blank.add_pipe("pronoun_resolver", config={setting: str(folder)})
    assert "mine" in str(error.value)
    if setting == "tables":
        with refused(cause, fix):
            load_tables(folder)


def test_a_model_with_a_feature_of_a_newer_release(parser, tmp_path):
    folder = shutil.copytree(locations.MODELS / "paper/pronoun_resolver", tmp_path / "mine")
    features = json.loads((folder / "meta.json").read_text())["features"]
    _change_meta(folder, features=["telepathy", *features[1:]])
    with refused("feature 'telepathy'", "Upgrade"):
        ours(parser, ["pronoun_resolver"], model=str(folder))(parser(TEXT))


def test_a_damaged_saved_pipeline(tmp_path):
    nlp = spacy.blank("en")
    component = nlp.add_pipe("one_classifier", config={"model": "paper"})
    nlp.to_disk(tmp_path)
    _cut(_an_array(tmp_path / "one_classifier" / "model"))
    with refused("Damaged model in .*one_classifier", "Restore"):
        spacy.load(tmp_path)
    with refused("Damaged component in the given bytes", "Restore"):
        component.from_bytes(component.to_bytes()[:-20])


@pytest.mark.parametrize(
    ("data", "cause", "fix"),
    [
        ({"v": 99, "pronoun": "in a new form"}, "newer release.*version is 99", "Upgrade"),
        ({"v": 1, "pronoun": {"text": "her"}}, "damaged", "Run the pipeline"),
        ({"v": 1, "mentions": 3}, "damaged", "Run the pipeline"),
        ({"cluster": 3}, "damaged", "Run the pipeline"),
        ("her", "damaged", "Run the pipeline"),
    ],
)
def test_damaged_or_newer_results_on_a_doc(parser, data, cause, fix):
    doc = parser(TEXT)
    doc[2]._.coref_data = data
    for holder in (doc, doc[2]):
        with refused(cause, fix):
            _ = holder._.coref


@each_component
def test_explaining_a_token_without_a_record(nlp, name):
    with refused("'sold' has no record", r"doc\._\.coref\.pronouns"):
        nlp.get_pipe(name).explain(nlp(TEXT)[1])


def test_a_span_of_another_doc(nlp):
    with refused("Span of this Doc", "Slice it"):
        nlp(TEXT)._.coref.resolved_text(nlp(TEXT)[:3])
