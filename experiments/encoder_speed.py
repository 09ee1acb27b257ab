"""What the accurate model costs: beside the pipeline, and beside `transformers` with torch."""

import time
from collections.abc import Callable
from typing import Any
from unittest.mock import patch

import numpy as np
from threadpoolctl import threadpool_limits

from spacy_pathcoref.bundles import Bundle
from spacy_pathcoref.components.sources import load_model
from spacy_pathcoref.encoding.anaphors import Anaphors
from spacy_pathcoref.encoding.windows import Subwords
from spacy_pathcoref.evaluation.benchmark import Benchmark
from spacy_pathcoref.evaluation.figures import Figures, table
from spacy_pathcoref.models.encoder import runtime
from spacy_pathcoref.models.encoder.cache import prepare, source_of
from spacy_pathcoref.models.encoder.options import EncoderOptions
from spacy_pathcoref.models.encoder.shapes import MATRICES, Window
from spacy_pathcoref.syntax.mentions import Mentions
from spacy_pathcoref.syntax.pipelines import DEFAULT_PIPELINE
from spacy_pathcoref.syntax.tokens import Tokens

from .workbench import Workbench

_EVERY_NTH_WINDOW = 4
_ARTICLES_FOR_MEMORY = 6
_PRECISION_SETS = ("gum-dev", "litbank-dev", "gap-dev")


def _in_transformers(model: Bundle) -> Callable[[Window], object]:
    """The same layers with the adapters merged in, giving the states and the attention."""
    import torch
    from transformers import AutoModel

    torch.set_num_threads(1)
    n_layers = model.meta["encoder"]["layers"]
    plain: Any = AutoModel.from_pretrained(
        source_of(model).fetch(),
        num_hidden_layers=n_layers,
        add_pooling_layer=False,
        attn_implementation="eager",
    ).requires_grad_(False)
    for key in (name.removesuffix(".up") for name in model.arrays if name.endswith(".up")):
        *_, layer, matrix = key.split(".")
        down, up = (model.arrays[f"{key}.{part}"].astype(np.float32) for part in ("down", "up"))
        changes = np.split((down @ up).T, len(MATRICES[matrix]))
        for part, change in zip(MATRICES[matrix], changes, strict=True):
            plain.get_parameter(f"encoder.layer.{layer}.{part}.weight").add_(torch.tensor(change))
    return lambda window: plain(torch.from_numpy(window.ids[None]), output_attentions=True)


def _against_torch(bench: Workbench) -> tuple[float, float]:
    """Subwords a second: ours with the heads, and theirs without. They take turns."""
    model = load_model("accurate", "pronoun_resolver")
    encoder, windows = runtime.Encoder(model, EncoderOptions()), []
    for example in bench.examples("gum-dev"):
        mentions = Mentions(Tokens([example.doc]))
        subwords = Subwords(mentions, 0, encoder.tokenizer)
        anaphors = Anaphors(mentions, encoder.reads_entities).role.nonzero()[0]
        windows += [placed.window for placed in subwords.windows(anaphors, encoder.reach)]
    runners, seconds = (encoder.score, _in_transformers(model)), np.zeros(2)
    for window in windows[::_EVERY_NTH_WINDOW]:
        for number, runner in enumerate(runners):
            start = time.process_time()
            runner(window)
            seconds[number] += time.process_time() - start
    ours, theirs = sum(len(window.ids) for window in windows[::_EVERY_NTH_WINDOW]) / seconds
    return ours, theirs


def _precision(bench: Workbench) -> str:
    """No setting gives a CPU the 32-bit weights, which other providers get."""
    rows = [["8 bits, as shipped", *bench.f_scores(_PRECISION_SETS, model="accurate")]]
    with patch.object(runtime, "prepare", lambda *args, **_: prepare(*args, quantised=False)):
        # Other options, so that the loaded encoder is not shared.
        rows.append(["32 bits", *bench.f_scores(_PRECISION_SETS, model="accurate", threads=0)])
    return table(["Weights", *_PRECISION_SETS], rows)


def run(bench: Workbench) -> Figures:
    articles = [example.labels.text for example in bench.examples("gum-dev")]
    with threadpool_limits(1):
        benchmark = Benchmark(DEFAULT_PIPELINE, "accurate")
        cost = benchmark.cost(articles)
        loaded = benchmark.loaded(articles[:_ARTICLES_FOR_MEMORY], ["It works."], 1)
        ours, theirs = _against_torch(bench)
    rows = [
        ("CPU time of all three components, over the pipeline's", f"{cost:.1f}"),
        ("Subwords a second", f"{ours:,.0f}"),
        (
            "Speed over that of the same weights in `transformers` with torch",
            f"{ours / theirs:.1f}",
        ),
        ("A start from the cache, over `spacy.load`", f"{loaded['start']:.1f}"),
        ("Peak memory on top of the pipeline", f"{loaded['memory']:.0f} MB"),
    ]
    yield "encoder-speed", table(["Measure", "Value"], rows)
    yield "encoder-precision", _precision(bench)
