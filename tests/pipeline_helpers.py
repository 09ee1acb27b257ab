"""Pipelines and comparisons that several test files share."""

import json
import pickle
import subprocess
import sys

import spacy
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

COMPONENTS = ("pronoun_resolver", "one_classifier", "one_anaphor_resolver")
MODELS = ("default", "paper")


def build_pipeline(components=COMPONENTS, **config):
    nlp = spacy.load("en_core_web_sm")
    for name in components:
        nlp.add_pipe(name, config=config)
    return nlp


def ours(parser, components=COMPONENTS, **config):
    """Our components alone, for Docs that `parser` made: quicker than loading it again."""
    nlp = spacy.blank("en", vocab=parser.vocab)
    for name in components:
        nlp.add_pipe(name, config=config)
    return nlp


def records(doc):
    """All that a user can read, as plain data."""
    coref = doc._.coref
    return {
        **coref.to_json(),
        "explanations": [record.explain() for record in (*coref.pronouns, *coref.ones)],
        "resolved": coref.resolved_text(),
    }


def answers(doc):
    """Each anaphor with its noun phrase or noun, as text."""
    found = [(p.token, p.referent) for p in doc._.coref.pronouns]
    found += [(one.token, one.head) for one in doc._.coref.ones]
    return [(token.text, None if answer is None else answer.text) for token, answer in found]


def _through_docbin(doc):
    stored = DocBin(store_user_data=True, docs=[doc]).to_bytes()
    return next(DocBin(store_user_data=True).from_bytes(stored).get_docs(doc.vocab))


def _through_json(doc):
    stored = json.dumps(doc.to_json(underscore=["coref_data"]))
    return Doc(doc.vocab).from_json(json.loads(stored))


def _through_pickle(doc):
    # A pickled Doc takes its whole vocabulary along.
    return pickle.loads(pickle.dumps(Doc(Vocab()).from_bytes(doc.to_bytes())))


WAYS_OF_STORING = {
    "bytes": lambda doc: Doc(doc.vocab).from_bytes(doc.to_bytes()),
    "docbin": _through_docbin,
    "pickle": _through_pickle,
    "json": _through_json,
    "copy": Doc.copy,
}


def in_new_process(code, folder):
    """Runs the code in that folder, and gives back the JSON that it prints."""
    done = subprocess.run([sys.executable, "-c", code], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)
