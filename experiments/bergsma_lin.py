"""The experiments of Bergsma & Lin (2006) with our tables and `model = "paper"`."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
import srsly
from scipy.stats import binomtest
from sklearn.metrics import precision_recall_fscore_support

from spacy_pathcoref.bootstrap.parsing import fast_pipeline
from spacy_pathcoref.bootstrap.published_gender import read_published
from spacy_pathcoref.bundles import Bundle
from spacy_pathcoref.evaluation.figures import Figures, percent, table
from spacy_pathcoref.evaluation.pronoun_scores import ChainFinder
from spacy_pathcoref.models.features import ranked
from spacy_pathcoref.pronouns.discourse import Discourse
from spacy_pathcoref.pronouns.paper import PaperModel
from spacy_pathcoref.syntax import lexicon
from spacy_pathcoref.syntax.pipelines import DEFAULT_PIPELINE
from spacy_pathcoref.syntax.tokens import Tokens
from spacy_pathcoref.tables.lookup import TableLookup, Tables
from spacy_pathcoref.training import paper_pronouns

from .workbench import Workbench, new_plot, without_priors

_SETS = ("anc-report", "gum-dev", "litbank-dev")
_ABLATIONS = {
    "No probabilistic features": ["gender", "mi", "path"],
    "No gender": ["gender"],
    "No MI": ["mi"],
    "No C(p)": ["path"],
}
_PAPER_TABLE_5 = (36.7, 58.1, 65.8, 71.3, 72.3, 73.9, 93.2)
_PAPER_TABLE_4 = {
    "company": "0.6 / 0.1 / 98.1 / 1.2",
    "Condoleeza Rice": "4.0 / 92.7 / 0.0 / 3.2",
    "Pat": "58.3 / 30.6 / 6.2 / 4.9",
    "president": "94.1 / 3.0 / 1.5 / 1.4",
    "wife": "9.9 / 83.3 / 0.8 / 6.1",
}
# Our own sentences on the patterns of Tables 1 and 2, with the two terminals starred.
_PATTERNS = {
    "coreferent": (
        "*Anders left the farm to *his wife.",
        "The *council says *it intends to appeal.",
        "The *thief was punished for *his crime.",
        "We left *Maria to fend for *herself.",
        "*Peter lost *his job.",
        "The god created the *world and populated *it.",
        "The *generals consolidated *their power.",
        "The *striker suffered a tear in *his knee ligament.",
    ),
    "non-coreferent": (
        "*Peter thanked the guide for *his assistance.",
        "The *manager wanted *her to lie.",
        "We threw the *toys into *their pool.",
        "The union used the *strike to *its advantage.",
        "*Laura suspended *her.",
        "The *guests were *their relatives.",
        "The *company met *its demands.",
        "The city put *housing at the top of *its list.",
    ),
}


class Ranking(NamedTuple):
    """The candidates of the pronouns that have a noun antecedent."""

    n_pronouns: int
    query_of: np.ndarray
    right: np.ndarray
    margins: np.ndarray
    nearness: np.ndarray

    def best(self, scores: np.ndarray, top_n: int = 1) -> tuple[np.ndarray, np.ndarray]:
        """By pronoun: whether one of its best candidates is right, and the best score."""
        order, bounds = ranked(scores, self.query_of, self.n_pronouns)
        query = self.query_of[order]
        within = np.arange(len(order)) - np.array(bounds)[query] < top_n
        top = np.full(self.n_pronouns, -np.inf)
        np.maximum.at(top, self.query_of, scores)
        return np.bincount(query, self.right[order] & within, self.n_pronouns) > 0, top


def _rank(bench: Workbench, name: str, model: Bundle, tables: Bundle) -> Ranking:
    examples = bench.examples(name)
    discourse = Discourse(Tokens([example.doc for example in examples]), TableLookup(tables))
    tokens, mentions = discourse.tokens, discourse.mentions
    query_of, candidate, margins = PaperModel(model).margins(discourse)
    offsets = tokens.doc_offsets[mentions.doc]
    starts, ends = (
        tokens.char_start[mentions.start] - offsets,
        tokens.char_end[mentions.end - 1] - offsets,
    )
    finders = [ChainFinder(example.labels, example.doc) for example in examples]
    chains = [
        finders[doc](examples[doc].doc.char_span(start, end))
        for doc, start, end in zip(
            mentions.doc.tolist(), starts.tolist(), ends.tolist(), strict=True
        )
    ]
    labels = [
        (doc, p) for doc, e in enumerate(examples) for p in e.labels.pronouns if p.chain is not None
    ]
    numbers = {(doc, label.start): number for number, (doc, label) in enumerate(labels)}
    number = np.array([numbers.get((mentions.doc[p], starts[p]), -1) for p in discourse.pronouns])[
        query_of
    ]
    kept = number >= 0
    right = [
        chains[c] == labels[n][1].chain for n, c in zip(number[kept], candidate[kept], strict=True)
    ]
    nearness = np.where(mentions.group[candidate] < 0, candidate, -1.0)
    return Ranking(len(labels), number[kept], np.array(right), margins[kept], nearness[kept])


def _train(bench: Workbench, tables: Bundle, without: list[str]) -> Bundle:
    settings = bench.settings(paper_pronouns={"without": without})
    return paper_pronouns.train(bench.examples("anc-train"), tables, settings, [])


def _against(hits: np.ndarray, full: np.ndarray) -> str:
    """The accuracy, with McNemar's exact test against the full system."""
    differ = int((hits != full).sum())
    p_value = binomtest(int((hits & ~full).sum()), differ).pvalue if differ else 1.0
    return f"{percent(hits.mean())} (p {'< 0.001' if p_value < 0.001 else f'= {p_value:.3f}'})"


def run(bench: Workbench) -> Figures:
    model = _train(bench, bench.tables, [])
    rankings = [_rank(bench, name, model, bench.tables) for name in _SETS]
    full = [ranking.best(ranking.margins)[0] for ranking in rankings]

    def retrained(tables: Bundle, without: list[str]) -> list[str]:
        other = _train(bench, tables, without)
        others = (_rank(bench, name, other, tables) for name in _SETS)
        return [_against(r.best(r.margins)[0], hits) for r, hits in zip(others, full, strict=True)]

    rows = {"Previous noun": [percent(r.best(r.nearness)[0].mean()) for r in rankings]}
    rows |= {name: retrained(bench.tables, without) for name, without in _ABLATIONS.items()}
    rows["Full system"] = [percent(hits.mean()) for hits in full]
    rows["Upper bound"] = [percent(r.best(r.margins, top_n=1000)[0].mean()) for r in rankings]
    lines = [
        (name, paper, *ours)
        for (name, ours), paper in zip(rows.items(), _PAPER_TABLE_5, strict=True)
    ]
    yield "paper-table-5", table(["System", "Paper, ANC", *_SETS], lines)

    meta = bench.tables.meta
    enhanced = Bundle(
        "tables",
        meta | {"settings": meta["settings"] | {"mi": {"path_enhanced": True}}},
        bench.tables.arrays,
    )
    validated = [
        _train(bench, t, []).meta["cross_validated_accuracy"] for t in (bench.tables, enhanced)
    ]
    yield (
        "paper-enhanced-mi",
        table(
            ["MI", "anc-train, cross-validated", *_SETS],
            [
                ("Plain", f"{validated[0]:.1f}", *rows["Full system"]),
                ("Path-enhanced", f"{validated[1]:.1f}", *retrained(enhanced, [])),
            ],
        ),
    )
    _plot_thresholds(bench, rankings[0])
    yield "paper-table-3", _gender_scores(bench)
    yield "paper-table-4", _gender_examples(Tables(bench.tables))
    yield "paper-patterns", _patterns(bench)


def _plot_thresholds(bench: Workbench, ranking: Ranking) -> None:
    figure, axes = new_plot()
    for top_n in (3, 2, 1):
        hits, margin = ranking.best(ranking.margins, top_n)
        right = np.cumsum(hits[np.argsort(-margin)][: np.isfinite(margin).sum()])
        answered = np.arange(1, len(right) + 1)
        axes.plot(right[49:] / ranking.n_pronouns, (right / answered)[49:], label=f"Top {top_n}")
    axes.set(
        xlabel="Recall", ylabel="Precision", title="anc-report, as the margin's threshold falls"
    )
    axes.legend()
    axes.grid(alpha=0.3)
    bench.save_plot(figure, "paper-figure-2")


def _published(bench: Workbench) -> Callable[[str], dict[str, float]]:
    counts = dict(read_published(bench.data / "gender"))

    def gender(phrase: str) -> dict[str, float]:
        words = phrase.lower().split()
        first_name = [f"{words[0]} !"] if phrase.istitle() else []
        keys = (" ".join(words), *first_name, words[-1], f"! {words[-1]}")
        row = next((counts[key] for key in keys if key in counts), [0, 0, 1, 0])
        return dict(zip(lexicon.GENDERS, row, strict=True))

    return gender


def _gender_scores(bench: Workbench) -> str:
    """Over the distinct antecedents of each document."""
    rows = srsly.read_jsonl(bench.work / "corpus/anc-report-antecedents.jsonl")
    items = sorted(
        {(row["id"], row["antecedent"], lexicon.GROUP_OF[row["pronoun"].lower()]) for row in rows}
    )  # type: ignore
    wanted = [group for _, _, group in items]
    tables = Tables(bench.tables)
    sources: dict[str, Callable[[str], dict[str, float]]] = {
        "Ours": tables.gender,
        "Ours, counts alone": partial(tables.gender, back_off=False),
        "Published table": _published(bench),
    }
    lines = []
    for name, gender in sources.items():
        shares = np.array([list(gender(phrase).values()) for _, phrase, _ in items], dtype=float)
        shares[:, lexicon.NEUT] += 1e-9  # an unseen word is taken for neuter
        given = shares.argmax(axis=1)
        by_class = precision_recall_fscore_support(wanted, given, labels=range(4))[2]
        lines.append((name, *map(percent, by_class), percent(np.mean(given == wanted))))
    return table(["Table", *lexicon.GENDERS, f"All {len(items)}"], lines)


def _gender_examples(tables: Tables) -> str:
    def shares(word: str, back_off: bool) -> str:
        return " / ".join(map(percent, tables.gender(word, back_off=back_off).values()))

    rows = [
        (word, paper, shares(word, False), shares(word, True))
        for word, paper in _PAPER_TABLE_4.items()
    ]
    return table(["Word", "Paper", "Our counts", "With back-offs"], rows)


def _patterns(bench: Workbench) -> str:
    nlp, with_prior = fast_pipeline(DEFAULT_PIPELINE), Tables(bench.tables)
    counted = Tables(without_priors(bench.tables))
    rows: list[tuple] = []
    for kind, sentences in _PATTERNS.items():
        for marked in sentences:
            doc = nlp(marked.replace("*", ""))
            starts = (marked.index("*"), marked.rindex("*") - 1)
            ends = [token for token in doc if token.idx in starts]
            path, estimate = counted.path(*ends), with_prior.path(*ends)
            shown = "".join(
                f"*{t.text}*{t.whitespace_}" if t in ends else t.text_with_ws for t in doc
            )
            if path and estimate:
                rows.append(
                    (
                        shown,
                        kind,
                        path.same,
                        path.different,
                        f"{path.coreference:.2f}",
                        f"{estimate.coreference:.2f}",
                    )
                )
            else:
                rows.append((shown, kind, "no path", "", "", ""))
    return table(["Sentence", "Paper", "Same", "Different", "C(p)", "With the prior"], rows, 2)
