"""Convert the labelled corpora and our own labels into one form, a file for each split."""

import re
import tarfile
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import srsly
import typer

from spacy_pathcoref.corpora.labels import LabelledText, MentionLabel, OneLabel
from spacy_pathcoref.corpora.pointers import one_in_context, pronoun_passages
from spacy_pathcoref.corpora.reading import read_labelled, write_labelled
from spacy_pathcoref.corpora.texts import read_texts

LABELS, WRITTEN = Path("assets/labels"), Path("assets/written")
GAP_SPLITS = {"development": "train", "validation": "dev", "test": "report"}
WRITTEN_DEV_EVERY = 11

Split = tuple[str, LabelledText]


def upstream(data: Path) -> Iterator[Split]:
    with tempfile.TemporaryDirectory() as scratch:
        for name in ("gum", "litbank", "gap"):
            folder = data / "upstream" / name
            if not folder.is_dir():
                with tarfile.open(folder.with_suffix(".tar.xz")) as archive:
                    archive.extractall(scratch, filter="data")
                folder = Path(scratch, name)
            yield from {"gum": gum, "litbank": litbank, "gap": gap}[name](folder)


def gum(folder: Path) -> Iterator[Split]:
    for section in (folder / "splits.md").read_text("utf-8").split("\n## ")[1:]:
        split = section.split()[0]
        for name in re.findall(r"GUM_(?!reddit)\w+", section) if split in ("train", "dev") else ():
            yield f"gum-{split}", read_labelled(folder / "dep" / f"{name}.conllu")[0]


def litbank(folder: Path) -> Iterator[Split]:
    splits = srsly.read_json(LABELS / "litbank-splits.json")
    for split, names in splits.items():  # type: ignore[union-attr]
        for name in names:
            yield f"litbank-{split}", read_labelled(folder / "coref/tsv" / f"{name}.ann")[0]


def gap(folder: Path) -> Iterator[Split]:
    for theirs, ours in GAP_SPLITS.items():
        yield from ((f"gap-{ours}", t) for t in read_labelled(folder / f"gap-{theirs}.tsv", "gap"))


def anc(data: Path) -> Iterator[Split]:
    for name in ("anc-train", "anc-report"):
        yield from ((name, text) for text in read_labelled(data / "gold" / f"{name}.jsonl.xz"))


def model_labelled(data: Path) -> Iterator[Split]:
    files = [*sorted(data.glob("raw/*.jsonl*")), data / "one/contexts.jsonl"]
    texts = {record.id: record.text for file in files for record in read_texts(file)}
    for row in srsly.read_jsonl(LABELS / "ones.jsonl"):
        if row["split"] != "held-out":  # type: ignore[index,call-overload]
            yield f"one-{row['sample']}-{row['split']}", one_in_context(row, texts)  # type: ignore
    rows = list(srsly.read_jsonl(LABELS / "pronouns.jsonl"))
    for row, text in zip(rows, pronoun_passages(rows, texts), strict=True):  # type: ignore
        yield f"passages-{row['split']}", text  # type: ignore


def written() -> Iterator[Split]:
    for file in sorted(WRITTEN.glob("*.txt")):
        name = "one-written" if file.stem == "ones" else "written"
        for number, text in enumerate(read_labelled(file)):
            yield f"{name}-{'train' if number % WRITTEN_DEV_EVERY else 'dev'}", text


def human_links(data: Path) -> Iterator[Split]:
    for record in read_texts(data / "one/human-links.jsonl"):
        row = record.fields
        text = LabelledText(record.id, record.text, record.place)
        text.ones = [OneLabel(row["s"], row["e"], "anaphoric", tuple(row["antecedent"]))]
        text.mentions = [MentionLabel(s, e, "antecedent") for s, e in [row["antecedent"], *row["chain"]]]
        yield "one-human-links", text


def main(data: Path, out: Path) -> None:
    splits = defaultdict(list)
    for source in (upstream(data), anc(data), model_labelled(data), written(), human_links(data)):
        for name, text in source:
            splits[name].append(text)
    for name, texts in splits.items():
        write_labelled(texts, out / f"{name}.jsonl")
        print(f"{name}: {len(texts)} texts")


if __name__ == "__main__":
    typer.run(main)
