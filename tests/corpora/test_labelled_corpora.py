import csv
import io
import json
import re
from dataclasses import replace
from pathlib import Path

import pytest
import spacy
from spacy.tokens import DocBin

from spacy_pathcoref.corpora.labels import LabelledText, NameChoice, OneLabel, PronounLabel
from spacy_pathcoref.corpora.markup import parse_markup
from spacy_pathcoref.corpora.reading import read_labelled, write_labelled
from spacy_pathcoref.corpora.registry import readers
from spacy_pathcoref.errors import PathcorefError


def kinds(labelled):
    return [(labelled.text[p.start : p.end], p.kind) for p in labelled.pronouns]


def chain(labelled, name):
    return [labelled.text[m.start : m.end] for m in labelled.mentions if m.chain == name]


def conllu(rows):
    """Fill in the columns of rows given as "id form upos head relation misc"."""
    return re.sub(
        r"(?m)^(\d\S*) (\S+) (\S+) (\S+) (\S+) (\S+)$", r"\1\t\2\t_\t\3\t_\t_\t\4\t\5\t_\t\6", rows
    )


CONLLU = conllu("""# newdoc id = walk
# meta::genre = fiction
1 Her PRON 2 nmod:poss Entity=(2-animal(1-person)
2 dog NOUN 3 nsubj Entity=2)
3 led VERB 0 root _
4 Ana PROPN 3 obj Entity=(1-person
5 Ruiz PROPN 4 flat Entity=1)|SpaceAfter=No
6 . PUNCT 3 punct _

# newpar
1-2 It's _ _ _ _
1 It PRON 3 expl _
2 's AUX 3 cop _
3 clear ADJ 0 root _
4 they PRON 5 nsubj Entity=(3-person)|SplitAnte=1<3,2<3
5 hurried VERB 3 csubj _

1 It PRON 2 nsubj _
2 rained VERB 0 root _
3 on ADP 4 case _
4 her PRON 2 obl Entity=(1-person)
5 they PRON 6 nsubj _
6 say VERB 2 parataxis _
""")
CONLL2012 = """#begin document (nw/mill); part 000
nw/mill 0 0 The DT (1
nw/mill 0 1 mill NN 1)
nw/mill 0 2 did VBD -
nw/mill 0 3 n't RB -
nw/mill 0 4 pay VB (3)
nw/mill 0 5 its PRP$ (2|(1)
nw/mill 0 6 staff NN 2)
nw/mill 0 7 . . -

nw/mill 0 0 It PRP (3)
nw/mill 0 1 shocked VBD -
nw/mill 0 2 them PRP -
#end document
"""
LITBANK_TOKENS = 'Ida , a nurse , said " No . "\nShe did n\'t like it .\n'
LITBANK_LABELS = """MENTION\tT1\t0\t0\t0\t0\tIda\tPER\tPROP
MENTION\tT2\t0\t2\t0\t3\ta nurse\tPER\tNOM
MENTION\tT3\t1\t0\t1\t0\tShe\tPER\tPRON
APPOS\tT2\tT1
COREF\tT1\tIda-0
COREF\tT3\tIda-0
"""
GAP = (
    "ID\tText\tPronoun\tPronoun-offset\tA\tA-offset\tA-coref\tB\tB-offset\tB-coref\n"
    'g1\t"Hi," Ida told Eve. She left.\tShe\t20\tIda\t6\tTRUE\tEve\t15\tFALSE\n'
)


@pytest.mark.parametrize("line_end", ["\n", " \r\n"])
def test_conllu_gives_text_heads_and_every_kind(write, line_end):
    (text,) = read_labelled(write("a.conllu", CONLLU.replace("\n", line_end)))
    assert (text.id, text.genre) == ("walk", "fiction")
    assert text.text == "Her dog led Ana Ruiz.\n\nIt's clear they hurried It rained on her they say"
    assert kinds(text) == [
        *[("Her", "cataphoric"), ("It", "pleonastic"), ("they", "split")],
        *[("It", "unlinked"), ("her", "anaphoric"), ("they", "nounless")],
    ]
    heads = [[text.text[s:e] for s, e in m.heads] for m in text.mentions if m.noun]
    assert heads == [["dog"], ["Ana", "Ruiz"]]


def test_conllu_joins_the_parts_of_a_mention_and_counts_empty_ones(write):
    rows = """1 Men NOUN 2 nsubj Entity=(e1[1/2]-person)
2 came VERB 0 root _
2.1 they PRON _ _ Entity=(e1-person)
3 armed ADJ 1 amod Entity=(e1[2/2]-person)
"""
    with pytest.warns(UserWarning, match="skipped 1 mention"):
        (text,) = read_labelled(write("a.conllu", conllu(rows)))
    assert chain(text, "e1") == ["Men came armed"]
    assert text.mentions[0].heads == ((0, 3),)


def test_conll2012(write):
    (text,) = read_labelled(write("a.v4_gold_conll", CONLL2012))
    assert (text.id, text.genre) == ("nw/mill_000", "nw")
    assert text.text == "The mill didn't pay its staff. It shocked them"
    assert kinds(text) == [("its", "anaphoric"), ("It", "unlinked"), ("them", "unlinked")]
    assert chain(text, "1") == ["The mill", "its"]


@pytest.mark.parametrize("reader", [None, "conll2012"])
@pytest.mark.parametrize("auto", ["a.v4_auto_conll", "auto/all.auto_conll"])
def test_conll2012_takes_a_document_once_with_its_gold_tags(write, tmp_path, reader, auto):
    gold = write("a.v4_gold_conll", CONLL2012)
    only_auto = write(auto, CONLL2012 + CONLL2012.replace("part 000", "part 001"))
    places = [text.place for text in read_labelled(tmp_path, reader)]
    assert places == [f"{gold}:1", f"{only_auto}:15"]


NO_CHAINS = re.sub(r"(?m)^(nw.*) \S+$", r"\1 -", CONLL2012)


@pytest.mark.parametrize("reader", [None, "conll2012"])
def test_conll2012_skips_files_without_coreference(write, tmp_path, reader, caplog):
    write("a.gold_conll", NO_CHAINS)
    labelled = write("b.gold_conll", CONLL2012)
    assert [text.place for text in read_labelled(tmp_path, reader)] == [f"{labelled}:1"]
    assert "Skipped 1 file(s) without coreference" in caplog.text


@pytest.mark.parametrize(("ana", "dog"), [("1", "2"), ("person-1-Ana_Ruiz-Paz", "animal-2")])
def test_gums_three_columns(write, ana, dog):
    rows = [f"Ana\t({ana})", "fed\t_", f"her\t({dog}({ana})", f"dog\t{dog})", "it\t_"]
    lines = "".join(f"{number}\t{row}\n" for number, row in enumerate(rows))
    (text,) = read_labelled(write("walk.conll", f"# begin document \n{lines}# end document\n"))
    assert (text.id, kinds(text)) == ("walk", [("her", "anaphoric")])
    assert (chain(text, "1"), chain(text, "2")) == (["Ana", "her"], ["her dog"])


@pytest.mark.parametrize("closing", [r"\1)", r"person-\1)"])
def test_global_entity_tells_which_field_is_the_chain(write, closing):
    swapped = re.sub(r"(?<==)(\d)\)", closing, re.sub(r"\((\d)-(\w+)", r"(\2-\1-new", CONLLU))
    # One declaration holds for all the file's documents.
    older = write("old.conllu", f"# global.Entity = entity-GRP-infstat\n{swapped}\n{swapped}")
    (expected,) = read_labelled(write("new.conllu", CONLLU))
    found = [(text.mentions, text.pronouns) for text in read_labelled(older)]
    assert found == [(expected.mentions, expected.pronouns)] * 2


@pytest.mark.parametrize("name", ["ida.ann", "ida.ANN"])
def test_litbank_leaves_unlabelled_pronouns_unknown(write, name):
    write("ida.txt", LITBANK_TOKENS)
    (text,) = read_labelled(write(name, LITBANK_LABELS).parent)
    assert text.text == 'Ida, a nurse, said "No." She didn\'t like it.'
    assert kinds(text) == [("She", "anaphoric")]
    assert chain(text, "Ida-0") == ["Ida", "a nurse", "She"]


def test_gap(write):
    (text,) = read_labelled(write("any.name", GAP), "gap")
    assert text.choices == [NameChoice((20, 23), 6, 9, True), NameChoice((20, 23), 15, 18, False)]


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_gap_as_a_spreadsheet_saves_it(write, quoting):
    spoken = GAP + 'g2\t"Ida told Eve she left."\tshe\t14\tIda\t1\tTRUE\tEve\t10\tFALSE\n'
    header, *rows = [line.split("\t") for line in spoken.splitlines()]
    saved = io.StringIO()
    header = [f"{name.lower()} " for name in header]
    csv.writer(saved, delimiter="\t", quoting=quoting).writerows([header, *rows])
    expected = read_labelled(write("a.tsv", spoken))
    assert [text.text for text in expected] == [row[1] for row in rows]
    assert read_labelled(write("a.tsv", saved.getvalue())) == expected


def test_docbin(write):
    doc = spacy.blank("en")("Ida said she saw it")
    doc.spans["coref_clusters_1"] = [doc[0:1], doc[2:3]]
    doc.spans["other"] = [doc[4:5]]
    (text,) = read_labelled(write("a.spacy", DocBin(docs=[doc]).to_bytes()))
    assert kinds(text) == [("she", "anaphoric")]
    assert chain(text, "1") == ["Ida", "she"]


def test_simple_json_lines(write):
    row = {
        "text": "It seems Ida quit, and it hurt her.",
        "clusters": [[[9, 12], [31, 34]]],
        "pleonastic": [[0, 2]],
        "nounless": [[23, 25]],
    }
    (text,) = read_labelled(write("a.jsonl", json.dumps(row)))
    assert kinds(text) == [("It", "pleonastic"), ("it", "nounless"), ("her", "anaphoric")]


def test_full_json_lines_without_kinds(write):
    row = {
        "text": "Ida she it it it",
        "mentions": [{"s": 0, "e": 3, "c": "a", "noun": True, "core": [[0, 3]]}],
        "pronouns": [
            {"s": 4, "e": 7, "c": "a", "label": "implicit"},
            {"s": 8, "e": 10, "c": None, "label": "pleonastic"},
            {"s": 11, "e": 13, "c": None, "label": "implicit"},
            {"s": 14, "e": 16, "c": None},
        ],
    }
    (text,) = read_labelled(write("a.jsonl", json.dumps(row)))
    assert [p.kind for p in text.pronouns] == ["anaphoric", "pleonastic", "nounless", "unlinked"]


def test_markup_nests():
    text = parse_markup(r"[[Her](1) son](2) met [Ida](1) \[sic\]. [They](1+2) fed [it](3).")
    assert text.text == "Her son met Ida [sic]. They fed it."
    assert kinds(text) == [("Her", "cataphoric"), ("They", "split"), ("it", "nounless")]
    assert chain(text, "2") == ["Her son"]


def test_markup_links_each_one_to_the_nearest_antecedent():
    text = parse_markup(
        "[A mug](A), a red [one](anaphoric), [[one](numeric) pan](A), big [ones](anaphoric)"
    )
    assert [(one.use, one.antecedent) for one in text.ones] == [
        ("anaphoric", (0, 5)),
        ("numeric", None),
        ("anaphoric", (18, 25)),
    ]


@pytest.mark.parametrize("name", ["out.jsonl", "out.jsonl.xz"])
def test_a_mixed_folder_survives_writing_and_reading(write, tmp_path, name):
    write("in/a.conllu", CONLLU)
    write("in/b.tsv", GAP)
    write("in/c.txt", "[Zoé’s mug](A)\u2028 broke, so [one](anaphoric) came.\r\n")
    texts = read_labelled(tmp_path / "in")
    assert texts[2].ones == [OneLabel(21, 24, "anaphoric", (0, 9))]
    write_labelled(texts, tmp_path / name)
    again = read_labelled(tmp_path / name)
    assert [replace(t, place="") for t in again] == [replace(t, place="") for t in texts]


def test_a_users_reader_is_found_and_checked(write):
    @readers.register("tests.first_word.v1")
    def read_first_word(path):
        yield LabelledText("a", path.read_text(), pronouns=[PronounLabel(0, 2, "pleonastic")])

    assert kinds(read_labelled(write("a", "It rains"), "first_word")[0]) == [("It", "pleonastic")]
    with pytest.raises(PathcorefError, match="not a third-person pronoun"):
        read_labelled(write("a", "We run"), "tests.first_word.v1")
    with pytest.raises(PathcorefError, match="pathcoref.gap.v1"):
        read_labelled(write("a", ""), "gpa")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.conllu", CONLLU.replace("Entity=2)", "_"), ":3: a mention of '2' never ends"),
        ("a.conllu", CONLLU.replace("\tled\t", " led "), ":5: not a CoNLL-U row"),
        ("a.conllu", conllu("1 It PRON 0 root _"), ":1: no word has an Entity"),
        ("a.conll", CONLL2012.replace("(1\n", "-\n"), ":3: a mention of '1' ends but"),
        ("a.conll", CONLL2012.replace("(1\n", "1\n"), ":2: the last column"),
        ("a.conll", CONLL2012.replace("#end document", ""), ":1: the document never ends"),
        ("a.conll", NO_CHAINS, ":1: no word has a chain"),
        ("a.conll", CONLL2012.replace(" 0 0 The", " The"), ":2: cannot read these 4 columns"),
        ("ida.ann", LITBANK_LABELS.replace("a nurse", "a cook"), ":2: 'a cook' is not at"),
        ("ida.ann", "", ":1: the file has no MENTION"),
        ("a.tsv", GAP.replace("\t20\t", "\t21\t"), ":2: 'She' is not at offset"),
        ("a.tsv", "text\nHi\n", ":1: the header lacks ID"),
        ("a.spacy", "text", ": not a DocBin"),
        ("a.txt", "\n[Ida](X) left", ":2: .* unknown mark 'X'"),
        ("a.txt", "[Ida left", ":1: .* never closed"),
        ("a.txt", "[Ida] (1) left", ":1: .* lacks its"),
        ("a.txt", "[A mug](A) broke", ":1: .* no anaphor takes"),
        ("a.txt", "Ida left", ":1: the file has no"),
        ("a.jsonl", '{"text": "It", "pleonastic": [[0, 9]]}', ":1: .* not a span"),
        ("a.jsonl", '{"text": "Ida ran", "clusters": [[[1, 3]]]}', ":1: .* cuts a word"),
        ("a.jsonl", '{"text": "It", "clusters": [[0, 2]]}', ":1: clusters.0.0"),
        ("a.jsonl", '{"text": "It", "clusters": [], "pleonastc": []}', ":1: unknown key"),
        ("a.jsonl", '{"text": "It", "pleonastic": [[0, 2]], "nounless": [[0, 2]]}', ":1: .* twice"),
        ("a.jsonl", '{"text": "It", "pronouns": [{"s": 0, "e": 2, "c": 1}]}', ":1: .* no mentions"),
        ("a.jsonl", '{"text": "one", "ones": [{"s": 0, "e": 3, "use": "x"}]}', ":1: .* the use"),
        ("a.jsonl", '{"text": "It"}', ":1: the line has no labels"),
        ("a.jsonl", "", ": holds no labelled text"),
        ("a.xml", "<a/>", ": its ending names no format"),
    ],
)
def test_a_fault_is_one_line_with_its_place(write, name, content, message):
    write("ida.txt", LITBANK_TOKENS)
    with pytest.raises(PathcorefError, match=re.escape(name) + message) as error:
        read_labelled(write(name, content))
    assert "\n" not in str(error.value)


def test_the_manuals_samples_are_valid(write):
    manual = (Path(__file__).parents[2] / "docs" / "corpora.md").read_text(encoding="utf-8")
    samples = re.findall(r"```(jsonl|txt)\n(.*?)```", manual, re.DOTALL)
    assert samples
    for ending, sample in samples:
        assert read_labelled(write(f"sample.{ending}", sample))
