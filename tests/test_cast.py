"""The config key `cast`, the command `cast`, and the file between them."""

import csv
import io
import json
from unicodedata import normalize

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from pipeline_helpers import ours

from spacy_pathcoref import PathcorefError
from spacy_pathcoref.cli import main, resolve_pipeline

RESOLVER = ["pronoun_resolver"]
BOOK = """Ruth Okafor came in. She was wet.

"Where is Sprout?" asked Ruth.

"In the barn," said Mr. Hale. He pointed.

Simon Lund was asleep there. Ruth shook him. Sprout woke.
"""
LISTED = [{"name": "Simon Lund", "aliases": ["Sprout"], "gender": "masc"}]


def cast_of(parser, text, cast):
    coref = ours(parser, RESOLVER, cast=cast)(parser(text))._.coref
    return {each.name: [mention.text for mention in each.mentions] for each in coref.entities}


def test_aliases_are_one_entity_with_the_listed_name(parser):
    cast = [{"name": "Simon Lund", "aliases": ["Sprout", "the cook"]}]
    found = cast_of(parser, "Sprout slept. The cook woke. Dr. Simon Lund ate.", cast)
    assert found == {"Simon Lund": ["Sprout", "The cook", "Dr. Simon Lund"]}


def test_a_listed_gender_decides_the_pronouns(parser):
    cast = [{"name": "Peter", "gender": "fem"}, {"name": "Anna", "gender": "masc"}]
    found = cast_of(parser, "Peter met Anna. He smiled, and she waved.", cast)
    assert found == {"Peter": ["Peter", "she"], "Anna": ["Anna", "He"]}


def test_a_listed_name_is_one_whatever_its_tag(parser):
    cast = [{"name": "Hope"}, {"name": "Will"}]
    found = cast_of(parser, "Hope waited. Will you come? Hope left.", cast)
    assert found == {"Hope": ["Hope", "Hope"]}


@pytest.mark.parametrize(
    "names",
    [["Henry I", "Henry II"], ["Joan of Arc", "Zoë Brontë"], ["Tom Hale, Jr.", "Tom Hale, Sr."]],
)
def test_names_of_any_shape_are_found(parser, names):
    text = normalize("NFD", " ".join(f"{name} rode off. Then {name} came back." for name in names))
    found = cast_of(parser, text, [{"name": name} for name in names])
    assert {name: len(mentions) for name, mentions in found.items()} == dict.fromkeys(names, 2)


def test_a_listed_name_does_not_take_the_common_noun(parser):
    listed_only = ours(parser, RESOLVER, cast=[{"name": "Rose"}], threshold=1.0)
    doc = listed_only(parser("Rose smiled. The gardener picked the rose. Rose left."))
    assert [mention.text for mention in doc._.coref.entities[0].mentions] == ["Rose", "Rose"]


def test_a_chunk_has_the_listed_name_of_one_who_is_mentioned_once(parser):
    doc = ours(parser, RESOLVER, cast=LISTED)(parser("Sprout slept."))
    assert doc._.coref.chunks([doc[:]])[0].entities == ["Simon Lund"]


def test_a_name_stays_where_it_is_the_point(parser):
    doc = ours(parser, RESOLVER, cast=LISTED)(parser("Simon Lund came. We all called him Sprout."))
    assert doc._.coref.resolved_text(list(doc.sents)[1], names=True).endswith(" Sprout.")


def test_the_alias_i_names_the_narrator(parser):
    cast = [{"name": "Hugh Lund", "aliases": ["I"]}]
    assert cast_of(parser, "I shut my door.", cast) == {"Hugh Lund": ["I", "my"]}


FORMS = ["Ruth Okafor", "Ruth", "Okafor", "Mrs. Okafor", "Dr. Okafor", "Miss Ruth Okafor"]


@given(
    st.permutations(FORMS), st.lists(st.sampled_from(FORMS), min_size=2, max_size=2, unique=True)
)
def test_two_listed_people_never_merge(parser, order, listed):
    text = " ".join(f'"I came," said {form}. She left.' for form in order)
    doc = ours(parser, RESOLVER, cast=[{"name": name} for name in listed])(parser(text))
    for name in listed:
        (chain,) = (each for each in doc._.coref.entities if each.name == name)
        assert set(chain.aliases) & set(listed) == {name}


@pytest.mark.parametrize(
    ("cast", "message"),
    [
        ("Ruth", "Give a list"),
        (["Ruth"], "Member 1 of the cast is 'Ruth'"),
        ([{"aliases": ["Ruth"]}], "has no name"),
        ([{"name": "Ruth", "alias": ["R"]}], "unknown key 'alias'"),
        ([{"name": "Ruth", "aliases": "Ruthie"}], "no list of strings"),
        ([{"name": "Ruth", "gender": "woman"}], "Use one of masc"),
        ([{"name": "Ruth"}, {"name": "Ann", "aliases": ["ruth"]}], "to both 'Ruth' and 'Ann'"),
    ],
)
def test_a_bad_cast_is_refused(parser, cast, message):
    with pytest.raises(PathcorefError, match=message):
        ours(parser, RESOLVER, cast=cast)


def test_a_saved_pipeline_keeps_its_cast(parser, tmp_path):
    name = 'Zoë "Z" O\'Hara: the $1 = 100% girl'
    ours(parser, RESOLVER, cast=[{"name": name, "aliases": ["Sprout"]}]).to_disk(tmp_path)
    assert spacy.load(tmp_path)(parser("Sprout slept."))._.coref.entities[0].name == name


@pytest.fixture
def run(parser, monkeypatch, tmp_path, capsys):
    def load(name):
        nlp = spacy.blank("en", vocab=parser.vocab)
        for component in parser.pipe_names:
            nlp.add_pipe(component, source=parser)
        return nlp

    def run(*arguments, status=0):
        assert main(arguments) == status
        return capsys.readouterr()[status]

    monkeypatch.setattr(resolve_pipeline, "load_pipeline", load)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "book.txt").write_text(BOOK)
    return run


def test_the_command_lists_the_characters(run):
    rows = {row["name"]: row for row in csv.DictReader(io.StringIO(run("cast", "book.txt")))}
    assert list(rows)[0] == "Ruth Okafor"
    assert list(rows["Ruth Okafor"].values()) == ["Ruth Okafor", "Ruth", "fem", "4", "1"]
    assert rows["Mr. Hale"]["quotations"] == "1"


@pytest.mark.parametrize("file", ["cast.csv", "cast.tsv", "cast.json"])
def test_an_unedited_list_reads_back_as_it_was(run, tmp_path, file):
    run("cast", "book.txt", "-o", file)
    written = (tmp_path / file).read_text()
    assert "may hold your edits" in run("cast", "book.txt", "-o", file, status=1)
    run("cast", "book.txt", "--cast", file, "-o", file)
    assert "Ruth Okafor" in written and (tmp_path / file).read_text() == written


@pytest.mark.parametrize(
    ("file", "content"),
    [
        ("cast.json", json.dumps(LISTED, indent=1).encode()),
        ("cast.csv", b"name,aliases,gender\nSimon Lund,Sprout; Si,masc\n"),
        (
            "cast.csv",
            'Cast\r\nName;Aliases;Gender;Age\r\nSimon Lund;"Si, Sprout";Male;9\r\n'.encode(
                "utf-16"
            ),
        ),
    ],
)
def test_resolve_reads_an_edited_list(run, tmp_path, file, content):
    (tmp_path / file).write_bytes(content)
    found = json.loads(run("resolve", "book.txt", "--cast", file, "--format", "json"))
    (simon,) = (each for each in found["entities"] if each["name"] == "Simon Lund")
    assert (simon["aliases"], simon["gender"]) == (["Sprout", "Simon Lund"], "masc")


def test_a_listed_character_who_is_not_in_the_book_stays_listed(run, tmp_path):
    (tmp_path / "cast.csv").write_text("name,aliases,notes\n=Nobody(),Nemo,cut\n")
    assert "'=Nobody(),Nemo,,0,0,cut\n" in run("cast", "book.txt", "--cast", "cast.csv")


def test_resolve_does_not_write_over_the_list(run, tmp_path):
    (tmp_path / "cast.csv").write_text("name\nRuth\n")
    error = run("resolve", "book.txt", "--cast", "cast.csv", "-o", "cast.csv", status=1)
    assert "is also the input" in error and (tmp_path / "cast.csv").read_text() == "name\nRuth\n"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("who,aliases\nRuth,\n", "no column 'name'"),
        ("name,gender\nRuth,fem\nAnn,girl\n", "cast.csv:3: the character has the gender 'girl'"),
        ("name,alises\nRuth,Ruthie\n", "has 'alises'. Call it 'aliases'"),
        ("name\nRuth\nRuth\n", "lists 'Ruth' twice"),
        ("name,aliases\n,Ruthie\n", "cast.csv:2: the character has no name"),
        ("name,aliases\nRuth,Ro\nRosa,Ro\n", "cast.csv: The cast gives 'Ro' to both"),
    ],
)
def test_a_bad_list_names_its_fault(run, tmp_path, content, message):
    (tmp_path / "cast.csv").write_text(content)
    error = run("resolve", "book.txt", "--cast", "cast.csv", status=1)
    assert message in error and "--column" not in error
