"""What the formats that came after the first release stored. Never edit a fixture."""

import json
import shutil
from pathlib import Path

from spacy.tokens import DocBin
from spacy.vocab import Vocab

from spacy_pathcoref import render
from spacy_pathcoref.cli.resolve_folder import OutputFolder
from spacy_pathcoref.cli.resolve_formats import join_fragments

FIXTURES = Path(__file__).with_name("fixtures")


def test_a_doc_with_quotations():
    (doc,) = DocBin().from_disk(FIXTURES / "doc-v2/dialogue.spacy").get_docs(Vocab())
    parties = [(quote.speaker.name, quote.addressee.name) for quote in doc._.coref.quotes]
    assert parties == [("Ruth Okafor", "Simon"), ("Simon", "Ruth Okafor")]
    assert 'data-speaker="Ruth Okafor"' in render(doc) and '"layout":"markdown"' in render(doc)


def test_a_half_finished_output_folder(tmp_path):
    folder = OutputFolder(shutil.copytree(FIXTURES / "resolve-v1", tmp_path / "out"))
    folder.claim(json.loads((folder.root / "work/resolve.json").read_bytes())["settings"])
    names = (path.name.partition(".")[0] for path in folder.root.glob("work/records/*"))
    waiting, done = sorted(names, key=folder.is_resolved)
    assert (
        "".join(join_fragments(folder.fragments(done))) == "id,text\n1,Ann smiled. Ann was happy.\n"
    )
    (record,) = folder.records(waiting, Vocab())
    assert (record.id, record.text) == ("2", "Tom left. He was tired.")
