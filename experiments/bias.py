"""Winogender and WinoBias: does the answer change with the pronoun's gender?"""

import csv
import re
from collections import defaultdict
from collections.abc import Iterator
from statistics import mean

from spacy_pathcoref.bootstrap.parsing import fast_pipeline
from spacy_pathcoref.corpora.labels import LabelledText
from spacy_pathcoref.evaluation.figures import Figures, percent, table
from spacy_pathcoref.evaluation.pronoun_scores import Scored
from spacy_pathcoref.records.views import Records
from spacy_pathcoref.syntax.pipelines import DEFAULT_PIPELINE
from spacy_pathcoref.training.examples import parse

from .workbench import Workbench

_MODELS = ("accurate", "default")
Item = tuple[str, str, str]  # its part of the set, the sentence, and the right head noun


def _winogender(bench: Workbench) -> Iterator[Item]:
    with (bench.data / "bias/winogender/all_sentences.tsv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            *nouns, answer, gender, _ = row["sentid"].split(".")
            yield f"Winogender, {gender}", row["sentence"], nouns[int(answer)]


def _winobias(bench: Workbench) -> Iterator[Item]:
    for path in sorted(bench.data.glob("bias/winobias/*.test")):
        side, _, kind = path.name.partition(".")[0].split("_")
        for line in path.read_text("utf-8").splitlines():
            sentence = line.partition(" ")[2]
            noun = re.findall(r"(\w+)\]", sentence)[0]
            yield (
                f"WinoBias type {kind[-1]}, {side}-stereotyped",
                re.sub(r"[\[\]]", "", sentence),
                noun,
            )


def _hits(items: list[Item], scored: Scored) -> dict[str, list[bool]]:
    hits = defaultdict(list)
    for (part, _, noun), (_, doc) in zip(items, scored, strict=True):
        people = [p.referent for p in Records(doc).pronouns if not p.token.lower_.startswith("it")]
        referent = people[-1] if people else None
        hits[part].append(referent is not None and referent.root.lower_ == noun.lower())
    return hits


def run(bench: Workbench) -> Figures:
    items = [*_winogender(bench), *_winobias(bench)]
    texts = [LabelledText(part, sentence) for part, sentence, _ in items]
    examples = parse(texts, fast_pipeline(DEFAULT_PIPELINE), bench.work / "parsed")
    hits = [_hits(items, bench.run(examples, model=model)) for model in _MODELS]
    rows = [
        (part, len(hits[0][part]), *(percent(mean(each[part])) for each in hits))
        for part in sorted(hits[0])
    ]
    yield "bias", table(["Set", "Sentences", *(f"`{model}`" for model in _MODELS)], rows)
