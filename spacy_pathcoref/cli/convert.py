"""Convert labelled corpora to our JSON Lines, or to a DocBin for `spacy evaluate`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..errors import PathcorefError
from .labelled_input import add_corpus_arguments


def add_arguments(parser: ArgumentParser) -> None:
    add_corpus_arguments(parser)
    parser.add_argument(
        "--output", "-o", type=Path, required=True, metavar="FILE", help="a .jsonl or .spacy file"
    )


def run(arguments: Namespace) -> None:
    from spacy.tokens import DocBin

    from ..bundles import replacing
    from ..corpora.docbin import labelled_doc
    from ..corpora.reading import read_labelled, write_labelled
    from ..files.paths import ending, refuse_overwriting
    from ..syntax.pipelines import load_pipeline

    output = arguments.output
    refuse_overwriting(output, arguments.corpora)
    if output.suffix != ".spacy" and ending(output) != ".jsonl":
        raise PathcorefError(f"{output}: unknown ending. End it with .jsonl or .spacy.")
    texts = [text for path in arguments.corpora for text in read_labelled(path, arguments.reader)]
    if output.suffix == ".spacy":
        nlp = load_pipeline(arguments.pipeline)
        with replacing(output) as temporary:
            DocBin(store_user_data=True, docs=[labelled_doc(t, nlp) for t in texts]).to_disk(
                temporary
            )
    else:
        write_labelled(texts, output)
    print(f"Wrote {len(texts)} texts to {output}.")
