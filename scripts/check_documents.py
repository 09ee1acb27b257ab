"""Resolve 50 installed READMEs and 20 pages of Debian's manuals, and compare their structure."""

from pathlib import Path

from experiments.debian_packages import MANUALS
from experiments.documents import manuals, pipeline, readmes, resolved
from experiments.structure import first_damage
from spacy_pathcoref import PathcorefError
from spacy_pathcoref.cli.script import run_script
from spacy_pathcoref.evaluation.figures import publish, table
from spacy_pathcoref.rewriting import apply_replacements

N_READMES, N_PAGES_A_MANUAL = 50, 2


def main(downloads: Path, model: str = "default", docs: Path | None = None) -> None:
    nlp, rows, faults = pipeline(model), [], []
    samples = {
        "READMEs": readmes()[:N_READMES],
        "Pages of manuals": [
            page for pages in manuals(MANUALS, downloads) for page in pages[:N_PAGES_A_MANUAL]
        ],
    }
    for name, documents in samples.items():
        n_edits = n_damaged = 0
        for document, doc in resolved(nlp, documents):
            # The options that edit the most.
            edits = doc._.coref.replacements(names=True, min_confidence=0)
            text = apply_replacements(document.text, 0, edits)
            n_edits += len(edits)
            if damage := first_damage(document.text, text, document.format):
                n_damaged += 1
                faults.append(f"{document.id}: {damage}")
        rows.append((name, len(documents), n_edits, n_damaged))
    header = ["Sample", "Documents", "Edits", "Documents whose structure changed"]
    publish(iter([("document-structure", table(header, rows))]), docs)
    if faults:
        raise PathcorefError("\n".join(faults))


if __name__ == "__main__":
    run_script(main)
