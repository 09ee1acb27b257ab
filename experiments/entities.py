"""Descriptions, names and speakers, and how far their confidences can be believed."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from spacy.tokens import Doc

from spacy_pathcoref import resolve_long_text
from spacy_pathcoref.corpora.biographies import SUBJECT
from spacy_pathcoref.corpora.labels import LabelledText
from spacy_pathcoref.evaluation.figures import Figures, percent, table
from spacy_pathcoref.evaluation.pronoun_scores import ChainFinder, Scored, f_score
from spacy_pathcoref.records.views import Records
from spacy_pathcoref.syntax.pipelines import DEFAULT_PIPELINE, load_pipeline

from .books import dialogism_novels, score_book
from .workbench import Workbench

MODELS = ("default", "accurate")
DESCRIBED = ("gum-dev", "litbank-dev", "articles-dev", "stories-dev")
QUOTED = ("articles-dev", "litbank-full-dev")
_DEFINITE, _AFTER_COPULA = (
    re.compile("th(e|is|at) ", re.I),
    re.compile(r"\b(is|was|are|were|be|as|['’]s) $"),
)
_BINS = (0.0, 0.6, 0.8, 0.9, 1.01)


class Judged(NamedTuple):
    confidence: float
    right: bool


def run(bench: Workbench) -> Figures:
    descriptions, speakers, reliability = [], [], []
    novels: list[tuple[str, ...]] = []
    surnames = []
    for model in MODELS:
        links: list[Judged] = []
        quotations: list[Judged] = []
        cells = {}
        for name in dict.fromkeys(DESCRIBED + QUOTED):
            scored = list(bench.run(bench.examples(name), model=model))
            if name in DESCRIBED:
                descriptions.append((f"`{model}`", f"`{name}`", *description_scores(scored)))
            if name in QUOTED:
                judged = [each for pair in scored for each in judged_speakers(*pair)]
                cells[name] = percent(float(np.mean([right for _, right in judged])))
                quotations += judged
            if name == "articles-dev":
                links = [each for pair in scored for each in judged_links(*pair)]
        speakers.append((f"`{model}`", *cells.values()))
        reliability += [
            (f"`{model}`", "Names and descriptions", *_by_confidence(links)),
            (f"`{model}`", "Speakers", *_by_confidence(quotations)),
        ]
        biographies = bench.run(bench.examples("biographies-dev"), model=model)
        surnames.append((f"`{model}`", *surname_scores(biographies)))
        novels += _novel_rows(bench, model)
    yield (
        "descriptions",
        table(["Model", "Set", "Wanted", "Precision", "Recall", "F1"], descriptions, 2),
    )
    header = ["Model", "Surnames", "With the subject", "With a namesake", "Named in full"]
    yield "surnames", table(header, surnames)
    yield "speakers", table(["Model", *(f"`{name}`" for name in QUOTED)], speakers)
    header = ["Speakers", "He and she in quotations", "Names, precision", "Names, recall"]
    yield "novels", table(["Model", "Book", *header], novels, 2)
    bins = [f"{low:g} to {min(high, 1):g}" for low, high in zip(_BINS, _BINS[1:], strict=False)]
    yield "entity-reliability", table(["Model", "Link", *bins], reliability, 2)


def description_scores(scored: Scored) -> list[object]:
    """A description is wanted if its chain has a name, and given if our chain's `main` is one."""
    counts: Counter[str] = Counter()
    for text, doc in scored:
        records, chain_of, heads = Records(doc), ChainFinder(text, doc), {}
        for mention in (mention for mention in text.mentions if mention.noun):
            bounds = mention.heads[-1] if mention.heads else (mention.end - 1, mention.end)
            if span := doc.char_span(*bounds, alignment_mode="expand"):
                heads[mention] = span[-1]
        named = {mention.chain for mention, head in heads.items() if head.pos_ == "PROPN"}
        for mention, head in heads.items():
            before = text.text[max(mention.start - 6, 0) : mention.start]
            if (
                head.is_lower
                and _DEFINITE.match(text.text, mention.start)
                and not _AFTER_COPULA.search(before)
            ):
                ours = records.chain_of(head)
                is_own = ours is not None and any(head in (m.root, m[-1]) for m in ours.mentions)
                main = ours.main if ours and is_own else None
                given = main is not None and main.root.pos_ == "PROPN" and head not in main
                counts.update(
                    wanted=mention.chain in named,
                    given=given,
                    right=given and chain_of(main) == mention.chain,
                )
    right, n_given, wanted = counts["right"], counts["given"], counts["wanted"]
    shares = right / max(n_given, 1), right / wanted, f_score(right, n_given, wanted)
    return [wanted, *map(percent, shares)]


def surname_scores(biographies: Scored) -> list[object]:
    """Whose full name is in the entity of each lone surname, and whether it is the entity's."""
    counts: Counter[str] = Counter()
    for text, doc in biographies:
        records, bearers = Records(doc), defaultdict(set)
        spans = (doc.char_span(m.start, m.end, alignment_mode="expand") for m in text.mentions)
        found = [
            (m, s, records.chain_of(s[-1])) for m, s in zip(text.mentions, spans, strict=True) if s
        ]
        for label, span, chain in found:
            if chain and len(span) > 1:
                bearers[chain].add(label.chain)
        for chain in (chain for _, span, chain in found if len(span) == 1):
            own = bearers[chain] if chain else set()
            is_in_full = chain is not None and " " in (chain.name or "")
            counts.update(
                all=1,
                subject=SUBJECT in own,
                namesake=bool(own - {SUBJECT}),
                in_full=own == {SUBJECT} and is_in_full,
            )
    shares = (counts[key] / counts["all"] for key in ("subject", "namesake", "in_full"))
    return [counts["all"], *map(percent, shares)]


def judged_links(text: LabelledText, doc: Doc) -> Iterator[Judged]:
    """Each name and description of a named chain, against the chain's `main`."""
    chain_of = ChainFinder(text, doc)
    for chain in Records(doc).chains:
        main, wanted = chain.main, chain_of(chain.main)
        of_main = chain.confidences[chain.mentions.index(main)]
        for mention, confidence in zip(chain.mentions, chain.confidences, strict=True):
            if chain.name and mention.text != main.text and mention.root.pos_ != "PRON":
                yield Judged(
                    confidence * of_main, wanted is not None and chain_of(mention) == wanted
                )


def judged_speakers(text: LabelledText, doc: Doc) -> Iterator[Judged]:
    """A speaker is the labelled chain that most of its nouns are in, else most of its pronouns."""
    chain_of = ChainFinder(text, doc)
    found = {quote.span.start_char: quote for quote in Records(doc).quotes}
    for label in (label for label in text.quotes if label.speaker):
        quote = found.get(label.start)
        mentions = quote.speaker.mentions if quote and quote.speaker else []
        nouns = [mention for mention in mentions if mention.root.pos_ != "PRON"]
        votes = Counter(filter(None, map(chain_of, nouns or mentions)))
        right = [chain for chain, _ in votes.most_common(1)] == [label.speaker]
        yield Judged(quote.confidence if quote else 0.0, right)


def _by_confidence(judged: list[Judged]) -> list[str]:
    confidence, right = np.array([each for each in judged if each.confidence > 0]).T
    bins = np.digitize(confidence, _BINS) - 1
    parts = (right[bins == number] for number in range(len(_BINS) - 1))
    return [f"{percent(part.mean())} of {len(part)}" if len(part) else "" for part in parts]


def _novel_rows(bench: Workbench, model: str) -> Iterator[tuple[str, ...]]:
    nlp = load_pipeline(DEFAULT_PIPELINE)
    nlp.add_pipe("pronoun_resolver", config={"model": model})
    books = dialogism_novels(bench.data / "books/books-dev.jsonl.xz")
    scores = {book.id: score_book(book, resolve_long_text(nlp, book.text)) for book in books}
    for name, row in (*scores.items(), ("Mean", np.mean(list(scores.values()), axis=0))):
        yield f"`{model}`", re.sub("(?<=\\w)(?=[A-Z])", " ", name), *map(percent, row)
