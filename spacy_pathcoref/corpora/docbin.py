"""spaCy's DocBin, with clusters in `doc.spans` as spacy-experimental keeps them."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from ..errors import PathcorefError
from ..files.docs import read_docs
from ..files.paths import corpus_files, uncompressed
from .chains import is_pronoun, label_pronouns
from .checks import checked
from .jsonl import from_row, to_row
from .labels import LabelledText, MentionLabel

ENDINGS = (".spacy",)

_LABELS_KEY = "pathcoref_labels_v1"
_CLUSTER_KEY = re.compile(r"coref_clusters_(\d+)")


def read_docbin(path: Path) -> Iterator[LabelledText]:
    """A pronoun outside all clusters is unknown. A place is "file:number of the Doc"."""
    for file in corpus_files(path, ENDINGS):
        texts = [
            labels_of(doc, f"{uncompressed(file).stem}-{number}", f"{file}:{number}")
            for number, doc in enumerate(read_docs(file, Vocab()), 1)
        ]
        if not any(text.mentions or text.pronouns or text.choices or text.ones for text in texts):
            raise PathcorefError(
                f"{file}: no Doc has clusters. "
                "Put them in doc.spans as coref_clusters_1, coref_clusters_2 and so on."
            )
        yield from texts


def labelled_doc(labelled: LabelledText, nlp: Language) -> Doc:
    """A reference Doc for `spacy train` and `spacy evaluate`. Clusters alone would lose labels."""
    doc = nlp.make_doc(labelled.text)
    doc.user_data[_LABELS_KEY] = json.dumps({"place": labelled.place, **to_row(labelled)})
    return doc


def labels_of(doc: Doc, name: str, place: str) -> LabelledText:
    if _LABELS_KEY in doc.user_data:
        row = json.loads(doc.user_data[_LABELS_KEY])
        return from_row(row, name, row["place"] or place)
    mentions = [
        MentionLabel(span.start_char, span.end_char, cluster[1], _is_noun(span))
        for key, spans in doc.spans.items()
        if (cluster := _CLUSTER_KEY.fullmatch(key))
        for span in spans
    ]
    text = doc.text
    return checked(LabelledText(name, text, place, "", mentions, label_pronouns(text, mentions)))


def _is_noun(span: Span) -> bool:
    return not is_pronoun(span.text) and not (len(span) == 1 and span[0].pos_ in ("VERB", "AUX"))
