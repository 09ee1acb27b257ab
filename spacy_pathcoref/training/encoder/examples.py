"""Windows with the right answers for their anaphors."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ...encoding.anaphors import can_give_sense, linkable
from ...encoding.windows import Placed, Subwords
from ...models.encoder import shapes
from ...models.encoder.shapes import Reach, Window
from ...ones.occurrences import ANAPHORIC, USES
from ...pronouns.default import DefaultModel
from ...pronouns.discourse import Discourse
from ...syntax import lexicon
from ...syntax.tokens import Tokens
from ...tables.lookup import TableLookup
from ..alignment import Gold
from ..dataset import RIGHT, UNKNOWN, WRONG
from ..examples import Parsed, in_batches
from ..ones import OneGold
from .entity_labels import EntityLabels

if TYPE_CHECKING:
    from tokenizers import Tokenizer

# The ranges that a text's reach is drawn from, so that no length tells anything. A "one" is the
# only label of its text, and its antecedent is near, so it gets a short window.
_PRONOUN_REACH = Reach(260, 70, 20), Reach(440, 130, 30)
_ONE_REACH = Reach(200, 25, 12), Reach(201, 85, 18)


class LabelledWindow(NamedTuple):
    """The labels have the shapes of the window's scores."""

    window: Window
    pair_labels: np.ndarray
    anaphor_labels: np.ndarray
    weight: float

    @staticmethod
    def blank(window: Window, weight: float) -> "LabelledWindow":
        n_anaphors, n_mentions, _ = window.codes.shape
        return LabelledWindow(
            window,
            np.full((n_anaphors, n_mentions, shapes.N_PAIR_SCORES), UNKNOWN, np.int8),
            np.full((n_anaphors, shapes.N_ANAPHOR_SCORES), UNKNOWN, np.int8),
            weight,
        )


def label_windows(
    examples: Sequence[Parsed],
    tables: TableLookup,
    tokenizer: "Tokenizer",
    random: np.random.Generator,
    skipped: list[str],
    resolver: DefaultModel | None = None,
) -> Iterator[list[LabelledWindow]]:
    """A list for each text. With a `resolver` for the pronouns that have no label, names,
    descriptions and quotations are labelled too."""
    for batch in in_batches(examples):
        discourse = Discourse(Tokens([example.doc for example in batch]), tables)
        mentions = discourse.mentions
        gold, one_gold = (
            Gold(discourse, [example.labels for example in batch], skipped),
            OneGold.align(batch, skipped),
        )
        pronouns, ones = mentions.head[gold.labelled], one_gold.occurrences.ones
        others = EntityLabels(gold, batch, resolver) if resolver else None
        for doc, example in enumerate(batch):
            found: list[LabelledWindow] = []
            own_pronouns, own_ones = (
                at[discourse.tokens.doc[at] == doc] for at in (pronouns, ones)
            )
            anaphors = np.union1d(own_pronouns, own_ones)
            anaphors = np.union1d(anaphors, others.anaphors(doc)) if others else anaphors
            if len(anaphors):
                only_ones = len(anaphors) == len(own_ones)
                reach = Reach(*random.integers(*_ONE_REACH if only_ones else _PRONOUN_REACH))
                for placed in Subwords(mentions, doc, tokenizer).windows(anaphors, reach):
                    found.append(LabelledWindow.blank(placed.window, example.weight))
                    _label_pronouns(found[-1], placed, gold)
                    _label_ones(found[-1], placed, one_gold)
                    if others:
                        others.fill(placed, found[-1].pair_labels, found[-1].anaphor_labels)
            yield found


def _label_pronouns(example: LabelledWindow, placed: Placed, gold: Gold) -> None:
    mentions, tokens = gold.discourse.mentions, gold.discourse.tokens
    rows = np.flatnonzero(tokens.group[placed.anaphors] >= 0)
    pronoun, mention = mentions.at[placed.anaphors[rows], None], placed.mentions[None]
    same = gold.of_pairs(pronoun, mention)
    links = np.where(linkable(mentions, mentions.head[pronoun], mention), same, UNKNOWN)
    predicate = tokens.dep_in("attr oprd")[mentions.head[mention]] & (same == RIGHT)
    has_other = ((links == RIGHT) & ~predicate).any(axis=1, keepdims=True)
    links[predicate & has_other] = UNKNOWN
    has_right = (links == RIGHT).any(axis=1)
    options = gold.of_options(pronoun[:, 0], has_right)
    among_names = gold.among_names[pronoun[:, 0]]
    links[among_names & ~has_right], options[among_names & ~has_right] = UNKNOWN, UNKNOWN
    unmarked = (gold.chain[mention] < 0) & (gold.implied[mention] < 0)
    same[(pronoun == mention) | predicate | (among_names[:, None] & unmarked)] = UNKNOWN
    same[:, mentions.group[placed.mentions] > lexicon.PLUR] = UNKNOWN
    example.pair_labels[rows, :, shapes.LINK] = links
    example.pair_labels[rows, :, shapes.SAME] = same
    example.anaphor_labels[rows, shapes.PRONOUN_OPTIONS] = options


def _label_ones(example: LabelledWindow, placed: Placed, gold: OneGold) -> None:
    mentions = gold.occurrences.mentions
    for row in np.flatnonzero(np.isin(placed.anaphors, gold.occurrences.ones)):
        one, mention = placed.anaphors[row], placed.mentions
        label = gold.occurrences.ones.searchsorted(one)
        example.anaphor_labels[row, shapes.USES] = np.arange(len(USES)) == gold.uses[label]
        if gold.uses[label] == ANAPHORIC:
            usable = can_give_sense(mentions, one, mention)
            right = gold.gives_sense(np.full(len(mention), label), mention) & usable
            example.pair_labels[row, :, shapes.SENSE] = np.select(
                [right, usable], [RIGHT, WRONG], UNKNOWN
            )
            marked = gold.heads[label] >= 0
            example.anaphor_labels[row, shapes.ONE_OPTIONS] = not marked, marked and not right.any()
