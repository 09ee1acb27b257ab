"""The splitters, with the real LangChain and LlamaIndex."""

import importlib
import re
import sys
from pathlib import Path

import langchain_text_splitters as lc
import pytest
from langchain_core.documents import Document
from llama_index.core import Document as LlamaDocument
from llama_index.core import MockEmbedding, VectorStoreIndex, node_parser
from llama_index.core.ingestion import IngestionPipeline
from llama_index.core.schema import MetadataMode

from spacy_pathcoref import PathcorefError
from spacy_pathcoref.integrations import langchain, llama_index

PAGE = (
    "# Life\n\nMarie Curie left Warsaw... and taught in Paris.\n\n```\nshe = 1\n```\n\n"
    "## Work\n\nShe won two prizes.\n"
)
REPEATS = "Ann came.\n\nShe left.\n\nEve came.\n\nShe left."


@pytest.mark.parametrize(
    "splitter",
    [
        lc.RecursiveCharacterTextSplitter(chunk_size=40, chunk_overlap=15),
        lc.MarkdownTextSplitter(chunk_size=50, chunk_overlap=0),
        lc.MarkdownHeaderTextSplitter([("#", "h1"), ("##", "h2")]),
        lc.CharacterTextSplitter(".", chunk_size=60, chunk_overlap=0),
    ],
    ids=lambda splitter: type(splitter).__name__,
)
def test_langchain_chunks_point_into_their_source(nlp, splitter):
    page = Document(PAGE, metadata={"tags": ["a"]})
    resolving = langchain.ResolvingSplitter(nlp, splitter, format="markdown")
    chunks = resolving.transform_documents([Document(""), page])
    assert len(chunks) == len(splitter.split_text(PAGE)) > 1
    for metadata in (chunk.metadata for chunk in chunks):
        assert PAGE[metadata["start_index"] : metadata["end_index"]] == metadata["original_text"]
        assert metadata["tags"] == ["a"] and metadata["tags"] is not page.metadata["tags"]
    assert "Marie Curie won two prizes" in chunks[-1].page_content
    assert chunks[-1].metadata["entities"] == ["Marie Curie"]
    assert any("she = 1" in chunk.page_content for chunk in chunks)
    assert page == Document(PAGE, metadata={"tags": ["a"]})


def test_langchain_keeps_a_splitters_headings(nlp):
    splitter = lc.MarkdownHeaderTextSplitter([("##", "section")])
    chunks = langchain.ResolvingSplitter(nlp, splitter).split_documents([Document(PAGE)])
    assert chunks[-1].metadata["section"] == "Work"


def test_equal_chunks_are_each_found_in_their_own_place(nlp):
    splitter = lc.CharacterTextSplitter(chunk_size=10, chunk_overlap=0)
    resolving = langchain.ResolvingSplitter(nlp, splitter)
    chunks = resolving.transform_documents([Document(REPEATS)])
    assert [chunk.metadata["start_index"] for chunk in chunks] == [0, 11, 22, 33]


def test_what_would_be_lost_or_misplaced_is_refused(nlp):
    splitter = lc.HTMLHeaderTextSplitter([("h1", "title")])
    with pytest.raises(PathcorefError, match="metadata already has 'entities'"):
        langchain.ResolvingSplitter(nlp, splitter).transform_documents(
            [Document("Hi.", metadata={"entities": 1})]
        )
    with pytest.raises(PathcorefError, match="metadata already has 'entities'"):
        llama_index.ResolvingSplitter(nlp, node_parser.MarkdownNodeParser())(
            [LlamaDocument(text="Hi.", metadata={"entities": 1})]
        )

    class Shouting:
        def split_text(self, text):
            return [text.upper()]

    with pytest.raises(PathcorefError, match="not in its document"):
        langchain.ResolvingSplitter(nlp, Shouting()).transform_documents([Document("Hi.")])


@pytest.mark.parametrize(
    ("module", "splitter"),
    [(langchain, lc.MarkdownTextSplitter), (llama_index, node_parser.MarkdownNodeParser)],
)
def test_bad_arguments_fail_at_once(nlp, parser, module, splitter):
    with pytest.raises(PathcorefError, match="Pass one such as"):
        module.ResolvingSplitter(nlp, splitter)
    with pytest.raises(PathcorefError, match="format is 'pdf'"):
        module.ResolvingSplitter(nlp, splitter(), format="pdf")
    with pytest.raises(PathcorefError, match="min_confidence"):
        module.ResolvingSplitter(nlp, splitter(), min_confidence=90)
    with pytest.raises(PathcorefError, match="add_pipe"):
        module.ResolvingSplitter(parser, splitter())


@pytest.mark.parametrize(
    "splitter",
    [
        node_parser.MarkdownNodeParser(),
        node_parser.SentenceSplitter(chunk_size=18, chunk_overlap=0, tokenizer=str.split),
    ],
    ids=lambda splitter: type(splitter).__name__,
)
def test_llama_index_nodes_point_into_their_source(nlp, splitter):
    page = LlamaDocument(text=PAGE, metadata={"file": "a.md"})
    resolving = llama_index.ResolvingSplitter(nlp, splitter, format="markdown")
    nodes = resolving.get_nodes_from_documents([page])
    for node in nodes:
        assert PAGE[node.start_char_idx : node.end_char_idx] == node.metadata["original_text"]
        assert (node.metadata["file"], node.ref_doc_id) == ("a.md", page.id_)
    last = nodes[-1]
    assert "Marie Curie won two prizes" in last.text
    assert last.metadata["entities"] == ["Marie Curie"]
    assert last.prev_node.node_id == nodes[-2].node_id
    assert "She won" not in last.get_content(MetadataMode.EMBED) + last.get_content(
        MetadataMode.LLM
    )
    assert (page.metadata, page.excluded_llm_metadata_keys) == ({"file": "a.md"}, [])
    index = VectorStoreIndex(
        nodes, embed_model=MockEmbedding(embed_dim=2), transformations=[resolving]
    )
    found = index.as_retriever(similarity_top_k=len(nodes)).retrieve("prizes")
    assert last.metadata in [hit.metadata for hit in found]


def test_an_ingestion_cache_tells_options_apart(nlp):
    pipeline, page = IngestionPipeline(transformations=[]), LlamaDocument(text=PAGE)

    def last_text(**options):
        splitter = node_parser.MarkdownNodeParser()
        pipeline.transformations = [
            llama_index.ResolvingSplitter(nlp, splitter, format="markdown", **options)
        ]
        return pipeline.run(documents=[page])[-1].text

    assert "Marie Curie won" in last_text()
    assert "She won" in last_text(min_confidence=1)


@pytest.mark.parametrize(
    ("module", "library", "extra"),
    [
        (langchain, "langchain_core.documents", "langchain"),
        (llama_index, "llama_index.core.node_parser", "llama-index"),
    ],
)
def test_a_missing_library_names_its_extra(monkeypatch, module, library, extra):
    monkeypatch.setitem(sys.modules, library, None)
    monkeypatch.delitem(sys.modules, module.__name__)
    with pytest.raises(ImportError, match=rf"spacy-pathcoref\[{extra}\]"):
        importlib.import_module(module.__name__)


def test_the_manual_takes_a_folder_to_an_index(monkeypatch, tmp_path, capsys):
    manual = (Path(__file__).parents[1] / "docs/search.md").read_text("utf-8")
    monkeypatch.chdir(tmp_path)
    Path("notes").mkdir()
    Path("notes/a.md").write_text(PAGE)
    names = {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", manual, re.DOTALL)), names)
    names["index"].close()
    assert "She won two prizes." in capsys.readouterr().out
    assert names["chunks"][0].metadata["entities"][0] == "Marie Curie"
    assert "Marie Curie won" in names["nodes"][-1].text
