"""Which of its candidates an anaphor of a labelled conversation stands for."""

from difflib import SequenceMatcher

import numpy as np

from ..conversations.reading import Seen
from ..corpora.chats import Chat, Said, content_words, words_of
from ..corpora.labels import MentionLabel, Offsets
from ..followups.anaphors import PERSONAL, SENSE, Anaphor
from ..syntax import lexicon
from ..syntax.mentions import NAME
from .dataset import RIGHT, UNKNOWN, WRONG

_FAIR_FIT, _NEARLY_BEST = 0.3, 0.8


def labels_of(
    chat: Chat, seen: Seen, anaphor: Anaphor, candidates: np.ndarray
) -> np.ndarray | None:
    """A row for each referent: two for a split plural. None if the labels do not tell.

    If no candidate is right, it has no referent.
    """
    if chat.marked is None:
        found = _by_rewrite(chat, seen, anaphor, candidates)
        return None if found is None else found[None]
    marks = chat.marked.mentions
    start, end = _bounds(chat, seen, anaphor.start, anaphor.end - 1)
    own = next((m for m in marks if m.end == end and abs(m.start - start) <= len("the ")), None)
    if anaphor.kind == SENSE:
        if sense := next((one.antecedent for one in chat.marked.ones if one.start == start), None):
            return _of_sense(chat, seen, sense, candidates)[None]
        if any(mark.end == end for mark in marks):  # "the second one"
            return None
    elif own is not None:
        chains = own.chain.split("+")
        if len(chains) != 2 or any(
            mark.chain == own.chain and mark.noun and mark is not own for mark in marks
        ):
            chains = [own.chain]
        nouns = (
            [m for m in marks if m.chain == chain and m.noun and m is not own] for chain in chains
        )
        return np.stack([_of_chain(chat, seen, anaphor, each, candidates) for each in nouns])
    elif anaphor.kind == PERSONAL and all(label.start != start for label in chat.marked.pronouns):
        return None
    return np.full((1, len(candidates)), WRONG, np.int8)


def _bounds(chat: Chat, seen: Seen, first: int, last: int) -> tuple[int, int]:
    """In the marked text."""
    window = seen.window
    said = chat.turns[window.where.turn[first]]
    if window.origins[first, 0] < 0:
        return said.start - len(f"{said.speaker}: "), said.start - len(": ")
    return said.start + window.origins[first, 0], said.start + window.origins[last, 1]


def _marked(chat: Chat, seen: Seen, phrases: list[Offsets], candidates: np.ndarray) -> np.ndarray:
    """Whether each candidate is the best fit for one of the phrases."""
    mentions, fits = seen.scene.mentions, np.zeros((len(candidates), len(phrases)))
    for row, candidate in enumerate(candidates.tolist()):
        first, last = _bounds(chat, seen, mentions.start[candidate], mentions.end[candidate] - 1)
        head = _bounds(chat, seen, *[mentions.head[candidate]] * 2)[0]
        for column, (start, end) in enumerate(phrases):
            if start <= head < end:
                overlap = min(last, end) - max(first, start)
                fits[row, column] = overlap / (max(last, end) - min(first, start))
    return ((fits == fits.max(axis=0, initial=0)) & (fits > _FAIR_FIT)).any(axis=1)


def _of_sense(chat: Chat, seen: Seen, phrase: Offsets, candidates: np.ndarray) -> np.ndarray:
    nouns = seen.scene.tokens.lemma_hash[seen.scene.mentions.head[candidates]]
    right = np.isin(nouns, nouns[_marked(chat, seen, [phrase], candidates)])
    return np.where(right, RIGHT, WRONG).astype(np.int8)


def _of_chain(
    chat: Chat, seen: Seen, anaphor: Anaphor, nouns: list[MentionLabel], candidates: np.ndarray
) -> np.ndarray:
    scene, mentions = seen.scene, seen.scene.mentions
    labels = np.full(len(candidates), WRONG, np.int8)
    marked = _marked(chat, seen, [(noun.start, noun.end) for noun in nouns], candidates)
    if not marked.any():
        return labels
    # The wanted phrase stands alone: a name, or one that says as much as the first does.
    is_name = mentions.kind[candidates] == NAME
    opening = scene.content[candidates[marked][0]]
    says_all = np.array([opening <= scene.content[each] for each in candidates.tolist()])
    here = (mentions.head[candidates] >= scene.first) & (anaphor.kind == PERSONAL)
    topic = scene.topic[candidates]
    labels[marked | np.isin(topic, topic[marked])] = UNKNOWN
    labels[marked & (is_name | here | (says_all & ~(marked & is_name).any()))] = RIGHT
    return labels


def _by_rewrite(
    chat: Chat, seen: Seen, anaphor: Anaphor, candidates: np.ndarray
) -> np.ndarray | None:
    window, mentions = seen.window, seen.scene.mentions
    said = chat.turns[window.where.turn[anaphor.head]]
    if said.rewrite is None:
        return None
    labels = np.full(len(candidates), WRONG, np.int8)
    restored = _restored(said, int(window.origins[anaphor.head, 0]), anaphor.kind == PERSONAL)
    if not restored:
        return None if anaphor.kind in (PERSONAL, SENSE) else labels
    phrases = [content_words(mentions.text(candidate)) for candidate in candidates.tolist()]
    shared = np.array([len(phrase & restored) for phrase in phrases])
    sizes = np.array([max(len(phrase), 1) for phrase in phrases])
    fit = 2 * shared / (sizes + len(restored)) * (shared > sizes / 2)
    labels[2 * shared >= sizes] = UNKNOWN
    labels[(fit > 0) & (fit >= _NEARLY_BEST * fit.max(initial=0))] = RIGHT
    return labels if (labels == RIGHT).any() or not (shared > 0).any() else None


def _restored(said: Said, offset: int, is_pronoun: bool) -> set[str]:
    """The words that the rewrite has in the place of the one at this offset."""
    before, after = words_of(said.text), words_of(said.rewrite or "")
    place = len(words_of(said.text[:offset]))
    for kind, start, end, first, last in SequenceMatcher(None, before, after, False).get_opcodes():
        added = after[first:last]
        replaces = kind == "replace" and start <= place < end
        # "The album" may become "the album Blue", but "Mitchell's album" does not name it.
        follows = kind == "insert" and start == place + 1 and not is_pronoun
        follows = follows and added[0] not in lexicon.PHRASE_BREAKS | {"between"}
        if (replaces or follows) and (is_pronoun or "s" not in added):
            return content_words(" ".join(added)) - content_words(said.text)
    return set()
