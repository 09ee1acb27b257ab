"""The labelled-corpus readers by name. Entry points in `spacy_pathcoref_readers` add more."""

import catalogue

from . import conll2012, conllu, docbin, gap, jsonl, litbank, markup

readers = catalogue.create("spacy_pathcoref", "readers", entry_points=True)

READER_BY_ENDING: dict[str, str] = {}

for _name, _reader, _endings in [
    ("pathcoref.jsonl.v1", jsonl.read_jsonl, jsonl.ENDINGS),
    ("pathcoref.markup.v1", markup.read_markup, markup.ENDINGS),
    ("pathcoref.conll2012.v1", conll2012.read_conll2012, conll2012.ENDINGS),
    ("pathcoref.conllu.v1", conllu.read_conllu, conllu.ENDINGS),
    ("pathcoref.litbank.v1", litbank.read_litbank, litbank.ENDINGS),
    ("pathcoref.gap.v1", gap.read_gap, gap.ENDINGS),
    ("pathcoref.docbin.v1", docbin.read_docbin, docbin.ENDINGS),
]:
    readers.register(_name, func=_reader)
    READER_BY_ENDING |= dict.fromkeys(_endings, _name)
