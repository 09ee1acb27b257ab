"""One run of `pathcoref resolve` on a Dask cluster: the command reads, and workers resolve."""

import hashlib
import threading
from argparse import Namespace
from dataclasses import asdict, dataclass
from functools import lru_cache
from importlib.metadata import version
from itertools import chain
from pathlib import Path

from spacy.language import Language
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from ..bootstrap.parsing import digest
from ..bootstrap.runner import open_runner
from ..errors import PathcorefError
from ..files.paths import STDIN, ending
from ..files.texts import format_of
from .resolve_folder import OutputFolder
from .resolve_formats import ENDINGS, FRAGMENT_FORMATS, join_fragments, output_format_of
from .resolve_inputs import Input, Reader
from .resolve_pipeline import Pipeline, PipelineOptions
from .resolve_shards import Rewriting, cut_shards, resolve_shard

# A Dask worker's threads share one pipeline, which is not thread-safe.
_PIPELINE_LOCK = threading.Lock()


@dataclass(frozen=True)
class _Job:
    """All that a worker needs to resolve a shard."""

    folder: OutputFolder
    pipeline: PipelineOptions
    fingerprint: str
    rewriting: Rewriting
    format: str

    def resolve(self, shard: str) -> None:
        # Each core has its own worker, so more BLAS threads would only compete.
        with _PIPELINE_LOCK, threadpool_limits(1):
            if self.folder.is_resolved(shard):
                return
            pipeline = _workers_pipeline(self.pipeline, self.fingerprint)
            records = self.folder.records(shard, pipeline.nlp.vocab)
            results = resolve_shard(pipeline, records, self.rewriting)
            self.folder.write_fragments(shard, map(FRAGMENT_FORMATS[self.format], results))


def resolve_on_cluster(arguments: Namespace) -> None:
    reader, folder = Reader(arguments), OutputFolder(arguments.output.resolve())
    folder.check_apart(Path(path) for path in arguments.paths if path != STDIN)
    options, rewriting = PipelineOptions.of(arguments).absolute(), Rewriting.of(arguments)
    with open_runner(arguments.scheduler) as runner:
        nlp = Pipeline(options).nlp
        job = _Job(folder, options, _fingerprint(nlp), rewriting, output_format_of(arguments))
        settings = {
            "spacy-pathcoref": version("spacy-pathcoref"),
            "format": job.format,
            "chunks": rewriting.chunk_sentences,
            **asdict(rewriting.options),
            "minimal in conversations": rewriting.turn_options.minimal,
            "threshold": options.threshold,
            **({} if options.cast is None else {"the cast": digest(options.cast)}),
            "the pipeline's fingerprint": job.fingerprint,
        }
        with folder.occupied():
            folder.claim(settings)
            cuts = tqdm(cut_shards(reader.records(lambda: nlp.vocab)), "Reading", disable=None)
            shards = [folder.add_shard(records, settings) for records in cuts]
            waiting = [shard for shard in dict.fromkeys(shards) if not folder.is_resolved(shard)]
            runner.run("Resolving", job.resolve, waiting)
            if shards or not reader.has_skipped:
                parts = join_fragments(chain.from_iterable(map(folder.fragments, shards)))
                name = "resolved" + _output_ending(reader.inputs, job.format)
                print(folder.finish(name, parts, reader.output_charset(job.format), shards))
    reader.report_skipped()


def _output_ending(inputs: list[Input], output_format: str) -> str:
    if output_format != "text":
        return ENDINGS[output_format]
    endings = {
        ending(Path(source)) if kind == format_of(source) != "docbin" else ".txt"
        for source, kind, _ in inputs
    }
    return (len(endings) == 1 and endings.pop()) or ".txt"


def _fingerprint(nlp: Language) -> str:
    """Of the weights, tables and rules. The vocabulary is left out because it grows."""
    return hashlib.sha256(nlp.to_bytes(exclude=["vocab", "meta.json"])).hexdigest()[:20]


@lru_cache(maxsize=1)
def _workers_pipeline(options: PipelineOptions, fingerprint: str) -> Pipeline:
    pipeline = Pipeline(options)
    if _fingerprint(pipeline.nlp) != fingerprint:
        raise PathcorefError(
            "A worker's pipeline, model or tables differ from this machine's. Install the same "
            "everywhere and restart the workers."
        )
    return pipeline
