import bz2
import csv
import gzip
import io
import json
import lzma

import pytest
import spacy
from spacy.tokens import DocBin

from spacy_pathcoref.errors import PathcorefError
from spacy_pathcoref.files import decoding
from spacy_pathcoref.files.decoding import BLOCK_BYTES, read_lines
from spacy_pathcoref.files.texts import list_files, read_texts


def texts(source, **options):
    return [record.text for record in read_texts(source, **options)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize(
    "text", ["Zoé left.", "He’s here.\r\n", "It costs £5 – or €6.\rShe paid.\n\n", "BMW’s car."]
)
def test_every_encoding_gives_the_same_text(write, text, encoding):
    assert texts(write("a.txt", text.encode(encoding))) == [text]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
@pytest.mark.parametrize("offset", [-1, 0, 1])
def test_a_late_accent_at_the_edge_of_a_block(write, encoding, offset):
    text = ("He left.\r\n" * BLOCK_BYTES)[: 5 * BLOCK_BYTES + offset] + "é went." * 30_000
    lines = list(read_lines(write("a.txt", text.encode(encoding))))
    assert lines == text.splitlines(keepends=True)


def test_a_named_encoding_wins(write):
    assert texts(write("a.txt", "Zoé".encode("mac-roman")), encoding="mac-roman") == ["Zoé"]
    assert texts(write("a.txt", "Zoé".encode("utf-8-sig")), encoding="utf-8") == ["Zoé"]
    with pytest.raises(PathcorefError, match="a.txt:2: byte 0xe9"):
        texts(write("a.txt", b"Hi\nZo\xe9 left"), encoding="utf-8")
    with pytest.raises(PathcorefError, match="unknown encoding"):
        texts(write("a.txt", "Hi"), encoding="utf-9")


@pytest.mark.parametrize("text", ["BMW is a firm.", "OTTO left.", "Go.\fOn.", "\x1b[1mGo.\x1a"])
def test_ascii_is_neither_a_guess_nor_binary(write, text, caplog):
    assert texts(write("a.txt", text)) == [text]
    assert not caplog.records


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-le"])
@pytest.mark.parametrize("n_detected", range(97, 104))
def test_detection_cuts_no_character_in_two(write, monkeypatch, encoding, n_detected):
    monkeypatch.setattr(decoding, "DETECTED_BYTES", n_detected)
    text = "He left.\n" * 11 + "He’s here.\n" * 9
    assert texts(write("a.txt", text.encode(encoding))) == [text]


def test_a_byte_beyond_the_detection_is_not_misread(write, monkeypatch):
    monkeypatch.setattr(decoding, "DETECTED_BYTES", 50)
    with pytest.raises(PathcorefError, match="a.txt:10: byte 0xe9 .* --encoding"):
        texts(write("a.txt", b"He left.\n" * 9 + b"Zo\xe9 left."))


def test_json_lines_stream(monkeypatch):
    monkeypatch.setattr(decoding, "DETECTED_BYTES", BLOCK_BYTES)
    stream = io.BytesIO('{"text": "Zoé left."}\n'.encode() * 100_000)
    assert next(read_texts(stream, input_format="jsonl")).text == "Zoé left."
    assert stream.tell() <= 3 * BLOCK_BYTES


def test_standard_input(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"He left.\r\n")))
    assert texts("-") == ["He left.\r\n"]


@pytest.mark.parametrize(("ending", "module"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_compressed_json_lines_keep_their_fields(write, ending, module):
    row = {"id": 7, "body": "He\u2028left.", "tags": ["a"]}
    content = f"\n{json.dumps(row, ensure_ascii=False)}\n".encode()
    path = write(f"a.jsonl.{ending}", module.compress(content))
    (record,) = read_texts(path, column="body")
    assert (record.id, record.place, record.fields) == ("7", f"{path}:2", {"id": 7, "tags": ["a"]})
    assert list(record.with_text(record.text).items()) == list(row.items())


@pytest.mark.parametrize("delimiter", ",;\t")
def test_a_table_can_be_written_back(write, delimiter):
    rows = [["n", "Text", "n", ""], ["1", 'He said, "a; b".\n' * 20_000, "2", "x"]]
    original = io.StringIO()
    csv.writer(original, delimiter=delimiter).writerows(rows)
    content = "Letters\r\n" + original.getvalue()
    (record,) = read_texts(write("a.csv", content + delimiter * 3 + "\r\n\r\n"))
    copy = io.StringIO()
    writer = csv.writer(copy, **record.table.dialect)
    writer.writerows([record.table.header, record.with_text(record.text).values()])
    assert record.table.preamble + copy.getvalue() == content


def test_docbins_keep_their_docs(write):
    nlp = spacy.blank("en")
    doc = nlp("He left.")
    doc.user_data["source"] = "letter"
    path = write("a.spacy", DocBin(docs=[doc], store_user_data=True).to_bytes())
    (record,) = read_texts(path, vocab=nlp.vocab)
    assert (record.text, record.doc.user_data) == ("He left.", {"source": "letter"})


def test_folders_are_sorted_and_hidden_files_skipped(write, tmp_path):
    b, a, *_ = [write(name, "") for name in ["b.txt", "a/z.txt", ".swap", ".git/config"]]
    assert list_files([tmp_path, b]) == [a, b]
    with pytest.raises(PathcorefError, match="gone: no such file"):
        list_files([tmp_path / "gone"])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", bytes(range(256)) * 4, "a.txt: is binary"),
        ("a.txt.gz", gzip.compress(b"He left.", mtime=0)[:-9], "a.txt.gz: cannot be read"),
        ("a.jsonl", '{"text": "a"}\n{"text": \n', "a.jsonl:2: broken JSON"),
        ("a.jsonl", '{"body": "a"}', "a.jsonl:1: no field 'text'"),
        ("a.jsonl", '{"text": null}', "a.jsonl:1: field 'text' is None"),
        ("a.csv", "kind,body\ntext,He left.\n", "a.csv:1: no column 'text'"),
        ("a.csv", "id,text\n1,Well, he left.\n", "a.csv:2: the row has 3 cells"),
        ("a.csv", 'id,text\n1,a\n2,"He left.\n3,b\n', "a.csv:3: broken row"),
    ],
)
def test_a_fault_is_one_line_with_its_place(write, name, content, message):
    with pytest.raises(PathcorefError, match=message) as error:
        texts(write(name, content))
    assert "\n" not in str(error.value)
