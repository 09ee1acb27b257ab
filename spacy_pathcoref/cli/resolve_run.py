"""One run of `pathcoref resolve`: records in, through the pipeline, and out."""

from argparse import Namespace
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from spacy.language import Language
from tqdm import tqdm

from ..components.long_texts import Source, check_length, resolve_sources
from ..errors import PathcorefError
from ..files.texts import Record, read_texts
from ..layout.formats import format_of_file
from ..syntax.pipelines import missing_annotations
from .encoder_options import encoder_config
from .resolve_files import Input, check_output, find_inputs, open_output
from .resolve_formats import FORMATTERS, Result
from .resolve_pipeline import build_pipeline


def resolve_files(arguments: Namespace) -> None:
    inputs = find_inputs(arguments.paths, arguments.input_format, arguments.encoding)
    check_output(arguments.output, inputs)
    nlp = build_pipeline(
        arguments.pipeline,
        model=arguments.model,
        tables=arguments.tables,
        encoder=encoder_config(arguments),
        threshold=arguments.threshold,
    )
    # disable=None shows the bar only on a terminal.
    with tqdm(desc="Resolving", unit=" chars", unit_scale=True, leave=False, disable=None) as bar:
        run = _Run(arguments, nlp, bar)
        results = run.results(inputs)
        # A run that fails before its first result leaves an earlier output file alone.
        first = list(islice(results, 1))
        if first or not run.fault:
            _write(FORMATTERS[arguments.format](chain(first, results)), arguments, bar)
    if run.fault:
        raise run.fault


class _Run:
    """A fault in the input ends the stream quietly, so that the records before it are finished."""

    def __init__(self, arguments: Namespace, nlp: Language, bar: tqdm) -> None:
        self.fault: PathcorefError | None = None
        self._arguments, self._nlp, self._bar = arguments, nlp, bar
        self._waiting: deque[tuple[Record, str]] = deque()

    def results(self, inputs: list[Input]) -> Iterator[Result]:
        arguments = self._arguments
        texts = self._texts(inputs)
        for doc in resolve_sources(
            self._nlp, texts, n_process=arguments.n_process, progress=self._bar.update
        ):
            record, input_format = self._waiting.popleft()
            edits = doc._.coref.replacements(minimal=arguments.minimal, names=arguments.names)
            if record.doc is doc:  # the parser never saw it
                self._bar.update(len(record.text))
            yield Result(record, input_format, doc, edits)

    def _texts(self, inputs: list[Input]) -> Iterator[Source]:
        try:
            for source, input_format in inputs:
                layout = format_of_file(source) if input_format == "text" else "text"
                for record in read_texts(
                    source,
                    column=self._arguments.column,
                    encoding=self._arguments.encoding,
                    input_format=input_format,
                    vocab=self._nlp.vocab,
                ):
                    check_length(len(record.text), record.place)
                    if len(inputs) == 1 and input_format == "text":
                        self._bar.total = len(record.text)
                    self._waiting.append((record, input_format))
                    doc = record.doc
                    text = record.text if doc is None or missing_annotations(doc) else doc
                    yield Source(text, layout)
        except PathcorefError as fault:
            self.fault = fault


def _write(chunks: Iterable[str], arguments: Namespace, bar: tqdm) -> None:
    with open_output(arguments.output) as output:
        on_screen = output.isatty()
        for chunk in chunks:
            if on_screen:  # the bar shares the screen, and would overwrite an unfinished line
                bar.clear()
                chunk = chunk.removesuffix("\n") + "\n"
            output.write(chunk)
            output.flush()
