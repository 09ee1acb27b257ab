"""Convert the labelled corpora and our own labels into one form, a file for each split."""

import json
import re
import tarfile
import tempfile
import zlib
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

import srsly

from spacy_pathcoref.cli.script import run_script
from spacy_pathcoref.corpora.biographies import biography
from spacy_pathcoref.corpora.labels import LabelledText, MentionLabel, OneLabel
from spacy_pathcoref.corpora.litbank import read_quotations
from spacy_pathcoref.corpora.pointers import (
    document_of,
    entity_passage,
    held_out_documents,
    novel,
    one_in_context,
    pronoun_passages,
)
from spacy_pathcoref.corpora.reading import read_labelled, write_labelled
from spacy_pathcoref.errors import PathcorefError
from spacy_pathcoref.files.decoding import json_objects, read_lines
from spacy_pathcoref.files.texts import read_texts
from spacy_pathcoref.training.recipes import HARD_KINDS, WRITTEN_FIELDS

LABELS, WRITTEN = Path("assets/labels"), Path("assets/written")
GAP_SPLITS = {"development": "train", "validation": "dev", "test": "report"}
# Neighbouring lines are often minimal pairs, so whole blocks of them are held out.
WRITTEN_BLOCK, WRITTEN_DEV_EVERY, FIELD_DEV_EVERY = 20, 11, 6
NON_COMMERCIAL = ("essay", "fiction", "letter", "podcast", "whow")
BIOGRAPHIES = {"dev": 150, "train": 700}
NOVEL = "books/stephen-leacock/arcadian-adventures-with-the-idle-rich#"

Split = tuple[str, LabelledText]


def upstream(data: Path) -> Iterator[Split]:
    for read in (gum, litbank, gap):
        if (path := next(data.glob(f"upstream/{read.__name__}.tar.*"), None)) is None:
            raise PathcorefError(
                f"{data}/upstream has no {read.__name__}.tar.gz. Run `spacy project assets`."
            )
        with tempfile.TemporaryDirectory() as scratch:
            # A layer may be packed apart, as in quotations-litbank.tar.xz.
            for packed in (path, *data.glob(f"upstream/*-{read.__name__}.tar.*")):
                with tarfile.open(packed) as archive:
                    archive.extractall(scratch, filter="data")
            yield from read(next(Path(scratch).iterdir()))


def gum(folder: Path) -> Iterator[Split]:
    for section in (folder / "splits.md").read_text("utf-8").split("\n## ")[1:]:
        split = section.split()[0]
        for name in re.findall(r"GUM_(?!reddit)\w+", section) if split in ("train", "dev") else ():
            (text,) = read_labelled(folder / "dep" / f"{name}.conllu")
            restricted = split == "train" and text.genre in NON_COMMERCIAL
            yield f"gum-{'noncommercial-' * restricted}{split}", text
            if split == "dev":
                yield "gum-full-dev", text


def litbank(folder: Path) -> Iterator[Split]:
    splits = json.loads((LABELS / "litbank-splits.json").read_bytes())
    for split, names in splits.items():
        for name in names:
            (text,) = read_labelled(folder / "coref/tsv" / f"{name}.ann")
            text.quotes = read_quotations(folder / "quotations/tsv" / f"{name}.ann")
            yield f"litbank-{split}", text
            if split == "dev":
                yield "litbank-full-dev", text


def gap(folder: Path) -> Iterator[Split]:
    for theirs, ours in GAP_SPLITS.items():
        yield from ((f"gap-{ours}", t) for t in read_labelled(folder / f"gap-{theirs}.tsv", "gap"))


def read_jsonl(path: Path) -> list[dict[str, Any]]:
    return [row for _, row in json_objects(read_lines(path), str(path))]


def scoring_files(data: Path, out: Path) -> dict[str, list[LabelledText]]:
    """The ANC, and the very files that the peers were scored on, which list no cataphors."""
    antecedents = (
        {
            "id": row["id"],
            "pronoun": row["text"][p["s"] : p["e"]],
            "antecedent": row["text"][slice(*p["antecedent"])],
        }
        for row in read_jsonl(data / "gold/anc-report.jsonl.xz")
        for p in row["pronouns"]
        if p["c"] is not None
    )
    out.mkdir(parents=True, exist_ok=True)
    srsly.write_jsonl(out / "anc-report-antecedents.jsonl", antecedents)
    names = ("anc-train", "anc-report", "gum-dev", "litbank-dev")
    return {name: read_labelled(data / "gold" / f"{name}.jsonl.xz") for name in names}


def model_labelled(data: Path) -> Iterator[Split]:
    files = [*sorted(data.glob("raw/*.jsonl*")), data / "one/contexts.jsonl"]
    texts = {record.id: record.text for file in files for record in read_texts(file)}
    for row in read_jsonl(LABELS / "ones.jsonl"):
        restricted = any(f"GUM_{genre}_" in row["id"] for genre in NON_COMMERCIAL)
        if row["split"] != "held-out" and not restricted:
            yield f"one-{row['sample']}-{row['split']}", one_in_context(row, texts)
    whole = "\n\n".join(text for name, text in texts.items() if name.startswith(NOVEL))
    yield "novel", LabelledText(NOVEL, whole)
    for row in read_jsonl(LABELS / "entities.jsonl"):
        name = "stories" if row["id"].startswith("books/") else "articles"
        yield f"{name}-{row['split']}", entity_passage(row, texts)
    for row in read_jsonl(LABELS / "novels.jsonl"):
        yield f"novels-{row['split']}", novel(row, texts)
    rows = read_jsonl(LABELS / "pronouns.jsonl")
    for row, text in zip(rows, pronoun_passages(rows, texts), strict=True):
        yield f"passages-{row['split']}", text
    yield from biographies(texts)


def biographies(texts: dict[str, str]) -> Iterator[Split]:
    """Of articles without a dev or report label. `wikipedia-bios` is kept to measure search."""
    files = (LABELS / f"{name}.jsonl" for name in ("ones", "pronouns", "entities"))
    held_out = held_out_documents(row for file in files for row in read_jsonl(file))
    openings = (name for name in texts if re.fullmatch(r"wikipedia-[abc]/\d+(#1)?", name))
    free = (name for name in openings if document_of(name) not in held_out)
    drawn = sorted(free, key=lambda name: zlib.crc32(name.encode()))
    found = filter(None, (biography(name, texts[name]) for name in drawn))
    for split, size in BIOGRAPHIES.items():
        yield from ((f"biographies-{split}", text) for text in islice(found, size))


def debian(file: Path) -> Iterator[Split]:
    texts = {record.id: record.text for record in read_texts(file)}
    rows = read_jsonl(LABELS / "pronouns-debian.jsonl")
    passages = zip(rows, pronoun_passages(rows, texts), strict=True)
    labelled = [(text.genre, row, text) for row, text in passages]
    for row in read_jsonl(LABELS / "entities-debian.jsonl"):
        labelled.append(("manual-entities", row, entity_passage(row, texts)))
    for name, row, text in labelled:
        if zlib.crc32(text.text.encode()) != row["crc32"]:
            raise PathcorefError(
                f"{row['id']} in {file} is not the text that was labelled. "
                "Run scripts/debian_texts.py again."
            )
        yield f"{name}-{row['split']}", text


def written() -> Iterator[Split]:
    for file in sorted(WRITTEN.glob("*.txt")):
        topic = file.stem.removeprefix("pronouns-")
        name = topic if topic in WRITTEN_FIELDS + HARD_KINDS else "written"
        name = {
            "ones": "one-written",
            "entities": "written-entities",
            "names": "written-names",
        }.get(topic, name)
        every = FIELD_DEV_EVERY if topic in WRITTEN_FIELDS else WRITTEN_DEV_EVERY
        for number, text in enumerate(read_labelled(file)):
            held_out = number // WRITTEN_BLOCK % every == every // 2
            yield f"{name}-{'dev' if held_out else 'train'}", text


def human_links(data: Path) -> Iterator[Split]:
    for record in read_texts(data / "one/human-links.jsonl"):
        row = record.fields
        text = LabelledText(record.id, record.text, record.place)
        text.ones = [OneLabel(row["s"], row["e"], "anaphoric", tuple(row["antecedent"]))]
        text.mentions = [
            MentionLabel(s, e, "antecedent") for s, e in [row["antecedent"], *row["chain"]]
        ]
        yield "one-human-links", text


def main(
    out: Path, data: Path | None = None, manuals: Path | None = None, fetched_only: bool = False
) -> None:
    """Without `data`, only the texts that we wrote, which are the demo's corpus.

    `manuals` is the file that scripts/debian_texts.py wrote. `fetched_only` reads no more of `data`
    than `spacy project assets` fetches, and puts the splits to train on in a subfolder, `train`.
    """
    splits = defaultdict(list)
    unfetchable = None if fetched_only else data
    sources = [upstream(data)] if data else []
    sources += [model_labelled(unfetchable), human_links(unfetchable)] if unfetchable else []
    for name, text in chain(written(), *sources, debian(manuals) if manuals else ()):
        splits[name].append(text)
    for name, texts in (splits | (scoring_files(unfetchable, out) if unfetchable else {})).items():
        to_train_on = name.endswith("-train") and not re.search(
            "noncommercial|entities|names", name
        )
        folder = out / "train" if fetched_only and to_train_on else out
        write_labelled(texts, folder / f"{name}.jsonl")
        print(f"{name}: {len(texts)} texts")


if __name__ == "__main__":
    run_script(main)
