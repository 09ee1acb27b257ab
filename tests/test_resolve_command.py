import bz2
import gzip
import io
import json
import lzma
import shutil
from dataclasses import asdict

import pytest
import spacy
from spacy.tokens import DocBin

from spacy_pathcoref import cli, locations, resolve_texts
from spacy_pathcoref.cli import resolve_pipeline, resolve_shards
from spacy_pathcoref.cli.resolve_formats import Result, as_text
from spacy_pathcoref.components import long_texts
from spacy_pathcoref.files.texts import read_texts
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
    ("cell", "name", "written"),
    [
        ("He left.", "@tom", "'@tom left."),
        ('"He left."', "=A1", '"\'=A1 left."'),
        ("- He left.", "@tom", "- @tom left."),
        ('"a\rHe"', "@tom", '"a\r@tom"'),
        ("He left.", "Tom, Jr.", '"Tom, Jr. left."'),
        ("He left.", '"=Tom"', '"""=Tom"" left."'),
    ],
)
def test_a_cell_stays_one_cell_and_becomes_no_formula(write, cell, name, written):
    (record,) = read_texts(write("a.csv", f"text\n{cell}\n"))
    start = record.text.index("He")
    result = Result(record, None, [Replacement(start, start + 2, name, 1.0)])
    assert as_text(result).text == written + "\n"


def test_other_fields_are_written_as_they_came(resolve, write):
    fields = '"a": 0.12345678901234567890123, "b":[1e400, 1.10, -0], "a": "\\u00e9"'
    path = write("a.jsonl", f'{{{fields}, "text":"{ANN}"}}\n')
    assert resolve(path) == f'{{{fields}, "text":"{ANN_RESOLVED}"}}\n'
    assert f'"fields": {{{fields}}}, "text"' in resolve(path, "--format=json")


def test_json_arrays_give_one_array_or_a_line_each(resolve, write):
    write("a.json", json.dumps([{"text": ANN, "n": [1]}, {"text": ""}], indent=2))
    write("b.json", json.dumps([{"text": TOM}]))
    expected = [{"text": ANN_RESOLVED, "n": [1]}, {"text": ""}, {"text": TOM_RESOLVED}]
    assert json.loads(resolve("a.json", "b.json")) == expected
    first, second = rows_of(resolve("a.json", "--format=json"))
    assert (first["fields"], second["source"]) == ({"n": [1]}, "a.json:8 (item 2)")


def test_cell_quotes_reach_the_reader(resolve, write):
    path = write("a.tsv", f'id\ttext\n1\t"Hi\n2\t{TOM}"\n')
    assert len(rows_of(resolve(path, "--cell-quotes=literal", "--format=json"))) == 2


@pytest.mark.parametrize(("ending", "module"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_the_output_is_compressed_by_its_ending(resolve, write, tmp_path, ending, module):
    resolve(write("a.jsonl", json_lines({"text": ANN})), "-o", f"out.jsonl.{ending}")
    written = module.decompress((tmp_path / f"out.jsonl.{ending}").read_bytes())
    assert written.decode() == json_lines({"text": ANN_RESOLVED})


@pytest.mark.parametrize(
    ("output", "fix"),
    [("o.jsonl.gz", "--format json"), ("o.html", "--format html"), ("o.csv", "another ending")],
)
def test_an_ending_that_asks_for_another_format_is_warned_of(resolve, write, capsys, output, fix):
    assert cli.main(["resolve", write("a.txt", ANN), "-o", output]) == 0
    (line,) = capsys.readouterr().err.splitlines()
    assert output in line and fix in line
    resolve("a.txt", "-o", output, "--format=text")


def test_skipping_lists_each_fault_and_resolves_the_rest(write, capsys, monkeypatch):
    monkeypatch.setattr(long_texts, "MAX_LENGTH", 100)
    write("in/a.jsonl", json_lines({"text": ANN}, {}, {"text": ANN * 5}, {"text": TOM}))
    write("in/b.pdf", "%PDF-1.4")
    write("in/c.json", f'[{{"text": "{ANN}"}}, {{"text": ')
    assert cli.main(["resolve", "gone.txt", "in", "--on-error=skip", "--format=json"]) == 1
    out, error = capsys.readouterr()
    resolved = [row["resolved_text"] for row in rows_of(out)]
    assert resolved == [ANN_RESOLVED, TOM_RESOLVED, ANN_RESOLVED]
    starts = ["gone.txt: no", "in/a.jsonl:2: no", "in/a.jsonl:3: longer", "in/b.pdf: is a PDF"]
    *faults, count = error.splitlines()
    for line, start in zip(faults, [*starts, "the rest of the file: in/c.json:1"], strict=True):
        assert line.startswith(f"pathcoref: Skipped {start}")
    assert count == "pathcoref: Bad rows or files skipped: 5. Documents resolved: 3."


def test_skipping_everything_leaves_the_earlier_output(resolve, write, tmp_path):
    options = ["--on-error=skip", "-o", write("out", "earlier")]
    assert cli.main(["resolve", write("a.pdf", "%PDF-1.4"), *options]) == 1
    assert (tmp_path / "out").read_text() == "earlier"


def test_a_pipeline_that_has_seen_many_words_is_loaded_again(resolve, write, monkeypatch, loads):
    monkeypatch.setattr(resolve_shards, "SHARD_RECORDS", 1)
    monkeypatch.setattr(resolve_pipeline, "_MOST_NEW_STRINGS", 40)
    words = " ".join(f"unseen{number}" for number in range(50))
    path = write("a.csv", f"text\n{words}\n{ANN}\nAnn smiled.\n")
    assert resolve(path) == f"text\n{words}\n{ANN_RESOLVED}\nAnn smiled.\n"
    assert len(loads) == 2


@pytest.mark.parametrize("unit", ["=", "!?", "https://example.com/"])
def test_the_tokenizer_never_sees_a_long_run_whole(resolve, write, nlp, monkeypatch, unit):
    run, tokenizer = unit * 8000, nlp.tokenizer

    def tokenize(text):
        assert len(text) < 500
        return tokenizer(text)

    monkeypatch.setattr(nlp, "tokenizer", tokenize)
    path = write("a.txt", f"{ANN}\n\n{run}\n\n{TOM}")
    assert resolve(path) == f"{ANN_RESOLVED}\n\n{run}\n\n{TOM_RESOLVED}"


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

    def build(name, **options):
        return resolve_pipeline.build_pipeline(resolve_pipeline.PipelineOptions(name, **options))

    def has_that_model(component):
        return component.to_bytes(exclude=["tables"]) == model

    nlp = build("saved", tables=str(locations.TABLES))
    assert nlp.pipe_names == ["links"] and nlp.get_pipe_config("links")["genders"] == {"Kim": "fem"}
    assert nlp.get_pipe("links").threshold == 0.4 and has_that_model(nlp.get_pipe("links"))
    changed = build("saved", model="default", threshold=0).get_pipe("links")
    assert changed.threshold == 0 and not has_that_model(changed)
    nlp = build("blank:en", model="moved")
    assert nlp.pipe_names == list(resolve_pipeline.OUR_FACTORIES)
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
        ("a.txt", bytes(range(256)), [], "a.txt:1: byte 0x00"),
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
        (["a.pdf"], "a.pdf: is a PDF"),
        (["a.conllu"], "a.conllu: is a CoNLL-U"),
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
    write("a.pdf", "%PDF-1.4")
    write("a.conllu", "1\tHe")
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


MARKDOWN = "# Café\r\n\r\nAnn smiled.  \r\n{} was *happy*.\r\n\r\n    print(she, she)\r\n\r\nEnd"
HTML = "<meta charset=x>\r<P title='She'>Ann likes “cafés”.\n<p>{} left.<script>she</script>\r\n"


@pytest.mark.parametrize(("name", "page"), [("a.md", MARKDOWN), ("a.HTM", HTML)])
@pytest.mark.parametrize(
    ("encoding", "mark"),
    [
        ("utf-8", ""),
        ("utf-8", "\ufeff"),
        ("utf-16-be", "\ufeff"),
        ("utf-16-le", ""),
        ("cp1252", ""),
    ],
)
def test_a_file_with_markup_keeps_its_bytes(write, capsysbinary, name, page, encoding, mark):
    before, after = ((mark + page.format(word)).encode(encoding) for word in ("She", "Ann"))
    assert cli.main(["resolve", write(name, before)]) == 0
    assert capsysbinary.readouterr().out == after
    assert cli.main(["resolve", write(f"{name}.gz", gzip.compress(before)), "-o", "b.gz"]) == 0
    with gzip.open("b.gz") as output:
        assert output.read() == after


def test_json_and_joined_files_are_utf_8(resolve, write):
    before, after = MARKDOWN.format("She"), MARKDOWN.format("Ann")
    first, second = (write(name, before.encode("utf-16")) for name in ("a.md", "b.md"))
    assert resolve(first, second) == f"{after}\n{after}"
    assert json.loads(resolve(first, "--format=json"))["resolved_text"] == after


def test_the_layout_option_wins_over_the_ending_and_reaches_fields(resolve, write, fail):
    text = f"Ann smiled.\n\n    She was happy.\n\n{TOM}"
    kept = text.replace("He", "Tom")
    assert resolve(write("a.md", text)) == kept
    assert resolve(write("a.txt", text), "--layout=markdown") == kept
    assert resolve("a.md", "--layout=text") == kept.replace("She", "Ann")
    rows = write("a.jsonl", json_lines({"text": text}))
    assert resolve(rows, "--layout=markdown") == json_lines({"text": kept})
    assert "a DocBin is tokenised already" in fail(write("a.spacy", ""), "--layout=html")


def test_quotations_and_confidence(resolve, write):
    path = write("a.txt", 'Ann smiled. "She was happy," said Tom.')
    assert "Ann was happy" in resolve(path)
    assert "She was happy" in resolve(path, "--no-quotes")
    assert "She was happy" in resolve(path, "--min-confidence=1")


STORY = 'Ann Lee smiled. She was happy. She left. "She is kind," said Tom. Lee came back.'


@pytest.mark.parametrize(
    ("flags", "options"),
    [
        ([], {}),
        (["--no-minimal", "--no-names"], {"minimal": False, "names": False}),
        (
            ["--quotes", "--min-confidence=0", "--format=json"],
            {"quotes": True, "min_confidence": 0},
        ),
    ],
)
def test_chunks_are_those_of_the_api(resolve, write, nlp, flags, options):
    path = write("a.jsonl", json_lines({"id": 7, "text": STORY}, {"text": " "}))
    (doc,) = resolve_texts(nlp, [STORY])
    passages = [(0, 30), (31, 65), (66, len(STORY))]
    assert rows_of(resolve(path, "--chunks=2", *flags)) == [
        {"id": "7", "source": "a.jsonl:1", "fields": {"id": 7}, "chunk": number, **asdict(chunk)}
        for number, chunk in enumerate(doc._.coref.chunks(passages, **options))
    ]


def test_chunks_of_a_folder_pass_over_an_image(write, capsys):
    write("in/a.png", b"\x89PNG")
    write("in/b.md", f"{TOM}\n\n    he = 1\n")
    assert cli.main(["resolve", "in", "--chunks=1", "--on-error=skip"]) == 1
    out, error = capsys.readouterr()
    assert "a.png: is an image" in error
    assert [row["resolved_text"] for row in rows_of(out)] == [
        "Tom left.",
        "Tom was tired.\n\n    he = 1\n",
    ]


@pytest.mark.parametrize("options", [["--chunks=0"], ["--chunks=2", "--format=html"]])
def test_chunks_need_a_count_and_json(capsys, options):
    with pytest.raises(SystemExit, match="2"):
        cli.main(["resolve", "a.txt", *options])
    assert "--chunks" in capsys.readouterr().err.splitlines()[-1]


CHAT = [
    {"role": "system", "content": "Be brief."},
    {"role": "user", "content": [{"type": "image"}, {"type": "text", "text": "Who was Zoë Hart?"}]},
    {"role": "assistant", "content": None, "tool_calls": []},
    {"role": "tool", "content": "Tom left. He was tired."},
    {"content": "Where did she live?", "role": "user"},
]


def test_messages_are_written_back_resolved(write, resolve):
    line = '{"n": 1.10, "messages": ' + json.dumps(CHAT) + "}\n"
    text = json.dumps({"text": ANN}) + "\n"
    expected = line.replace("did she", "did Zoë Hart") + text.replace(ANN, ANN_RESOLVED)
    assert resolve(write("chats.jsonl", line + text)) == expected


def test_messages_as_json(write, resolve):
    name = write("chats.jsonl", json.dumps({"id": 7, "log": CHAT}))
    row = json.loads(resolve(name, "--column", "log", "--format", "json"))
    assert (row["id"], [turn["message"] for turn in row["turns"]]) == ("7", [0, 1, 4])
    assert row["turns"][-1]["anaphors"][0]["referent"]["turn"] == 1


def test_a_name_is_the_speaker(write, resolve):
    messages = [{"role": "user", "name": "Ann Lee", "content": "I have the keys."}]
    row = json.loads(resolve(write("a.jsonl", json.dumps({"messages": messages})), "--speakers"))
    assert row["messages"][0]["content"] == "Ann Lee has the keys."


@pytest.mark.parametrize(
    ("row", "options", "message"),
    [
        ({"messages": ["Hello"]}, [], "a.jsonl:1: message 1 has no role"),
        ({"messages": [{"role": "user", "content": 3}]}, [], 'no text as its "content"'),
        ({"role": "user", "content": "Hello"}, [], "is one message"),
        ({"messages": CHAT}, ["--chunks", "2"], "Leave out --chunks"),
    ],
)
def test_faults_in_messages_are_named(write, capsys, row, options, message):
    assert cli.main(["resolve", write("a.jsonl", json.dumps(row)), *options]) == 1
    assert message in capsys.readouterr().err


@pytest.mark.parametrize(
    ("name", "frame"),
    [
        ("a.eml", "From: Zoë <z@example.org>\r\nSubject: Tom says he is late\r\n\r\n{}\r\n"),
        ("a.srt", "1\r\n00:00:01,000 --> 00:00:02,000\r\n{}\r\n"),
        ("a.vtt", "\ufeffWEBVTT\n\nNOTE Tom says he is late\n\n00:01.000 --> 00:02.000\n{}\n"),
    ],
)
def test_mail_and_subtitles_keep_their_bytes(write, resolve, tmp_path, name, frame):
    resolve(write(name, frame.format(ANN)), "-o", f"out/{name}")
    assert (tmp_path / "out" / name).read_bytes() == frame.format(ANN_RESOLVED).encode()
