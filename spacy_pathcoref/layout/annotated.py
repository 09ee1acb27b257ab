"""A Doc from a text and the annotation of some of its stretches. The rest become filler tokens.

It is built from arrays in one step: setting heads or entities token by token is quadratic.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from spacy.parts_of_speech import IDS as POS_IDS
from spacy.tokens import Doc
from spacy.vocab import Vocab

STRING_ATTRIBUTES = ("NORM", "LEMMA", "TAG", "MORPH", "DEP", "ENT_TYPE", "ENT_ID", "ENT_KB_ID")
ATTRIBUTES = (*STRING_ATTRIBUTES, "POS", "HEAD", "SENT_START", "ENT_IOB")

_INSIDE, _OUTSIDE, _BEGINS = 1, 2, 3  # values of ENT_IOB
# A byte order mark stands apart, so that the line breaks around it still count as white space.
_FILLER = re.compile(r"\ufeff+|[^\ufeff]+")
_TAG = re.compile(r"<(/?)[^<>]*>")


def annotated_doc(
    vocab: Vocab, text: str, bounds: Sequence[tuple[int, int]], values: np.ndarray
) -> Doc:
    """`values` has the ATTRIBUTES of each token. One whose bounds are empty is left out."""
    starts, ends = np.array(bounds, dtype=np.int64).reshape(-1, 2).T
    kept = starts < ends
    opens_sentence = values[kept, ATTRIBUTES.index("SENT_START")] == 1
    words, spaces, parsed, openers = _tokenise(
        text, starts[kept].tolist(), ends[kept].tolist(), opens_sentence.tolist()
    )
    doc = Doc(vocab, words=words, spaces=spaces)
    table = np.zeros((len(doc), len(ATTRIBUTES)), dtype=np.uint64)
    table[parsed] = values[kept]
    columns = dict(zip(ATTRIBUTES, table.T, strict=True))
    heads = _heads_among(kept, values[:, ATTRIBUTES.index("HEAD")].astype(np.int64))
    columns["HEAD"].view(np.int64)[parsed] = parsed[heads] - parsed
    if len(parsed) < len(doc):
        _annotate_fillers(doc, columns, parsed, openers)
    iob, label = columns["ENT_IOB"], columns["ENT_TYPE"]
    iob[(iob == _INSIDE) & (label != np.append(np.uint64(0), label[:-1]))] = _BEGINS
    return doc.from_array(list(ATTRIBUTES), table)  # type: ignore[arg-type]


def _heads_among(kept: np.ndarray, relative: np.ndarray) -> np.ndarray:
    """Each kept token's nearest kept ancestor, else itself, counted among the kept."""
    index = np.arange(len(kept))
    nearest = np.where(kept, index, index + relative)
    for _ in range(len(kept).bit_length()):
        nearest = nearest[nearest]
    heads = nearest[index + relative]
    return (np.cumsum(kept) - 1)[np.where(kept[heads], heads, index)[kept]]


class _Tokenised(NamedTuple):
    words: list[str]
    spaces: list[bool]
    parsed: np.ndarray  # the indices of the words that are no fillers
    openers: np.ndarray  # those of the fillers that open a sentence


def _tokenise(
    text: str, starts: list[int], ends: list[int], opens_sentence: list[bool]
) -> _Tokenised:
    limits = [*starts, len(text)]
    words = _FILLER.findall(text, 0, limits[0])
    spaces, parsed, openers = [False] * len(words), [], []
    sentence_follows = [*opens_sentence, False][1:]
    for start, end, limit, follows in zip(starts, ends, limits[1:], sentence_follows, strict=True):
        word, gap = text[start:end], text[end:limit]
        if word.isspace() and gap.isspace():  # "\n\n" may stand for a longer break
            word, gap = word + gap, ""
        parsed.append(len(words))
        words.append(word)
        spaces.append(gap.startswith(" "))
        if gap in ("", " "):
            continue
        opening = _opening_markup(gap) if follows else ""
        fillers = _FILLER.findall(gap.removesuffix(opening).removeprefix(" "))
        if opening:
            openers.append(len(words) + len(fillers))
            fillers.append(opening)
        words += fillers
        spaces += [False] * len(fillers)
    return _Tokenised(words, spaces, np.array(parsed, np.int64), np.array(openers, np.int64))


def _opening_markup(gap: str) -> str:
    """The end of what lies between two sentences, if it belongs to the second: `<p>`, `## `."""
    plain = _TAG.sub(lambda tag: ("\n" if tag[1] else "<") * len(tag[0]), gap)
    cut = plain.rfind("\n") + 1 or plain.rfind(" ") + 1
    return gap[cut:].lstrip().lstrip("\ufeff") if cut or gap.startswith("<") else ""


def _annotate_fillers(
    doc: Doc, columns: dict[str, np.ndarray], parsed: np.ndarray, openers: np.ndarray
) -> None:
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
    first_words = parsed[parsed.searchsorted(openers)]
    columns["HEAD"].view(np.int64)[openers] = first_words - openers
    columns["SENT_START"][openers] = 1
    columns["SENT_START"].view(np.int64)[first_words] = -1
    following = parsed[np.minimum(n_before, len(parsed) - 1)]
    inside = (following > fillers) & (columns["ENT_IOB"][following] == _INSIDE)
    for name in ("ENT_IOB", "ENT_TYPE", "ENT_ID", "ENT_KB_ID"):
        columns[name][fillers[inside]] = columns[name][following[inside]]
