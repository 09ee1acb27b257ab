"""One Doc with the original's characters, from the parses of its tidied pieces.

It is built from arrays in one step: setting heads or entities token by token is quadratic.
"""

import re
from collections.abc import Sequence

import numpy as np
from spacy.parts_of_speech import IDS as POS_IDS
from spacy.tokens import Doc
from spacy.vocab import Vocab

from .piece_parsing import ATTRIBUTES, Parse

_INSIDE, _OUTSIDE = 1, 2  # values of ENT_IOB
# A byte order mark stands apart, so that the line breaks around it still count as white space.
_FILLER = re.compile(r"\ufeff+|[^\ufeff]+")


def stitch(vocab: Vocab, text: str, origins: np.ndarray, parses: Sequence[Parse]) -> Doc:
    """`origins` are `tidy`'s. What the parser did not see of the text becomes filler tokens."""
    for parse in parses:
        for string in parse.strings:
            vocab.strings.add(string)
    offsets = np.cumsum([0, *(parse.n_characters for parse in parses[:-1])])
    bounds = np.concatenate([p.bounds + offset for p, offset in zip(parses, offsets, strict=True)])
    starts, ends = origins[bounds[:, 0]], origins[bounds[:, 1] - 1] + 1
    words, spaces, parsed = _tokenise(text, starts.tolist(), ends.tolist())
    doc = Doc(vocab, words=words, spaces=spaces)
    values = np.zeros((len(doc), len(ATTRIBUTES)), dtype=np.uint64)
    values[parsed] = np.concatenate([parse.values for parse in parses])
    columns = dict(zip(ATTRIBUTES, values.T, strict=True))
    heads = columns["HEAD"].view(np.int64)  # relative, and now with fillers in between
    heads[parsed] = parsed[np.arange(len(parsed)) + heads[parsed]] - parsed
    if len(parsed) < len(doc):
        _annotate_fillers(doc, columns, parsed)
    return doc.from_array(list(ATTRIBUTES), values)  # type: ignore[arg-type]


def _tokenise(
    text: str, starts: list[int], ends: list[int]
) -> tuple[list[str], list[bool], np.ndarray]:
    """The words and spaces that spell the text, and the indices of the words that were parsed."""
    limits = [*starts, len(text)]
    words = _FILLER.findall(text, 0, limits[0])
    spaces, parsed = [False] * len(words), []
    for start, end, limit in zip(starts, ends, limits[1:], strict=True):
        word, gap = text[start:end], text[end:limit]
        if word.isspace() and gap.isspace():  # "\n\n" may stand for a longer break
            word, gap = word + gap, ""
        parsed.append(len(words))
        words.append(word)
        spaces.append(gap.startswith(" "))
        if rest := gap.removeprefix(" "):
            fillers = _FILLER.findall(rest)
            words += fillers
            spaces += [False] * len(fillers)
    return words, spaces, np.array(parsed, dtype=np.int64)


def _annotate_fillers(doc: Doc, columns: dict[str, np.ndarray], parsed: np.ndarray) -> None:
    """As spaCy annotates white space: each hangs on the token before, and splits no entity."""
    fillers = np.setdiff1d(np.arange(len(doc)), parsed, assume_unique=True)
    add = doc.vocab.strings.add
    columns["LEMMA"][fillers] = doc.to_array("ORTH")[fillers]
    blank = {"TAG": add("_SP"), "DEP": add("dep"), "POS": POS_IDS["SPACE"], "ENT_IOB": _OUTSIDE}
    for name, value in blank.items():
        # What the pipeline does not set must stay missing, for the components to report.
        if not len(parsed) or columns[name].any():
            columns[name][fillers] = value
    if not len(parsed):
        return
    n_before = parsed.searchsorted(fillers)
    columns["HEAD"].view(np.int64)[fillers] = parsed[np.maximum(n_before - 1, 0)] - fillers
    following = parsed[np.minimum(n_before, len(parsed) - 1)]
    inside = (following > fillers) & (columns["ENT_IOB"][following] == _INSIDE)
    for name in ("ENT_IOB", "ENT_TYPE", "ENT_ID", "ENT_KB_ID"):
        columns[name][fillers[inside]] = columns[name][following[inside]]
