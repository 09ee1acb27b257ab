import csv
import io
import json
import shutil

import pytest
import spacy
from spacy.tokens import DocBin

from spacy_pathcoref import cli, locations
from spacy_pathcoref.cli import resolve_pipeline
from spacy_pathcoref.cli.resolve_formats import Result, as_text
from spacy_pathcoref.components import long_texts
from spacy_pathcoref.files.texts import Record, Table
from spacy_pathcoref.rewriting import Replacement

ANN, ANN_RESOLVED = "Ann smiled. She was happy.", "Ann smiled. Ann was happy."
TOM, TOM_RESOLVED = "Tom left. He was tired.", "Tom left. Tom was tired."


@pytest.fixture(autouse=True)
def loads(nlp, monkeypatch, tmp_path):
    """The names of the pipelines asked for. The default is the shared one, to save loading it."""
    names, load = [], resolve_pipeline.load_pipeline

    def load_shared(name):
        names.append(name)
        return nlp if name == "en_core_web_sm" else load(name)

    monkeypatch.setattr(resolve_pipeline, "load_pipeline", load_shared)
    monkeypatch.chdir(tmp_path)
    return names


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    return write


@pytest.fixture
def resolve(capsys):
    def resolve(*arguments):
        assert cli.main(["resolve", *arguments]) == 0
        out, error = capsys.readouterr()
        assert error == ""
        return out

    return resolve


@pytest.fixture
def fail(capsys):
    def fail(*arguments):
        assert cli.main(["resolve", *arguments]) == 1
        (line,) = capsys.readouterr().err.splitlines()
        return line

    return fail


def json_lines(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def rows_of(text):
    return list(map(json.loads, text.splitlines()))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_plain_text_keeps_its_characters(resolve, write, encoding):
    text = "Ann read “Café\r\nSociety”.  She didn’t\r\nsmile.\r\n"
    assert resolve(write("a.txt", text.encode(encoding))) == text.replace("She", "Ann")


def test_a_guessed_encoding_is_named_and_a_given_one_is_not(resolve, write, capsys):
    path = write("a.txt", "Ann read “Café”. She left.".encode("cp1252"))
    assert cli.main(["resolve", path]) == 0
    out, error = capsys.readouterr()
    assert out == "Ann read “Café”. Ann left." == resolve(path, "--encoding", "cp1252")
    (line,) = error.splitlines()
    assert line.startswith("pathcoref: a.txt: read as Windows-1252")


def test_standard_input_and_folders_in_order(resolve, write, monkeypatch):
    def pipe(text):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(text.encode())))

    pipe(json_lines({"text": ANN}))
    assert resolve("--input-format", "jsonl") == json_lines({"text": ANN_RESOLVED})
    write("in/b.txt", "Rain fell.\n")
    write("in/a.txt", TOM)
    pipe(ANN)
    assert resolve("in", "-") == f"{TOM_RESOLVED}\nRain fell.\n{ANN_RESOLVED}"


@pytest.mark.parametrize("n_process", ["1", "2"])
def test_json_lines_keep_their_fields_and_order(resolve, write, monkeypatch, n_process):
    monkeypatch.setattr(long_texts, "_BATCH_PIECES", 1)

    def rows(*texts):
        return json_lines(*({"n": n, "body": t, "tags": [None]} for n, t in enumerate(texts)))

    path = write("a.jsonl", rows(ANN, "", TOM, "Half \ud83d\u2028an emoji"))
    expected = rows(ANN_RESOLVED, "", TOM_RESOLVED, "Half \ud83d\u2028an emoji")
    assert resolve(path, "--column", "body", "--n-process", n_process) == expected


def test_tables_keep_their_dialect_and_share_a_header(resolve, write):
    top = "Letters\r\nid;Text;note\r\n"
    write("a.csv", f'{top}1;{ANN};"a;b"\r\n;;\r\n')
    write("b.csv", f"id,Text,note\n2,{TOM},=1\n")
    assert resolve("a.csv", "b.csv") == f'{top}1;{ANN_RESOLVED};"a;b"\r\n2;{TOM_RESOLVED};=1\r\n'


@pytest.mark.parametrize(
    ("text", "start", "cell"),
    [("He left.", 0, "'@tom left."), ("- He left.", 2, "- @tom left."), ("a\rHe", 2, "a\r@tom")],
)
def test_a_cell_stays_one_cell_and_becomes_no_formula(text, start, cell):
    record = Record("1", text, "a.csv:2", table=Table(("text",), ",", "\n"))
    result = Result(record, "csv", None, [Replacement(start, start + 2, "@tom", 1.0)])
    written = io.StringIO("".join(as_text([result])), newline="")
    assert list(csv.reader(written)) == [["text"], [cell]]


def test_json_keeps_users_fields_apart(resolve, write):
    fields = {"id": 7, "chains": "mine", "fields": 1}
    (row,) = rows_of(
        resolve(write("a.jsonl", json_lines({**fields, "text": ANN})), "--format=json")
    )
    assert (row["id"], row["source"], row["fields"]) == ("7", "a.jsonl:1", fields)
    assert (row["text"], row["resolved_text"]) == (ANN, ANN_RESOLVED)
    (edit,) = row["replacements"]
    assert (ANN[edit["start_char"] : edit["end_char"]], edit["text"]) == ("She", "Ann")
    assert row["pronouns"][0]["referent"] == {"start_char": 0, "end_char": 3, "text": "Ann"}
    assert row["chains"][0]["main"]["text"] == "Ann" and row["ones"] == []


def test_minimal_and_names_reach_the_text(resolve, write, nlp):
    text = "Marsh smiled. Edith Marsh was happy. She left."
    for option in ("minimal", "names"):
        expected = nlp(text)._.coref.resolved_text(**{option: True})
        assert resolve(write("a.txt", text), f"--{option}") == expected


def test_html_is_one_page(resolve, write):
    page = resolve(write("a.txt", ANN), write("b.txt", TOM), "--format", "html")
    assert (page.count("<html"), page.count("<article>"), page.count("</html>")) == (1, 2, 1)


def test_a_docbin_is_parsed_only_where_it_must_be(resolve, write, parser):
    parsed = parser(ANN)
    parsed.ents = [parsed.char_span(0, 3, "HEROINE")]
    write("a.spacy", DocBin(docs=[parsed, parser.make_doc(TOM), parser("")]).to_bytes())
    assert resolve("a.spacy") == f"{ANN_RESOLVED}\n{TOM_RESOLVED}\n\n"
    assert rows_of(resolve("a.spacy", "--format=json"))[0]["chains"][0]["label"] == "HEROINE"


def test_a_saved_pipeline_keeps_all_but_the_options_given(tmp_path):
    shutil.copytree(locations.MODELS / "paper/pronoun_resolver", "mine/pronoun_resolver")
    saved = spacy.blank("en")
    config = {"model": str(tmp_path / "mine"), "threshold": 0.4, "genders": {"Kim": "fem"}}
    model = saved.add_pipe("pronoun_resolver", "links", config=config).to_bytes(exclude=["tables"])
    saved.to_disk("saved")
    shutil.move("mine", "moved")

    def build(name, model=None, tables=None, threshold=None):
        return resolve_pipeline.build_pipeline(
            name, model=model, tables=tables, threshold=threshold
        )

    def has_that_model(component):
        return component.to_bytes(exclude=["tables"]) == model

    nlp = build("saved", tables=str(locations.TABLES))
    assert nlp.pipe_names == ["links"] and nlp.get_pipe_config("links")["genders"] == {"Kim": "fem"}
    assert nlp.get_pipe("links").threshold == 0.4 and has_that_model(nlp.get_pipe("links"))
    changed = build("saved", model="default", threshold=0).get_pipe("links")
    assert changed.threshold == 0 and not has_that_model(changed)
    nlp = build("blank:en", model="moved")
    assert nlp.pipe_names == list(resolve_pipeline.FACTORIES)
    assert has_that_model(nlp.get_pipe("pronoun_resolver"))


@pytest.mark.parametrize("n_process", ["1", "2"])
def test_the_records_before_a_broken_line_are_kept(fail, write, tmp_path, n_process):
    write("a.jsonl", json_lines({"text": ANN}, {"text": TOM}) + '{"text": \n')
    assert "a.jsonl:3: broken JSON" in fail("a.jsonl", "-o", "new/out", "--n-process", n_process)
    kept = rows_of((tmp_path / "new/out").read_text())
    assert kept == [{"text": ANN_RESOLVED}, {"text": TOM_RESOLVED}]


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("a.csv", "body\nHi\n", ["--format=html"], "a.csv:1: no column 'text'"),
        ("a.txt", bytes(range(256)), [], "a.txt: is binary"),
        ("a.spacy", "Hi", [], "a.spacy: not a DocBin"),
        ("a.txt", "Hi", ["--pipeline", "en_missing"], "spacy download en_missing"),
        ("a.txt", "Hi", ["--pipeline", "blank:en"], "no dependency parse"),
    ],
)
def test_an_early_error_leaves_the_earlier_output(
    fail, write, tmp_path, name, content, options, message
):
    assert message in fail(write(name, content), "-o", write("out", "earlier"), *options)
    assert (tmp_path / "out").read_text() == "earlier"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["gone.txt"], "gone.txt: no such file"),
        (["long.txt"], "long.txt: longer than the limit"),
        (["--model", "gone"], "'gone'"),
        (["--tables", "gone"], "No tables in gone"),
        (["-o", "in"], "in is a folder"),
        (["-o", "long.txt/out"], "long.txt is not a folder"),
        *((["-o", o], "is also the input") for o in ("in/a.txt", "soft", "hard", "x/../in/a.txt")),
    ],
)
def test_paths_are_checked_before_the_pipeline_loads(
    fail, write, tmp_path, monkeypatch, loads, arguments, message
):
    monkeypatch.setattr(long_texts, "MAX_LENGTH", 100)
    source = tmp_path / write("in/a.txt", ANN)
    write("long.txt", ANN * 5)
    (tmp_path / "soft").symlink_to(source)
    (tmp_path / "hard").hardlink_to(source)
    assert message in fail("in", *arguments)
    assert source.read_text() == ANN and not loads


def test_a_redirected_input_is_not_overwritten(fail, write, tmp_path, monkeypatch):
    with (tmp_path / write("a.txt", ANN)).open() as stdin:
        monkeypatch.setattr("sys.stdin", stdin)
        assert "is also the input <stdin>" in fail("-o", "a.txt")


def test_progress_shows_on_a_terminal(write, capsys, monkeypatch):
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    assert cli.main(["resolve", write("a.txt", ANN)]) == 0
    out, error = capsys.readouterr()
    assert out == ANN_RESOLVED and "Resolving" in error
