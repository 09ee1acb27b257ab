"""A LlamaIndex node parser."""

from collections.abc import Sequence
from typing import Any

from pydantic import PrivateAttr, SerializeAsAny
from spacy.language import Language

from ..errors import PathcorefError
from ..rewriting import Chunk
from .splitting import ChunkResolver, check_metadata, chunk_metadata

try:
    from llama_index.core.node_parser import NodeParser
    from llama_index.core.schema import BaseNode, Document, MetadataMode, TextNode
except ImportError as error:
    raise ImportError(
        'This needs LlamaIndex. Run: pip install "spacy-pathcoref[llama-index]"'
    ) from error


class ResolvingSplitter(NodeParser):
    """Resolves each document whole, and cuts it where `splitter` cuts the source.

    A node's text is resolved, and its `start_char_idx` and `end_char_idx` point into the source.
    Its metadata gains `original_text` and `entities`, which no model is shown.

    format, n_process: As for `resolve_texts`.
    options: Those of `Coref.chunks`.
    """

    splitter: SerializeAsAny[NodeParser]
    settings: dict[str, Any]  # an ingestion pipeline's cache tells its steps apart by their fields
    _resolver: ChunkResolver = PrivateAttr()

    def __init__(
        self,
        nlp: Language,
        splitter: NodeParser,
        *,
        format: str = "text",
        n_process: int = 1,
        **options: Any,
    ) -> None:
        if not isinstance(splitter, NodeParser):
            raise PathcorefError(
                f"Expected a node parser, but got {splitter!r}. Pass one such as "
                "SentenceSplitter()."
            )
        resolver = ChunkResolver(nlp, format, n_process, options)
        settings = {"pipeline": nlp.config.to_str(), "format": format, **options}
        super().__init__(splitter=splitter, settings=settings)  # type: ignore[call-arg]
        self._resolver = resolver

    @classmethod
    def class_name(cls) -> str:
        return "ResolvingSplitter"

    def _parse_nodes(
        self, nodes: Sequence[BaseNode], show_progress: bool = False, **kwargs: Any
    ) -> list[BaseNode]:
        for node in nodes:
            check_metadata(node.metadata)
        splits = [self.splitter([node], **kwargs) for node in nodes]
        pieces = (list(map(_text, own)) for own in splits)
        resolved = self._resolver.resolve(list(map(_text, nodes)), pieces)
        for own, chunks in zip(splits, resolved, strict=True):
            for node, chunk in zip(own, chunks, strict=True):
                _fill(node, chunk)
        return [node for own in splits for node in own]

    def _postprocess_parsed_nodes(
        self, nodes: list[BaseNode], parent_doc_map: dict[str, Document]
    ) -> list[BaseNode]:
        """The splitter has done this, and it would now look for resolved text in the source."""
        return nodes


def _text(node: BaseNode) -> str:
    return node.get_content(MetadataMode.NONE)


def _fill(node: BaseNode, chunk: Chunk) -> None:
    added = chunk_metadata(chunk)
    node.set_content(chunk.resolved_text)
    # New objects, since a node shares these with its document.
    node.metadata = node.metadata | added
    node.excluded_embed_metadata_keys = [*node.excluded_embed_metadata_keys, *added]
    node.excluded_llm_metadata_keys = [*node.excluded_llm_metadata_keys, *added]
    if isinstance(node, TextNode):
        node.start_char_idx, node.end_char_idx = chunk.start_char, chunk.end_char
