"""`--format conllu` and `conll2012`, read back by udapi and by our own readers."""

import json

import pytest
import udapi

from spacy_pathcoref.corpora.reading import read_labelled

TEXTS = [
    "Edith Marsh repaired the old radio in her kitchen. She sold it.\n\nIt was raining.",
    'Anna met Peter at the station. They shared a taxi. "I am cold," he said. '
    "His sister waved her hat.",
    "",
    "# The `sync all` tool\n\n```\nit = 1\n```\n\nTom likes **the tool**, as it\nruns (daily).",
]


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    file = tmp_path_factory.mktemp("conll") / "my texts.jsonl"
    file.write_text("".join(json.dumps({"text": text}) + "\n" for text in TEXTS), "utf-8")
    return file


@pytest.fixture
def written(pathcoref, source, tmp_path):
    def write(format, ending):
        output = tmp_path / f"out{ending}"
        pathcoref("resolve", source, "--layout", "markdown", "--format", format, "-o", output)
        return output

    return write


def letters(text):
    return "".join(filter(str.isalpha, text))


def shared(chains):
    """Those with several mentions, whatever the order and the spacing."""
    return sorted(sorted(map(letters, chain)) for chain in chains if len(chain) > 1)


@pytest.fixture
def chains(written):
    rows = map(json.loads, written("json", ".jsonl").read_text("utf-8").splitlines())
    found = [[m["text"] for m in chain["mentions"]] for row in rows for chain in row["chains"]]
    assert len(shared(found)) > 4
    return shared(found)


def test_udapi_reads_the_entities_heads_and_split_plurals(written, chains):
    document = udapi.Document(str(written("conllu", ".conllu")))
    entities = list(document.coref_entities)
    words = [[" ".join(w.form for w in m.words) for m in entity.mentions] for entity in entities]
    assert shared(words) == chains
    assert {"radio", "Marsh", "sister"} <= {m.head.form for e in entities for m in e.mentions}
    (plural,) = (entity for entity in entities if entity.split_ante)
    assert {e.mentions[0].head.form for e in plural.split_ante} == {"Anna", "Peter"}
    for tree in document.trees:
        assert len(tree.children) == 1 and tree.text == tree.compute_text()


@pytest.mark.parametrize(("format", "ending"), [("conllu", ".conllu"), ("conll2012", ".conll")])
def test_our_readers_read_the_chains(written, chains, format, ending):
    texts = read_labelled(written(format, ending))
    found = {}
    for number, text in enumerate(texts):
        for m in text.mentions:
            found.setdefault((number, m.chain), []).append(text.text[m.start : m.end])
    assert shared(found.values()) == chains
    assert not any("it = 1" in text.text or "*" in text.text or "`" in text.text for text in texts)
    if format == "conllu":
        assert texts[0].text == TEXTS[0]
        assert (texts[0].pronouns[-1].kind, texts[1].pronouns[0].kind) == ("pleonastic", "split")


def test_a_conversation_is_refused(pathcoref, tmp_path):
    (file := tmp_path / "chat.jsonl").write_text('{"messages": [{"role": "a", "content": "Hi"}]}')
    error = pathcoref("resolve", file, "--format", "conllu", status=1).err
    assert "Leave out --format conllu" in error
