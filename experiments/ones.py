"""The shipped models for "one" on the held-out sample, and on anaphors that people linked."""

from collections import Counter

from sklearn.metrics import cohen_kappa_score
from spacy.tokens import Doc, Token

from spacy_pathcoref.components.sources import OUR_FACTORIES
from spacy_pathcoref.corpora.labels import LabelledText
from spacy_pathcoref.evaluation.figures import Figures, percent, table
from spacy_pathcoref.evaluation.one_scores import intervals, one_outcomes, summarise_ones
from spacy_pathcoref.records.views import Records

from .workbench import Workbench, our_labels

_MODELS = ("accurate", "default", "paper")


def _names_antecedent(head: Token | None, text: LabelledText, doc: Doc) -> bool:
    """Whether the noun heads a mention of the marked chain, or its set ("two of the cars")."""
    spans = (doc.char_span(m.start, m.end, alignment_mode="expand") for m in text.mentions)
    roots = [span.root for span in spans if span is not None]
    counting = (root for root in roots if root.pos_ not in ("NOUN", "PROPN"))
    sets = [t for root in counting for of in root.rights if of.lower_ == "of" for t in of.rights]
    return head is not None and head.lemma in [noun.lemma for noun in roots + sets]


def _human_links(bench: Workbench) -> str:
    """Without `pronoun_resolver`, because it was trained on some of these documents."""
    examples, rows = bench.examples("one-human-links"), []
    for model in _MODELS:
        n_anaphoric = n_right = 0
        for text, doc in bench.run(examples, components=OUR_FACTORIES[1:], model=model):
            for one in Records(doc).ones:
                if one.token.idx == text.ones[0].start:
                    n_anaphoric += one.use == "anaphoric"
                    n_right += _names_antecedent(one.head, text, doc)
        rows.append((f"`{model}`", n_anaphoric, n_right, percent(n_right / len(examples))))
    n_right = 0
    for text, doc, *_ in examples:
        nouns = [
            t
            for t in doc
            if t.idx < text.ones[0].start and t.pos_ in ("NOUN", "PROPN") and t.dep_ != "compound"
        ]
        n_right += _names_antecedent(nouns[-1] if nouns else None, text, doc)
    rows.append(("Nearest noun", len(examples), n_right, percent(n_right / len(examples))))
    return table(["System", "Taken as anaphoric", f"Right, of {len(examples)}", "%"], rows)


def _labels() -> Figures:
    rows = our_labels("ones")
    sizes = Counter((row["sample"], key) for row in rows for key in (row["split"], row["use"]))
    columns = ("train", "dev", "report", "held-out", "anaphoric")
    lines = [
        (sample, *(sizes[sample, key] for key in columns))
        for sample in ("fresh", "random", "hard", "extra", "treebank")
    ]
    yield "one-samples", table(["Sample", *columns], lines)
    pairs = [(row, row["second"]) for row in rows if "second" in row]
    uses = [(first["use"], second["use"]) for first, second in pairs]
    heads = [
        (first["antecedent"] or [0, 0])[1] == (second["antecedent"] or [0, 0])[1]
        for first, second in pairs
        if first["use"] == second["use"] == "anaphoric"
    ]
    line = (
        len(uses),
        sum(a == b for a, b in uses),
        f"{cohen_kappa_score(*zip(*uses, strict=True)):.2f}",
        f"{sum(heads)} of {len(heads)}",
    )
    yield (
        "one-agreement",
        table(["Labelled twice", "Same use", "Kappa", "Same antecedent"], [line], 0),
    )


def run(bench: Workbench) -> Figures:
    rows = []
    for name in ("one-fresh-report", "one-random-dev"):
        for model in _MODELS:
            found = one_outcomes(
                bench.run(bench.examples(name), components=OUR_FACTORIES, model=model)
            )
            bounds = intervals(found)
            cells = [
                f"{percent(score)} ({' to '.join(map(percent, bounds[key]))})"
                for key, score in summarise_ones(found).items()
            ]
            rows.append((name.removeprefix("one-"), f"`{model}`", len(found), *cells))
    yield (
        "one-results",
        table(
            ["Sample", "Model", "Tokens", "Use accuracy", "Anaphoric F1", "End-to-end F1"], rows, 2
        ),
    )
    yield "one-human-links", _human_links(bench)
    yield from _labels()
