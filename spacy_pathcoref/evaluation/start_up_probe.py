"""Measures start-up and memory in a fresh process, for the benchmark. Prints JSON."""

import gc
import importlib
import json
import sys
import time
from collections import deque
from itertools import cycle, islice
from pathlib import Path

_COMPONENTS = ("pronoun_resolver", "one_classifier", "one_anaphor_resolver")
_COLUMNS = ["TAG", "POS", "LEMMA", "HEAD", "DEP", "ENT_IOB", "ENT_TYPE"]
_ZONE = 1000


def megabytes(field: str) -> float:
    """Resident memory as Linux reports it: VmRSS now, VmHWM at its peak. NaN elsewhere."""
    status = Path("/proc/self/status")
    lines = status.read_text().splitlines() if status.exists() else []
    return next(
        (int(line.split()[1]) / 1024 for line in lines if line.startswith(field)), float("nan")
    )


def unused() -> float:
    """The plugin module is all of ours that spaCy loads."""
    start = time.process_time()
    spacy = importlib.import_module("spacy")
    imported = time.process_time()
    importlib.import_module("spacy_pathcoref_plugin")
    ours = time.process_time() - imported
    spacy.blank("en")
    return ours / (time.process_time() - start - ours)


def loaded(pipeline: str, model: str, n_in_zones: str) -> dict[str, float]:
    spacy = importlib.import_module("spacy")
    articles, sentences = json.load(sys.stdin)
    start = time.process_time()
    nlp = spacy.load(pipeline)
    loading = time.process_time() - start
    deque(nlp.pipe(articles, batch_size=4), maxlen=0)
    parser_peak = megabytes("VmHWM")

    start = time.process_time()
    components = [nlp.add_pipe(name, config={"model": model}) for name in _COMPONENTS]
    nlp("Ann had a red cup. She sold it and bought a blue one.")
    adding = time.process_time() - start
    deque((doc._.coref.to_json() for doc in nlp.pipe(articles, batch_size=4)), maxlen=0)
    memory = megabytes("VmHWM") - parser_peak

    # Parsed once and then copied with a new word each, because the parser would take an hour.
    parses = [
        ([token.text for token in doc], doc.to_array(_COLUMNS))
        for doc in nlp.pipe(sentences, disable=_COMPONENTS)
    ]
    numbered, sizes = enumerate(islice(cycle(parses), int(n_in_zones))), []
    while batch := list(islice(numbered, _ZONE)):
        with nlp.memory_zone():
            docs = [
                spacy.tokens.Doc(nlp.vocab, [*words[:-1], f"Name{n}"]).from_array(_COLUMNS, rows)
                for n, (words, rows) in batch
            ]
            for component in components:
                docs = list(component.pipe(docs))
            deque((doc._.coref.to_json() for doc in docs), maxlen=0)
            del docs
        gc.collect()
        sizes.append(megabytes("VmRSS"))
    return {
        "start": adding / loading,
        "memory": memory,
        "growth": sizes[-1] - sizes[len(sizes) // 10],
    }


if __name__ == "__main__":
    print(json.dumps(unused() if sys.argv[1] == "unused" else loaded(*sys.argv[2:])))
