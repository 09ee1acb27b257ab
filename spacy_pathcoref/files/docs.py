"""Docs that were saved as a DocBin."""

from collections.abc import Iterator

from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from ..errors import PathcorefError
from .paths import Source, open_bytes, source_name


def read_docs(source: Source, vocab: Vocab) -> Iterator[Doc]:
    try:
        with open_bytes(source) as stream:
            docs = DocBin(store_user_data=True).from_bytes(stream.read())
    except PathcorefError:
        raise
    except MemoryError as error:
        raise PathcorefError(
            f"{source_name(source)}: does not fit in memory, and a DocBin is read whole. Split it."
        ) from error
    except (ValueError, KeyError, TypeError) as error:
        raise PathcorefError(
            f"{source_name(source)}: not a DocBin, or a damaged one. Save it with DocBin.to_disk."
        ) from error
    yield from docs.get_docs(vocab)
