"""The shipped tables, by themselves."""

import math
import shutil

import pytest

from spacy_pathcoref import load_tables, locations


@pytest.fixture(scope="module")
def tables():
    return load_tables()


@pytest.mark.parametrize(
    ("phrase", "gender"),
    [
        ("company", "neut"),
        ("the old company", "neut"),
        ("king", "masc"),
        ("mother", "fem"),
        ("soldiers", "plur"),
        ("Mary", "fem"),
        ("John Quillfeather", "masc"),
        ("Mrs. Quillfeather", "fem"),
        ("Ingrid and Paul", "plur"),
        ("herself", "fem"),
    ],
)
def test_gender(tables, phrase, gender):
    assert tables.gender(phrase)[gender] > 0.6


@pytest.mark.parametrize("phrase", ["company", "zzxqy", "", " ", "the", "😀", "Zoë's"])
@pytest.mark.parametrize("back_off", [True, False])
def test_any_phrase_has_four_shares(tables, phrase, back_off):
    shares = tables.gender(phrase, back_off=back_off)
    assert list(shares) == ["masc", "fem", "neut", "plur"]
    assert math.isclose(sum(shares.values()), 1, abs_tol=1e-5)
    assert min(shares.values()) > 0


def test_counts_alone_know_nothing_of_an_unseen_word(tables):
    assert set(tables.gender("zzxqy", back_off=False).values()) == {0.25}


def test_paths_tell_coreferent_from_disjoint(tables, parser):
    lost, saw = parser("John lost his job."), parser("John saw him.")
    own, other = tables.path(lost[0], lost[2]), tables.path(saw[0], saw[2])
    assert "lose" in own.pattern and "job" in own.pattern and "John" not in own.pattern
    assert own.same > own.different >= 0
    assert 0 <= other.coreference < 0.5 and 0.8 < own.coreference <= 1


def test_a_path_does_not_depend_on_its_ends_or_its_place(tables, parser):
    short, long = parser("John lost his job."), parser("Times were hard. The woman lost her job.")
    assert tables.path(short[0], short[2]) == tables.path(long[5], long[7])


def test_an_unseen_path_backs_off(tables, parser):
    doc = parser("John polished his astrolabe.")
    path = tables.path(doc[0], doc[2])
    assert (path.same, path.different) == (0, 0)
    assert 0.2 < path.coreference < 1


def test_there_is_no_path_across_sentences_or_docs(tables, parser):
    doc = parser("John left early. He was tired.")
    assert tables.path(doc[0], doc[4]) is None
    assert tables.path(doc[0], parser("John lost his job.")[2]) is None


def test_mutual_information(tables):
    assert tables.mi("eat", "dobj", "food") > 2
    assert tables.mi("eat", "dobj", "food") > tables.mi("eat", "dobj", "year")
    assert tables.mi("live", "in", "house") > tables.mi("live", "in", "hand")
    assert tables.mi("zzxqy", "dobj", "qqzzx") == 0.0


def test_a_folder_gives_what_the_shipped_tables_do(tables, tmp_path):
    copy = load_tables(str(shutil.copytree(locations.TABLES, tmp_path / "tables")))
    assert copy.gender("company") == tables.gender("company")
    assert copy.meta["totals"] == tables.meta["totals"]
