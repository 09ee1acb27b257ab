"""Time the bootstrap on one core, on some text and on ten times as much."""

import tempfile
import time
from pathlib import Path

import srsly

from spacy_pathcoref.bootstrap.driver import bootstrap
from spacy_pathcoref.bootstrap.parsing import fast_pipeline
from spacy_pathcoref.bootstrap.runner import Runner
from spacy_pathcoref.cli.script import run_script
from spacy_pathcoref.evaluation.figures import publish, table
from spacy_pathcoref.evaluation.start_up_probe import megabytes
from spacy_pathcoref.files.texts import read_texts
from spacy_pathcoref.settings import load_settings
from spacy_pathcoref.syntax.pipelines import DEFAULT_PIPELINE

PAPER_BYTES = 85e9
N_TEXTS = (150, 1500)


def main(corpus: Path, docs: Path) -> None:
    texts, rows = [record.text for record in read_texts(corpus)], []
    fast_pipeline(DEFAULT_PIPELINE)
    for n_texts in N_TEXTS:
        with tempfile.TemporaryDirectory() as scratch:
            sample, chosen = Path(scratch, "sample.jsonl"), texts[:n_texts]
            srsly.write_jsonl(sample, ({"text": text} for text in chosen))
            start = time.process_time()
            bootstrap(sample, Path(scratch, "out"), load_settings("bootstrap.cfg"), Runner(1))
            seconds = time.process_time() - start
        n_words, n_bytes = sum(len(t.split()) for t in chosen), sum(len(t.encode()) for t in chosen)
        peak = megabytes("VmHWM") / 1024
        days = PAPER_BYTES / n_bytes * seconds / 86_400
        rows.append(
            (
                f"{n_words:,}",
                f"{seconds:.1f}",
                f"{n_words / seconds:,.0f}",
                f"{peak:.1f}",
                f"{days:.0f}",
            )
        )
    header = ["Words", "CPU seconds", "Words a second per core", "Peak GB", "Core-days for 85 GB"]
    publish(iter([("bootstrap-speed", table(header, rows, 0))]), docs)


if __name__ == "__main__":
    run_script(main)
