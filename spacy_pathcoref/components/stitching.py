"""One Doc with the source's characters, from the parses of its prose's tidied pieces."""

from collections.abc import Sequence

import numpy as np
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..layout.annotated import annotated_doc
from ..layout.result import Layout
from ..layout.stored import store_layout
from .piece_parsing import Parse


def stitch(
    vocab: Vocab, layout: Layout, origins: np.ndarray, parses: Sequence[Parse], format: str = "text"
) -> Doc:
    """`origins` are `tidy`'s, and point into the layout's prose."""
    for parse in parses:
        for string in parse.strings:
            vocab.strings.add(string)
    offsets = np.cumsum([0, *(parse.n_characters for parse in parses[:-1])])
    bounds = np.concatenate([p.bounds + offset for p, offset in zip(parses, offsets, strict=True)])
    starts, ends = origins[bounds[:, 0]], origins[bounds[:, 1] - 1] + 1
    in_source = list(map(layout.source_range, starts.tolist(), ends.tolist()))
    if layout.has_markup:  # white space that stands for markup is left to become a filler
        blank = (layout.prose[a:b].isspace() for a, b in zip(starts, ends, strict=True))
        in_source = [(0, 0) if skip else pair for pair, skip in zip(in_source, blank, strict=True)]
    values = np.concatenate([parse.values for parse in parses])
    doc = annotated_doc(vocab, layout.source, in_source, values)
    store_layout(doc, layout, format)
    return doc
