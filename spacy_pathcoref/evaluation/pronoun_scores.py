"""Scores the pronoun records on Docs against their labels."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from spacy.tokens import Doc, Span

from ..corpora.chains import is_pronoun
from ..corpora.labels import LabelledText, MentionLabel, PronounLabel
from ..records.views import Pronoun, Records
from ..syntax import lexicon

SURE = 0.9
Scored = Iterable[tuple[LabelledText, Doc]]


class Outcome(NamedTuple):
    """One labelled pronoun."""

    word: str
    genre: str
    wanted: str  # the label's kind
    kind: str
    confidence: float
    answered: bool
    antecedent_right: bool
    referent_right: bool
    among_candidates: bool

    @property
    def has_noun(self) -> bool:
        return self.wanted in ("anaphoric", "cataphoric", "named later")


def f_score(right: float, given: float, wanted: float) -> float:
    return 2 * right / max(given + wanted, 1)


class ChainFinder:
    """A span's labelled chain: that of the best-fitting mention with its bounds or its head.

    A reviewer picks one phrase of an entity, so there the others count as that one does.
    """

    def __init__(self, text: LabelledText, doc: Doc) -> None:
        self._records = Records(doc) if text.reviewed else None
        self._of_entity: dict[int, dict[Span, str | None]] = {}  # by each of its mentions
        self._by_place: dict[object, list[MentionLabel]] = defaultdict(list)
        for mention in text.mentions:
            self._by_place[mention.start, mention.end].append(mention)
            heads = mention.heads
            if not heads and (
                span := doc.char_span(mention.start, mention.end, alignment_mode="expand")
            ):
                heads = ((span.root.idx, span.root.idx + 1),)
            for offset in {offset for start, end in heads for offset in range(start, end)}:
                self._by_place[offset].append(mention)

    def __call__(self, span: Span | None) -> str | None:
        if span is None:
            return None
        own = self._labelled(span)
        if own is not None or not self._records or not (entity := self._records.entity_of(span)):
            return own
        if entity.id not in self._of_entity:
            nouns = (mention for mention in entity.mentions if not is_pronoun(mention.text))
            votes = Counter(filter(None, map(self._labelled, nouns))).most_common(1)
            chain = votes[0][0] if votes else None
            self._of_entity[entity.id] = dict.fromkeys(entity.mentions, chain)
        return self._of_entity[entity.id].get(span)

    def _labelled(self, span: Span) -> str | None:
        start, end = span.start_char, span.end_char

        def overlap(mention: MentionLabel) -> float:
            shared = min(end, mention.end) - max(start, mention.start)
            return shared / (max(end, mention.end) - min(start, mention.start))

        fitting = self._by_place[start, end] + self._by_place[span.root.idx]
        return max(fitting, key=overlap).chain if fitting else None


def _by_offset(doc: Doc) -> dict[int, Pronoun]:
    return {pronoun.token.idx: pronoun for pronoun in Records(doc).pronouns}


def _kind(label: PronounLabel, text: LabelledText, doc: Doc) -> str:
    """A pronoun whose noun first comes in a later sentence is no cataphor in the usual sense."""
    if label.kind != "cataphoric":
        return label.kind
    span = doc.char_span(label.start, label.end, alignment_mode="expand")
    end = span.sent.end_char if span else label.end
    nouns = (m.start for m in text.mentions if m.chain == label.chain and m.noun)
    return "cataphoric" if min(nouns, default=end) < end else "named later"


def outcomes(scored: Scored) -> list[Outcome]:
    found = []
    for text, doc in scored:
        chain_of, records = ChainFinder(text, doc), _by_offset(doc)
        for label in text.pronouns:
            about = (
                text.text[label.start : label.end].lower(),
                text.genre,
                _kind(label, text, doc),
            )
            if (record := records.get(label.start)) is None:
                found.append(Outcome(*about, "unresolved", 0.0, False, False, False, False))
                continue
            spans = (record.antecedent, record.referent, *(c.span for c in record.candidates))
            right = [label.chain is not None and chain_of(span) == label.chain for span in spans]
            answer = (record.kind, record.confidence, record.referent is not None)
            found.append(Outcome(*about, *answer, right[0], right[1], any(right[2:])))
    return found


def summarise(found: Sequence[Outcome]) -> dict[str, float]:
    """Shares from 0 to 1, apart from `n`, the pronouns that have a noun."""
    n_nouns, n_answered = sum(o.has_noun for o in found), sum(o.answered for o in found)
    n_right = sum(o.referent_right for o in found)
    sure = [o for o in found if o.answered and o.confidence >= SURE]
    scores = {
        "n": n_nouns,
        "antecedent_acc": sum(o.antecedent_right for o in found) / max(n_nouns, 1),
        "referent_p": n_right / max(n_answered, 1),
        "referent_r": n_right / max(n_nouns, 1),
        "referent_f": f_score(n_right, n_answered, n_nouns),
        "sure_p": sum(o.referent_right for o in sure) / max(len(sure), 1),
        "sure_share": sum(o.has_noun for o in sure) / max(n_nouns, 1),
        "calibration_error": sum(n * abs(said - was) for said, was, n in reliability(found))
        / max(n_answered, 1),
    }
    # An "it" that merely has no link may or may not be pleonastic.
    its = [
        (o.wanted == "pleonastic", o.kind == "pleonastic")
        for o in found
        if o.word == "it" and o.wanted != "unlinked"
    ]
    if any(wanted for wanted, _ in its):
        scores["pleonastic_f"] = f_score(sum(map(all, its)), *np.sum(its, axis=0).tolist())
    if cataphors := [o.referent_right for o in found if o.wanted == "cataphoric"]:
        scores["cataphoric_r"] = sum(cataphors) / len(cataphors)
    return scores


def reliability(found: Sequence[Outcome]) -> list[tuple[float, float, int]]:
    """For each tenth of confidence: its mean, the share of right referents, and their number."""
    bins = defaultdict(list)
    for outcome in found:
        if outcome.answered:
            bins[min(int(10 * outcome.confidence), 9)].append(
                (outcome.confidence, outcome.referent_right)
            )
    columns = (np.transpose(rows) for _, rows in sorted(bins.items()))
    return [(float(said.mean()), float(right.mean()), len(said)) for said, right in columns]


def gap_scores(scored: Scored) -> dict[str, float]:
    """A name counts as chosen if a mention of the pronoun's chain has its head in it."""
    counts = np.zeros((2, 3))
    for text, doc in scored:
        records = _by_offset(doc) if text.choices else {}
        for name in text.choices:
            record = records.get(name.pronoun[0])
            mentions = record.chain.mentions if record and record.chain else []
            chosen = any(name.start <= mention.root.idx < name.end for mention in mentions)
            feminine = lexicon.GROUP_OF.get(text.text[slice(*name.pronoun)].lower()) == lexicon.FEM
            counts[int(feminine)] += (chosen and name.true, chosen, name.true)
    if not counts.any():
        return {}
    masculine, feminine_f = (f_score(*row) for row in counts.tolist())
    return {
        "gap_f": f_score(*counts.sum(axis=0).tolist()),
        "gap_masculine_f": masculine,
        "gap_feminine_f": feminine_f,
    }


def pronoun_scores(scored: Scored) -> dict[str, float]:
    scored = list(scored)
    found = outcomes(scored)
    return (summarise(found) if found else {}) | gap_scores(scored)
