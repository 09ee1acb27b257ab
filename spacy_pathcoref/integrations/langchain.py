"""A LangChain document transformer."""

from collections.abc import Iterable, Sequence
from copy import deepcopy
from typing import Any, Protocol

from spacy.language import Language

from ..errors import PathcorefError
from .splitting import ChunkResolver, check_metadata, chunk_metadata

try:
    from langchain_core.documents import BaseDocumentTransformer, Document
except ImportError as error:
    raise ImportError(
        'This needs LangChain. Run: pip install "spacy-pathcoref[langchain]"'
    ) from error


class _Splitter(Protocol):
    def split_text(self, text: str) -> Sequence[str | Document]: ...


class ResolvingSplitter(BaseDocumentTransformer):
    """Resolves each document whole, and cuts it where `splitter` cuts the source.

    A chunk's `page_content` is its resolved text. Its metadata is the document's, with
    `start_index` and `end_index` in the source, `original_text` and `entities`.

    format, n_process: As for `resolve_texts`.
    options: Those of `Coref.chunks`.
    """

    def __init__(
        self,
        nlp: Language,
        splitter: _Splitter,
        *,
        format: str = "text",
        n_process: int = 1,
        **options: Any,
    ) -> None:
        if isinstance(splitter, type) or not hasattr(splitter, "split_text"):
            raise PathcorefError(
                f"Expected a text splitter, but got {splitter!r}. Pass one such as "
                "RecursiveCharacterTextSplitter()."
            )
        self._splitter, self._resolver = splitter, ChunkResolver(nlp, format, n_process, options)

    def transform_documents(self, documents: Iterable[Document], **kwargs: Any) -> list[Document]:
        documents = list(documents)
        if not all(isinstance(document, Document) for document in documents):
            raise PathcorefError("Expected a list of Documents. Pass [Document(text)].")
        for document in documents:
            check_metadata(document.metadata)
        texts = [document.page_content for document in documents]
        splits = list(map(self._split, texts))
        resolved = self._resolver.resolve(texts, ([p.page_content for p in own] for own in splits))
        return [
            Document(
                chunk.resolved_text,
                metadata=deepcopy(document.metadata)
                | piece.metadata
                | {"start_index": chunk.start_char, "end_index": chunk.end_char}
                | chunk_metadata(chunk),
            )
            for document, pieces, chunks in zip(documents, splits, resolved, strict=True)
            for piece, chunk in zip(pieces, chunks, strict=True)
        ]

    split_documents = transform_documents  # its name in LangChain's own splitters

    def _split(self, text: str) -> list[Document]:
        """A splitter that cuts at headings gives Documents, with the headings as metadata."""
        return [Document(p) if isinstance(p, str) else p for p in self._splitter.split_text(text)]
