"""Resolved chunks for a splitter that gives their texts, and not their offsets."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from spacy.language import Language

from ..components.long_texts import resolve_texts
from ..errors import PathcorefError
from ..extensions.coref import Coref
from ..rewriting import Chunk, Options

# Splitters change white space, and one that counts subwords may cut a character in two.
_KEPT = re.compile(r"[^\s\ufffd]+")
_SYMBOL_RUN = re.compile(r"(\W)\1*")
_ADDED_KEYS = ("original_text", "entities")


class ChunkResolver:
    def __init__(self, nlp: Language, format: str, n_process: int, options: dict[str, Any]) -> None:
        # Bad arguments should fail here, and not when the first document comes.
        resolve_texts(nlp, [], format=format, n_process=n_process)
        Options(**options)
        self._nlp, self._format, self._n_process, self._options = nlp, format, n_process, options

    def resolve(
        self, texts: Sequence[str], pieces: Iterable[Sequence[str]]
    ) -> Iterator[list[Chunk]]:
        """For each text, a Chunk for each of its pieces."""
        docs = resolve_texts(self._nlp, texts, format=self._format, n_process=self._n_process)
        for text, doc, own in zip(texts, docs, pieces, strict=True):
            yield Coref(doc).chunks(_locate(text, own), **self._options)


def chunk_metadata(chunk: Chunk) -> dict[str, Any]:
    return {"original_text": chunk.text, "entities": chunk.entities}


def check_metadata(metadata: dict[str, Any]) -> None:
    if taken := next((key for key in _ADDED_KEYS if key in metadata), None):
        raise PathcorefError(
            f"A document's metadata already has {taken!r}, which its chunks would lose. Rename "
            "that key, and resolve whole documents, only once."
        )


def _locate(text: str, pieces: Sequence[str]) -> Iterator[tuple[int, int]]:
    runs = list(_KEPT.finditer(text))
    squeezed = "".join(run[0] for run in runs)
    origins = np.concatenate([*(np.arange(*run.span()) for run in runs), [len(text)]])
    start, end = -1, 0
    for piece in pieces:
        if not (wanted := "".join(_KEPT.findall(piece))):
            yield int(origins[end]), int(origins[end])
            continue
        if (found := _find_next(squeezed, wanted, start, end)) >= 0:
            start, end = found, found + len(wanted)
        elif match := _with_longer_runs(wanted).search(squeezed, max(start, 0)):
            start, end = match.span()
        else:
            raise PathcorefError(
                f"The splitter gave a chunk that is not in its document: {piece[:60]!r}. Use a "
                "splitter that only cuts, and keeps separators and tags."
            )
        first, last = int(origins[start]), int(origins[end - 1]) + 1
        exact = first - (len(piece) - len(piece.lstrip()))
        is_exact = exact >= 0 and text.startswith(piece, exact)
        yield (exact, exact + len(piece)) if is_exact else (first, last)


def _with_longer_runs(wanted: str) -> re.Pattern[str]:
    """A splitter that cuts at "." and joins again makes one full stop of an ellipsis."""
    return re.compile(_SYMBOL_RUN.sub(lambda run: re.escape(run[1]) + "+", wanted))


def _find_next(text: str, wanted: str, last_start: int, last_end: int) -> int:
    """Where a text repeats itself, the chunk is the one that overlaps the last chunk least."""
    reach = last_end + len(wanted)
    found = text.rfind(wanted, max(last_start, last_end - len(wanted) + 1, 0), reach)
    if found < 0:
        found = text.find(wanted, last_end)
    return found if found >= 0 else text.rfind(wanted, 0, reach)
