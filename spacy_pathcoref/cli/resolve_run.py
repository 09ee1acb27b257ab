"""One run of `pathcoref resolve` on this machine: records in, through the pipeline, and out."""

from argparse import Namespace
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

from tqdm import tqdm

from ..errors import PathcorefError
from ..files.decoding import Charset
from ..files.paths import uncompressed
from ..files.rows import Record
from .resolve_formats import Result, format_results, output_format_of
from .resolve_inputs import Input, Reader
from .resolve_output import check_output, open_output, warn_of_ending
from .resolve_pipeline import Pipeline, PipelineOptions
from .resolve_shards import Rewriting, cut_shards, resolve_shard


def resolve_files(arguments: Namespace) -> None:
    reader = Reader(arguments)
    cast = [Input(arguments.cast, "csv", "text")] if arguments.cast else []
    check_output(arguments.output, reader.inputs + cast)
    output_format, rewriting = output_format_of(arguments), Rewriting.of(arguments)
    if arguments.output and arguments.format is None and output_format == "text":
        warn_of_ending(arguments.output, reader.inputs)
    pipeline = Pipeline(PipelineOptions.of(arguments))
    # disable=None shows the bar only on a terminal.
    with tqdm(desc="Resolving", unit=" chars", unit_scale=True, leave=False, disable=None) as bar:
        run = _Run(reader, pipeline, bar)
        results = run.results(rewriting, arguments.n_process)
        # A run that fails before its first result leaves an earlier output file alone.
        first = list(islice(results, 1))
        if first or not (run.fault or reader.has_skipped):
            parts = format_results(chain(first, results), output_format)
            _write(parts, arguments.output, reader.output_charset(output_format), bar)
    if run.fault:
        raise run.fault
    reader.report_skipped()


class _Run:
    """A fault in the input ends the stream quietly, so that the records before it are finished."""

    def __init__(self, reader: Reader, pipeline: Pipeline, bar: tqdm) -> None:
        self.fault: PathcorefError | None = None
        self._reader, self._pipeline, self._bar = reader, pipeline, bar

    def results(self, rewriting: Rewriting, n_process: int) -> Iterator[Result]:
        for shard in cut_shards(self._records()):
            yield from resolve_shard(
                self._pipeline, shard, rewriting, n_process=n_process, progress=self._bar.update
            )

    def _records(self) -> Iterator[Record]:
        is_one_text = [found.format for found in self._reader.inputs] == ["text"]
        try:
            for record in self._reader.records(lambda: self._pipeline.nlp.vocab):
                if is_one_text:
                    self._bar.total = len(record.text)
                yield record
        except PathcorefError as fault:
            self.fault = fault


def _write(parts: Iterable[str], path: Path | None, charset: Charset, bar: tqdm) -> None:
    is_plain = path is None or uncompressed(path) == path
    with open_output(path, charset) as output:
        on_screen = output.isatty()
        for part in parts:
            if on_screen:  # the bar shares the screen, and would overwrite an unfinished line
                bar.clear()
                part = part.removesuffix("\n") + "\n"
            output.write(part)
            if is_plain:  # flushing would spoil the compression
                output.flush()
