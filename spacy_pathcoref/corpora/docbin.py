"""spaCy's DocBin, with clusters in `doc.spans` as spacy-experimental keeps them."""

import re
from collections.abc import Iterator
from pathlib import Path

from spacy.tokens import Doc, DocBin, Span
from spacy.vocab import Vocab

from ..errors import PathcorefError
from .chains import is_pronoun, label_pronouns
from .checks import checked
from .files import Source, corpus_files, open_bytes, source_name, uncompressed
from .labels import LabelledText, MentionLabel

ENDINGS = (".spacy",)

_CLUSTER_KEY = re.compile(r"coref_clusters_(\d+)")


def read_docs(source: Source, vocab: Vocab) -> Iterator[Doc]:
    with open_bytes(source) as stream:
        data = stream.read()
    try:
        docs = DocBin(store_user_data=True).from_bytes(data)
    except (ValueError, KeyError, TypeError) as error:
        raise PathcorefError(
            f"{source_name(source)}: not a DocBin, or a damaged one. Save it with DocBin.to_disk."
        ) from error
    yield from docs.get_docs(vocab)


def read_docbin(path: Path) -> Iterator[LabelledText]:
    """A pronoun outside all clusters is unknown. A place is "file:number of the Doc"."""
    for file in corpus_files(path, ENDINGS):
        texts = [
            _label(doc, f"{uncompressed(file).stem}-{number}", f"{file}:{number}")
            for number, doc in enumerate(read_docs(file, Vocab()), 1)
        ]
        if not any(text.mentions for text in texts):
            raise PathcorefError(
                f"{file}: no Doc has clusters. "
                "Put them in doc.spans as coref_clusters_1, coref_clusters_2 and so on."
            )
        yield from texts


def _label(doc: Doc, name: str, place: str) -> LabelledText:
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
