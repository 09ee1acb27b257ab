"""Dependency paths between a noun and a pronoun (Bergsma & Lin 2006, section 3)."""

from functools import cached_property

import numpy as np

from . import labels
from .hashing import combine, hash_words
from .labels import CATEGORIES, CATEGORY_OF_TAG, DEPS
from .tokens import Tokens

MAX_NODES = 8  # with the terminals

# Which words a level keeps: all; the pronoun's parent; the top of the path; none.
LEVELS = ("exact", "parent", "top", "category")
EXACT, PARENT, TOP, CATEGORY = range(4)

_STEPS = np.arange(MAX_NODES)
# Odd multipliers that tell apart the places on a path, so that its parts can be summed.
_PLACES = (combine(np.arange(4 * MAX_NODES)) | np.uint64(1)).reshape(2, 2, MAX_NODES)


def _ancestors(tokens: Tokens, start: np.ndarray) -> np.ndarray:
    chain = np.empty((len(start), MAX_NODES), dtype=np.int64)
    chain[:, 0] = start
    for step in range(1, MAX_NODES):
        chain[:, step] = tokens.head[chain[:, step - 1]]
    return chain


class Paths:
    """The paths of pairs of tokens. `found` lists the pairs that have one; the rest is by path.

    The first of a pair is called the noun, although it may be a pronoun too. A *forward* path has
    the noun after the pronoun.
    """

    def __init__(self, tokens: Tokens, nouns: np.ndarray, pronouns: np.ndarray) -> None:
        self.tokens, self.n_pairs = tokens, len(nouns)
        near = np.flatnonzero(
            (tokens.sentence[nouns] == tokens.sentence[pronouns]) & (nouns != pronouns)
        )
        left, right = _ancestors(tokens, nouns[near]), _ancestors(tokens, pronouns[near])
        meets = left[:, :, None] == np.where(right < 0, -2, right)[:, None, :]
        meets = meets.reshape(len(near), MAX_NODES * MAX_NODES)
        up, down = np.divmod(meets.argmax(axis=1), MAX_NODES)
        short = meets.any(axis=1) & (up + down < MAX_NODES)
        self.found = near[short]
        self.noun_chain, self.pronoun_chain = left[short], right[short]
        self.up, self.down = up[short], down[short]  # links from each terminal to the top
        self.top = self.noun_chain[np.arange(len(self.up)), self.up]
        self.noun, self.pronoun = self.noun_chain[:, 0], self.pronoun_chain[:, 0]
        self.forward = self.noun > self.pronoun

    @cached_property
    def keys(self) -> np.ndarray:
        """Shape (paths, levels)."""
        tokens = self.tokens
        category = hash_words(CATEGORIES)[CATEGORY_OF_TAG[tokens.tag]]
        shape = np.zeros(len(self.up), dtype=np.uint64)
        words = shape.copy()
        top_is_inner = (self.up > 0) & (self.down > 0)
        sides = (
            (self.noun_chain, self.up, self.up + top_is_inner),
            (self.pronoun_chain, self.down, self.down),
        )
        for (chain, n_links, n_nodes), (link_place, node_place) in zip(sides, _PLACES, strict=True):
            links = tokens.dep[chain].astype(np.uint64) * link_place
            inner = ((_STEPS > 0) & (n_nodes[:, None] > _STEPS)) * node_place
            shape += (links * (n_links[:, None] > _STEPS) + category[chain] * inner).sum(axis=1)
            words += (tokens.node_hash[chain] * inner).sum(axis=1)
        shape = combine(shape, self.forward, tokens.reflexive[self.pronoun])
        # A preposition says little without the word that it hangs on.
        parent = combine(
            tokens.node_hash[tokens.preposition[self.pronoun]],
            self._inner_word(tokens.governor[self.pronoun]),
        )
        top = self._inner_word(self.top)
        kept = (words, parent, top, np.zeros_like(top))
        return np.stack([combine(level, shape, part) for level, part in enumerate(kept)], axis=1)

    def by_pair(self, by_path: np.ndarray) -> np.ndarray:
        """Zero for the pairs that have no path."""
        spread = np.zeros((self.n_pairs, *by_path.shape[1:]), by_path.dtype)
        spread[self.found] = by_path
        return spread

    def _inner_word(self, token: np.ndarray) -> np.ndarray:
        terminal = (token == self.noun) | (token == self.pronoun)
        return self.tokens.node_hash[np.where(terminal, -1, token)]

    @cached_property
    def frames(self) -> tuple[np.ndarray, np.ndarray]:
        """The paths on which the noun is the subject of the pronoun's verb, and their frames."""
        frame = Frames(self.tokens, self.pronoun)
        chosen = np.flatnonzero(frame.valid & (self.tokens.subject[frame.verb] == self.noun))
        return chosen, frame.parts[chosen]

    def patterns(self) -> list[str]:
        """Such as `Noun <nsubj need >dobj support >poss pronoun`; arrows point at dependents."""
        tokens, names = self.tokens, DEPS.names
        chains = np.stack([self.noun_chain, self.pronoun_chain], axis=1)
        columns = (
            tokens.dep[chains],
            tokens.node_texts[chains],
            self.up,
            self.down,
            tokens.reflexive[self.pronoun],
            self.forward,
        )
        found = []
        for deps, words, up, down, reflexive, forward in zip(
            *(c.tolist() for c in columns), strict=True
        ):
            parts = ["Noun"]
            for step in range(up):
                parts += ("<" + names[deps[0][step]], words[0][step + 1])
            for step in reversed(range(down)):
                parts += (">" + names[deps[1][step]], words[1][step])
            parts[-1] = "pronoun-self" if reflexive else "pronoun"
            found.append(" ".join(parts) + (" (forward)" if forward else ""))
        return found


class Frames:
    """The verb, preposition and possessed noun around each pronoun: "lost (-) his job".

    An object pronoun has no noun ("took ... with him"), and a direct object no preposition.
    """

    def __init__(self, tokens: Tokens, pronouns: np.ndarray) -> None:
        possessive = tokens.dep_in("poss")[pronouns]
        self.noun = np.where(possessive, tokens.head[pronouns], -1)
        phrase = np.where(possessive, self.noun, pronouns)
        self.preposition = tokens.preposition[phrase]
        self.verb = tokens.governor[phrase]
        role = tokens.dep_in("dobj pobj attr")[tokens.first_conjunct[phrase]]
        self.valid = role & tokens.tag_in(labels.VERB)[self.verb] & ~tokens.reflexive[pronouns]
        self.parts = tokens.lemma_hash[np.stack([self.verb, self.preposition, self.noun], axis=1)]
