"""The words around a token. Every walk is bounded, so that a bad parse cannot make one slow."""

from collections.abc import Callable, Iterator
from itertools import islice

from spacy.tokens import Token

_REACH = 40


def _walk(token: Token, step: int) -> Iterator[Token]:
    doc = token.doc
    stop = min(token.i + _REACH, len(doc)) if step > 0 else max(token.i - _REACH, -1)
    return (doc[i] for i in range(token.i + step, stop, step) if not doc[i].is_space)


def following(token: Token) -> Iterator[Token]:
    """The words after it in its sentence."""
    for word in _walk(token, 1):
        if word.is_sent_start:
            return
        yield word


def after(token: Token | None) -> Token | None:
    return None if token is None else next(_walk(token, 1), None)


def before(token: Token | None) -> Token | None:
    return None if token is None else next(_walk(token, -1), None)


def lower(token: Token | None) -> str:
    return "" if token is None else token.lower_


def tag(token: Token | None) -> str:
    return "" if token is None else token.tag_


def touches(left: Token | None, right: Token | None) -> bool:
    return left is not None and right is not None and left.idx + len(left) == right.idx


def child(token: Token, *deps: str) -> Token | None:
    return next((c for c in islice(token.children, _REACH) if c.dep_ in deps), None)


def lineage(token: Token) -> list[Token]:
    """The token, its head, that one's head and so on."""
    return [token, *islice(token.ancestors, _REACH)]


def same_sentence(one: Token, other: Token) -> bool:
    return lineage(one)[-1].i == lineage(other)[-1].i


def is_hyphenated(token: Token) -> bool:
    """Whether it is part of a word such as "she-wolf" or "he/she"."""
    return is_hyphenated_on(token, before) or is_hyphenated_on(token, after)


def is_hyphenated_on(token: Token, side: Callable[[Token | None], Token | None]) -> bool:
    hyphen = side(token)
    is_tight = touches(before(hyphen), hyphen) and touches(hyphen, after(hyphen))
    return lower(hyphen) in ("-", "/") and is_tight
