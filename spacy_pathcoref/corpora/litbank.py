"""LitBank's `coref/tsv` (Bamman et al. 2020): labels in a .ann file, tokens in a .txt file."""

from collections.abc import Iterator
from pathlib import Path

from ..errors import PathcorefError
from ..files.decoding import numbered_lines
from ..files.paths import corpus_files, uncompressed
from .chains import label_pronouns
from .checks import checked
from .detokenising import detokenise
from .labels import LabelledText, MentionLabel, Offsets, QuoteLabel

ENDINGS = (".ann",)

_N_COLUMNS = {"MENTION": 9, "COREF": 3, "COP": 3, "APPOS": 3}


def read_litbank(path: Path) -> Iterator[LabelledText]:
    """Only people, places, organisations and vehicles are labelled: other pronouns are unknown."""
    for file in corpus_files(path, ENDINGS):
        token_file = uncompressed(file).with_suffix(".txt")
        text, offsets = detokenise(line.split() for _, line in numbered_lines(token_file))
        mentions = _read_mentions(file, text, offsets)
        pronouns = label_pronouns(text, mentions)
        yield checked(LabelledText(token_file.stem, text, f"{file}:1", "novel", mentions, pronouns))


def read_quotations(file: Path) -> list[QuoteLabel]:
    """Of `quotations/tsv`. The speakers are the chains of the same text in `coref/tsv`."""
    _, offsets = detokenise(line.split() for _, line in numbered_lines(file.with_suffix(".txt")))
    rows = [line.strip().split("\t") for _, line in numbered_lines(file)]
    speakers = {row[1]: row[2] for row in rows if row[0] == "ATTRIB"}
    quotes = []
    for _, name, *place, _ in (row for row in rows if row[0] == "QUOTE"):
        first_line, first, last_line, last = map(int, place)
        bounds = offsets[first_line][first][0], offsets[last_line][last][1]
        quotes.append(QuoteLabel(*bounds, speakers.get(name)))
    return quotes


def _read_mentions(file: Path, text: str, offsets: list[list[Offsets]]) -> list[MentionLabel]:
    spans: dict[str, tuple[Offsets, bool]] = {}
    links: list[tuple[str, list[str]]] = []
    for place, line in numbered_lines(file):
        if not line.strip():
            continue
        columns = line.strip().split("\t")
        if len(columns) != _N_COLUMNS.get(columns[0]):
            raise PathcorefError(
                f"{place}: not a LitBank row. Give MENTION with 9 columns, "
                "or COREF, COP or APPOS with 3, with tabs between them."
            )
        if columns[0] == "MENTION":
            spans[columns[1]] = _locate(columns, place, text, offsets), columns[8] != "PRON"
        else:
            links.append((place, columns))
    if not spans:
        raise PathcorefError(f"{file}:1: the file has no MENTION row. Label it, or move it away.")
    chains: dict[str, str] = {}
    described: dict[str, str] = {}
    for place, (relation, mention_id, target) in links:
        for named in [mention_id] if relation == "COREF" else [mention_id, target]:
            if named not in spans:
                raise PathcorefError(f"{place}: no mention {named!r}. Add its MENTION row.")
        (chains if relation == "COREF" else described)[mention_id] = target
    # A predicate or an apposition names the referent of what it describes, which may be another.
    while ready := [key for key, target in described.items() if target in chains]:
        for mention_id in ready:
            chains.setdefault(mention_id, chains[described.pop(mention_id)])
    return [
        MentionLabel(start, end, chains.get(mention_id, mention_id), noun)
        for mention_id, ((start, end), noun) in spans.items()
    ]


def _locate(columns: list[str], place: str, text: str, offsets: list[list[Offsets]]) -> Offsets:
    problem = PathcorefError(
        f"{place}: {columns[6]!r} is not at tokens {' '.join(columns[2:6])} of the .txt file. "
        "Count lines and tokens from 0, with the last token included."
    )
    try:
        first_line, first, last_line, last = map(int, columns[2:6])
        start, end = offsets[first_line][first][0], offsets[last_line][last][1]
    except (ValueError, IndexError) as error:
        raise problem from error
    if text[start:end].replace(" ", "") != columns[6].replace(" ", ""):
        raise problem
    return start, end
