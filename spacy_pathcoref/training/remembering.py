"""Makes the labels that a model was adapted on hold: it remembers them, beside what it learnt."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..bundles import Bundle
from ..chains.settling import settle_voices
from ..corpora.labels import LabelledText, PronounLabel
from ..entities.rulings import Ruling, rulings_of
from ..models.encoder.runtime import Encoder
from ..models.remembered import Answer, Remembered
from ..pronouns.accurate import AccurateModel
from ..pronouns.default import DefaultModel
from ..pronouns.discourse import Discourse
from ..pronouns.link_scores import MISSING, NOUNLESS, PLEONASTIC, SPLIT
from ..pronouns.links import Link
from ..pronouns.reading import Reading
from ..syntax.mentions import NAME, PRONOUN, Mentions
from ..syntax.tokens import Tokens
from ..tables.lookup import TableLookup
from .alignment import Gold
from .examples import Parsed, in_batches
from .ones import OneGold
from .rulings import find_rulings


def remember(
    component: str,
    base: Bundle,
    examples: Sequence[Parsed],
    tables: Bundle,
    encoder: Encoder | None = None,
) -> tuple[Bundle, str]:
    """The part of the model that holds the base's answers and the new ones, and a report."""
    rulings: list[Ruling] = []
    unusable: list[str] = []
    remembered, n_answers = Remembered.of(base), 0
    if component == "pronoun_resolver":
        given = _of_pronouns(base, examples, TableLookup(tables), encoder, rulings, unusable)
    else:
        given = (_one_answers(OneGold.align(batch, [])) for batch in in_batches(examples))
    for mentions, answers in given:
        remembered = remembered.updated(Remembered.given(mentions, answers))
        n_answers += len(answers)
    report = f"  Answers remembered: {n_answers - len(unusable)}."
    part = remembered.bundled()
    if rulings:
        report += f" Merges and splits: {len(rulings)}."
        part.meta["rulings"] = [ruling._asdict() for ruling in (*rulings_of(base), *rulings)]
    if unusable:
        report += (
            f"\n  Left unresolved, because the parser does not find the phrase: {len(unusable)}, "
            f"such as at {unusable[0]}."
        )
    return part, report


def _of_pronouns(
    base: Bundle,
    examples: Sequence[Parsed],
    tables: TableLookup,
    encoder: Encoder | None,
    rulings: list[Ruling],
    unusable: list[str],
) -> Iterator[tuple[Mentions, dict[int, Answer]]]:
    """Each batch's answers. `rulings` gets its merges and splits."""
    model, reading = (AccurateModel if encoder else DefaultModel)(base), Reading.of(base)
    for batch in in_batches(examples):
        discourse = Discourse(Tokens([example.doc for example in batch]), tables, reading, encoder)
        if len(discourse.mentions):
            texts = [example.labels for example in batch]
            gold, own = Gold(discourse, texts), settle_voices(discourse, model.predict(discourse))
            rulings += find_rulings(gold, own.entity)
            yield gold.mentions, dict(_pronoun_answers(gold, texts, own.links, unusable))


def _pronoun_answers(
    gold: Gold, texts: Sequence[LabelledText], own_links: dict[int, Link], unusable: list[str]
) -> Iterator[tuple[int, Answer]]:
    mentions, tokens = gold.mentions, gold.mentions.tokens
    nouns = np.flatnonzero((gold.chain >= 0) & (mentions.kind != PRONOUN))
    for doc, text in enumerate(texts):
        chosen = [choice.pronoun for choice in text.choices if choice.true]
        for label in [*text.pronouns, *(PronounLabel(*at, "anaphoric", "") for at in chosen)]:
            token = int(tokens.at(doc, label.start))
            if (pronoun := mentions.at[token]) < 0 or not gold.labelled[pronoun]:
                continue
            if label.chain is None:
                yield token, Answer(_option(label, own_links[pronoun]))
                continue
            own = nouns[gold.chain[nouns] == gold.chain[pronoun]]
            own = own[(token < mentions.start[own]) | (mentions.end[own] <= token)]
            if len(own):
                yield token, Answer(MISSING, _best_phrase(mentions, own, pronoun, label))
            else:
                unusable.append(f"character {label.start} of {text.place}")
                yield token, Answer(MISSING)


def _option(label: PronounLabel, own: Link) -> int:
    """A label does not name a split plural's members, so it can only confirm the model's."""
    if label.kind == "pleonastic" or (label.kind, own.kind) == ("unlinked", "pleonastic"):
        return PLEONASTIC
    return SPLIT if label.kind == "split" and own.members else NOUNLESS


def _best_phrase(mentions: Mentions, nouns: np.ndarray, pronoun: int, label: PronounLabel) -> int:
    """The one that the user picked; else the nearest, an earlier one and a name by preference."""
    tokens, head = mentions.tokens, mentions.head[nouns]
    is_picked = np.zeros(len(nouns), bool)
    if label.picked:
        first, last = tokens.at(mentions.doc[pronoun], np.subtract(label.picked, (0, 1)))
        is_picked = (first <= head) & (head <= last)
    ranks = (abs(nouns - pronoun), mentions.kind[nouns] != NAME, nouns > pronoun, ~is_picked)
    return int(nouns[np.lexsort(ranks)[0]])


def _one_answers(gold: OneGold) -> tuple[Mentions, dict[int, Answer]]:
    mentions, answers = gold.occurrences.mentions, {}
    columns = gold.occurrences.ones.tolist(), gold.uses.tolist(), gold.heads.tolist()
    for one, use, head in zip(*columns, strict=True):
        holding = np.flatnonzero((mentions.head <= head) & (head < mentions.base_end))
        answers[one] = Answer(use, int(holding[-1]) if len(holding) else -1)
    return mentions, answers
