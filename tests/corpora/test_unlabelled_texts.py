import bz2
import csv
import gzip
import io
import json
import lzma
import zipfile

import pytest
import spacy
from spacy.tokens import DocBin

from spacy_pathcoref.components import long_texts
from spacy_pathcoref.errors import PathcorefError
from spacy_pathcoref.files import decoding, delimited, json_rows
from spacy_pathcoref.files.cells import write_row
from spacy_pathcoref.files.decoding import BLOCK_BYTES, read_lines
from spacy_pathcoref.files.paths import list_files
from spacy_pathcoref.files.texts import read_texts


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


@pytest.mark.parametrize(
    "text", ["BMW is a firm.", "OTTO left.", "Go.\fOn.", "\x1b[1mGo.\x1a", "Go\x01"]
)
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
    assert record.text == row["body"]


@pytest.mark.parametrize("delimiter", ",;\t")
def test_a_table_can_be_written_back(write, delimiter):
    rows = [["n", "Text", "n", ""], ["1", 'He said, "a; b".\n' * 20_000, "2", "x"]]
    original = io.StringIO()
    csv.writer(original, delimiter=delimiter).writerows(rows)
    content = "Letters\r\n" + original.getvalue()
    (record,) = read_texts(write("a.csv", content + delimiter * 3 + "\r\n\r\n"))
    assert record.row.table.heading + write_row(record.row, record.text) == content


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
        ("a.txt", bytes(range(256)) * 4, "a.txt:1: byte 0x00"),
        ("a.txt.gz", gzip.compress(b"He left.", mtime=0)[:-9], "a.txt.gz: cannot be read"),
        ("a.jsonl", '{"text": "a"}\n{"text": \n', "a.jsonl:2: broken JSON"),
        ("a.jsonl", '```json\n{"text": "a"}\n```', "a.jsonl:1: broken JSON .* at '```json'"),
        ("a.csv", "```\nid,text\n1,a\n```", "a.csv:4: the row has 1 .* starts '```'"),
        ("a.csv", "\n", "a.csv: is empty"),
        ("a.jsonl", '{"body": "a"}', "a.jsonl:1: no field 'text'"),
        ("a.jsonl", '{"text": null}', "a.jsonl:1: field 'text' is None"),
        ("a.csv", "kind,body\ntext,He left.\n", "a.csv:1: no column 'text'"),
        ("a.csv", "id,text\n1,Well, he left.\n", "a.csv:2: the row has 3 cells"),
        ("a.csv", 'id,text\n1,a\n2,"He left.\n3,b\n', "a.csv:3: broken row"),
        ("a.tsv", 'id\ttext\n1\t"Hi\n2\tb\n3\tsix 2"\n', "a.tsv:2: .* line 4.* --cell-quotes"),
        ("a.tsv", 'text\tsize\n"Tall\t6"\n', "a.tsv:2: a quote may"),
        ("a.csv", 'id,text\n1, "Hi\n2, six 2"\n', "a.csv:2: a quote may"),
        ("a.json", '[{"text": "a"},\n7]', r"a.json:2 \(item 2\): 7 is not a JSON object"),
        ("a.json", '[{"text": "a"}\n{"text": "b"}]', "a.json:2: broken JSON"),
        ("a.json", '[{"text": "a"},\n{"text":\n b}]', "a.json:3: broken JSON"),
        ("a.json", '[{"text": "a"}', "a.json:1: broken JSON"),
        ("a.json", '[{"text": "a"},', "a.json:1: broken JSON"),
        ("a.json", "[" * 5000, "a.json:1: the JSON is nested too deeply"),
        ("a.jsonl", '{"a":' * 5000, "a.jsonl:1: the JSON is nested too deeply"),
        ("a.jsonl", '{"a": ' + "9" * 5000 + "}", "a.jsonl:1: a number has too many digits"),
        ("a.conllu", "1\tHe\the\tPRON\n", "a.conllu: is a CoNLL-U .* `pathcoref convert`"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_fault_is_one_line_with_its_place(write, name, content, message):
    with pytest.raises(PathcorefError, match=message) as error:
        texts(write(name, content))
    assert "\n" not in str(error.value)


@pytest.mark.parametrize("stray", [b"\xe9", b"\x81", b"\0"])
@pytest.mark.parametrize("line", ["Zoé left.\n", "He said “no”.\r"])
def test_a_stray_byte_in_utf_8_is_refused_with_its_line(write, line, stray):
    good = line.encode() * 30
    with pytest.raises(PathcorefError, match=f"a.txt:31: byte {stray[0]:#04x}"):
        texts(write("a.txt", good + b"caf" + stray + b" au lait\n" + good))


@pytest.mark.parametrize("after", ["Zoé left.", "Zoé said “no”. " * 50, "\nZoé left.\n" * 50])
def test_a_stray_byte_before_the_first_accent_garbles_nothing(write, after):
    with pytest.raises(PathcorefError, match="a.txt:2: byte 0xa0"):
        texts(write("a.txt", b"Hi.\nGo\xa0on. " + after.encode()))


@pytest.mark.parametrize("text", ["He left. She came.", "id,text\n1,Zoé smiled.\n2,Zoé left.\n"])
@pytest.mark.parametrize("nuls", [b"\0", b"\0" * 4])
def test_a_nul_anywhere_is_not_taken_for_utf_16(text, nuls):
    for cut in range(len(text) + 1):
        line = text.count("\n", 0, cut) + 1
        with pytest.raises(PathcorefError, match=f":{line}: byte 0x00"):
            texts(io.BytesIO(text[:cut].encode() + nuls + text[cut:].encode()))


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "cp1252"])
def test_a_short_first_line_with_an_accent(write, encoding):
    text = "Zoé\nShe left the café.\n"
    assert texts(write("a.txt", text.encode(encoding))) == [text]


def test_the_id_column_is_found_as_the_text_column_is(write):
    (record,) = read_texts(write("a.csv", "Text, ID\nHi,7\n"))
    assert (record.id, record.fields) == ("7", {" ID": "7"})


def test_mixed_encodings_are_refused_with_a_fix_that_works(write):
    path = write("a.csv", "text\nZoé left.\n".encode() + b"caf\xe9\n" + "He’s here.\n".encode())
    with pytest.raises(PathcorefError, match="a.csv:3: .* --encoding utf-8 --on-error skip"):
        texts(path)
    assert texts(path, encoding="utf-8", on_bad_row=[].append) == ["Zoé left.", "He’s here."]


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.tsv", 'id\ttext\n1\t"I sold it," said Martin.\n', ['"I sold it," said Martin.']),
        ("a.tsv", 'id\ttext\n1\t"Hi\n2\tb\n', ['"Hi', "b"]),
        ("a.tsv", 'id\ttext\n1\t"Hi\n2\t"Go," he said.\n', ['"Hi', '"Go," he said.']),
        ("a.tsv", 'id\ttext\n1\t"A," I say\n2\t"B\n3\tC"\n', ['"A," I say', '"B', 'C"']),
        ("a.tsv", 'name\tsize\ttext\n"Tall\t6"\ta\n', ["a"]),
        ("a.tsv", 'id\ttext\n1\t"a ""b""\nc"\n2\t"d\te"\n', ['a "b"\nc', "d\te"]),
        ("a.tsv", 'text\tid\n"a\nb"\t1\n', ["a\nb"]),
        (
            "a.csv",
            '"id", "text"\n1,  "a, b"\n2, c\n3, "Go" he said\n',
            ["a, b", " c", ' "Go" he said'],
        ),
        ("a.csv", 'Title\r\n"row\nnumber",text\r\n1,a\r\n', ["a"]),
        ("a.csv", '"Letters\ntext,"sent\r\non"\na,May\n', ["a"]),
    ],
)
def test_quotes_as_people_type_them_are_read_and_written_back(write, name, content, expected):
    records = list(read_texts(write(name, content)))
    assert [record.text for record in records] == expected
    rows = [write_row(record.row, record.text) for record in records]
    assert records[0].row.table.heading + "".join(rows) == content


def test_a_text_column_whose_name_has_a_line_break(write):
    assert texts(write("a.csv", 'id,"Review\ntext"\n1,a\n'), column="review text") == ["a"]


def test_doubtful_quotes_are_read_as_told(write):
    path = write("a.tsv", 'id\ttext\n1\t"a\n2\tb"\n')
    assert texts(path, cell_quotes="literal") == ['"a', 'b"']
    assert texts(path, cell_quotes="enclose") == ["a\n2\tb"]


def test_doubtful_quotes_in_one_column_are_named_once(write, caplog):
    assert texts(write("a.tsv", 'text\n"a\nb"\n"c\nd"\n')) == ["a\nb", "c\nd"]
    (message,) = caplog.messages
    assert "a.tsv:2: a quote may enclose one cell that ends on line 3" in message


@pytest.mark.parametrize("block_bytes", [16, BLOCK_BYTES])
@pytest.mark.parametrize("indent", [None, 2])
def test_json_arrays_and_indented_objects(write, monkeypatch, indent, block_bytes):
    monkeypatch.setattr(decoding, "BLOCK_BYTES", block_bytes)
    rows = [{"text": f"Zoé ], {n}" * n, "more": {"text": [n]}} for n in range(9)]
    for content in (
        json.dumps(rows, indent=indent),
        "\n".join(json.dumps(row, indent=indent) for row in rows),
    ):
        records = read_texts(write("a.json", content))
        assert [{"text": record.text, **record.fields} for record in records] == rows


@pytest.mark.parametrize(
    ("name", "content", "lines"),
    [
        ("a.jsonl", b'{"text": "a"}\n{"text": \n{"text": "\xe9"}\n{}\n{"text": "z"}', [2, 3, 4]),
        ("a.json", b'[{"text": "a"},\n7,\n{"text": "\xe9"},\n{"text": "z"}]', [2, 3]),
        ("a.csv", b'id,text\n1,a\n2,b,c\n3,"d\n\xe9"\n4,"open\n5,z\n', [3, 5, 6]),
    ],
)
def test_a_bad_row_costs_only_itself(write, name, content, lines):
    faults = []
    path = write(name, content)
    assert texts(path, encoding="utf-8", on_bad_row=faults.append) == ["a", "z"]
    assert [int(str(fault).removeprefix(f"{path}:")[0]) for fault in faults] == lines


class Endless(io.RawIOBase):
    """Stands for a small compressed file that holds more than the memory."""

    def __init__(self, start, filling):
        self.start, self.filling, self.n_read = start, filling, 0

    def read(self, size):
        self.n_read += size
        assert self.n_read < 20 * BLOCK_BYTES, "read far beyond the limit"
        start, self.start = self.start, b""
        return start + self.filling * (size // len(self.filling))


@pytest.mark.parametrize(
    ("input_format", "start", "filling", "message"),
    [
        ("text", b"", b"He left.\n", "<stdin>: longer than the limit"),
        ("jsonl", b'{"text": "', b"a", ":1: longer than the limit"),
        ("jsonl", b'[{"text": "', b"a", ":1: longer than the limit"),
        ("csv", b"text\n", b"a", ":2: longer than the limit"),
        ("csv", b'text\n"', b"a\n", ":2: a quote is not closed within the limit"),
    ],
)
def test_reading_stops_at_a_limit(monkeypatch, input_format, start, filling, message):
    monkeypatch.setattr(long_texts, "MAX_LENGTH", 100_000)
    for module in (delimited, json_rows):
        monkeypatch.setattr(module, "MAX_ROW_LENGTH", 100_000)
    with pytest.raises(PathcorefError, match=message):
        texts(Endless(start, filling), input_format=input_format, encoding="utf-8")


def zipped(member):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as file:
        file.writestr(member, "<xml/>")
    return archive.getvalue()


@pytest.mark.parametrize("encoding", [None, "cp1252"])
@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.docx", zipped("_rels/.rels"), "a Word document. Convert"),
        ("a", zipped("word/document.xml"), "a Word document. Convert"),
        ("a.csv", zipped("xl/workbook.xml"), "an Excel workbook. Convert"),
        ("a.xls", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "an Excel workbook. Convert"),
        ("a.pdf", "%PDF-1.4\n1 0 obj", "a PDF file. Convert"),
        ("a.doc", r"{\rtf1\ansi He left.}", "an RTF document. Convert"),
        ("a.parquet", b"PAR1\x15\x04", "a Parquet file. Convert"),
        ("a.png", b"\x89PNG\r\n", "an image"),
        ("a.jsonl", gzip.compress(b"{}"), "compressed. Unpack"),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else value,
)
def test_another_programs_format_is_named(write, name, content, message, encoding):
    with pytest.raises(PathcorefError, match=f"{name}: is {message}"):
        texts(write(name, content), encoding=encoding)


def test_text_is_read_whatever_it_resembles(write):
    assert texts(write("a.doc", "PAR1 is a gene.")) == ["PAR1 is a gene."]
    assert texts(write("a.conllu", "Hi"), input_format="text") == ["Hi"]
