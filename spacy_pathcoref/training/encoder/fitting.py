"""The training loop of the encoder. It goes on from its checkpoint after an interruption."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn import functional

from ...bundles import replacing
from ...models.encoder import shapes
from ..dataset import RIGHT, UNKNOWN
from .examples import LabelledWindow
from .network import EncoderNetwork

_CHECKPOINT_STEPS = 25
_WARM_UP_STEPS = 40
_SUBWORDS_A_LABEL = 20  # about; it keeps the loss of a step near that of one label
_SAME_WEIGHT = 0.25


def in_steps(labelled: Sequence[LabelledWindow], n_subwords: int) -> Iterator[list[LabelledWindow]]:
    step: list[LabelledWindow] = []
    for example in labelled:
        step.append(example)
        if sum(len(each.window.ids) for each in step) >= n_subwords:
            yield step
            step = []
    if step:
        yield step


def _choice_loss(scores: Tensor, labels: Tensor) -> Tensor:
    """Minus the log of the right choices' total probability, summed over the rows with one."""
    rows = (labels == RIGHT).any(dim=1)
    scores, labels = scores[rows], labels[rows]
    known = scores.masked_fill(labels == UNKNOWN, -torch.inf).logsumexp(dim=1)
    return (known - scores.masked_fill(labels != RIGHT, -torch.inf).logsumexp(dim=1)).sum()


def _loss(example: LabelledWindow, pairs: Tensor, anaphors: Tensor) -> Tensor:
    pair_labels, labels = map(torch.from_numpy, (example.pair_labels, example.anaphor_labels))

    def among(score: int, options: slice) -> Tensor:
        return _choice_loss(
            torch.cat([pairs[..., score], anaphors[:, options]], dim=1),
            torch.cat([pair_labels[..., score], labels[:, options]], dim=1),
        )

    known = pair_labels[..., shapes.SAME] != UNKNOWN
    same = functional.binary_cross_entropy_with_logits(
        pairs[..., shapes.SAME][known],
        pair_labels[..., shapes.SAME][known].float(),
        reduction="sum",
    )
    links, senses = (
        among(shapes.LINK, shapes.PRONOUN_OPTIONS),
        among(shapes.SENSE, shapes.ONE_OPTIONS),
    )
    uses = _choice_loss(anaphors[:, shapes.USES], labels[:, shapes.USES])
    return links + _SAME_WEIGHT * same + uses + senses


def standardise(network: EncoderNetwork, labelled: Sequence[LabelledWindow]) -> None:
    """A few of a pretrained state's values are huge, and would drown the rest."""
    with torch.no_grad():
        encoded = network.encode([example.window for example in labelled])
    states = torch.cat([mentions for _, mentions, _ in encoded])
    network.heads.mean.copy_(states.mean(dim=0))
    network.heads.scale.copy_(states.std(dim=0) + 1e-3)


def fit_encoder(
    network: EncoderNetwork,
    labelled: Sequence[LabelledWindow],
    settings: dict[str, Any],
    checkpoint: Path,
    *,
    settle: bool = True,
) -> None:
    """One pass, in order. To `settle`, the rate falls in a line to zero."""
    steps = list(in_steps(labelled, settings["step_subwords"]))
    groups = [
        {"params": list(network.layers.parameters()), "rate": settings["adapter_rate"]},
        {"params": list(network.heads.parameters()), "rate": settings["head_rate"]},
    ]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.99), weight_decay=0.02, fused=True)
    done = _resume(network, optimiser, checkpoint)
    warm_up, recent = min(_WARM_UP_STEPS, len(steps) // 10 + 1), []
    network.train()
    for number, step in enumerate(steps[done:], done + 1):
        torch.manual_seed(number)
        share = min(number / warm_up, 1 - settle * (number - 1) / len(steps))
        for group in optimiser.param_groups:
            group["lr"] = share * group["rate"]
        scored = zip(step, network([example.window for example in step]), strict=True)
        parts = [example.weight * _loss(example, *scores) for example, scores in scored]
        loss = torch.stack(parts).sum() * _SUBWORDS_A_LABEL / settings["step_subwords"]
        optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), settings["clip"])
        optimiser.step()
        recent.append(loss.item())
        if number % _CHECKPOINT_STEPS == 0 or number == len(steps):
            _save(network, optimiser, number, checkpoint)
            print(
                f"Step {number} of {len(steps)}, loss {np.mean(recent):.3f}",
                file=sys.stderr,
                flush=True,
            )
            recent = []
    network.eval()


def _save(network: EncoderNetwork, optimiser: torch.optim.Optimizer, step: int, path: Path) -> None:
    tensors = {f"network/{name}": value for name, value in network.state_dict().items()}
    for number, state in optimiser.state_dict()["state"].items():
        tensors |= {f"{number}/{name}": value for name, value in state.items()}
    with replacing(path) as temporary:
        save_file(tensors | {"loop/step": torch.tensor(step)}, temporary)


def _resume(network: EncoderNetwork, optimiser: torch.optim.Optimizer, path: Path) -> int:
    if not path.exists():
        return 0
    parts: dict[str, dict[str, Tensor]] = {}
    for key, value in load_file(path).items():
        owner, name = key.split("/")
        parts.setdefault(owner, {})[name] = value
    network.load_state_dict(parts.pop("network"))
    step = int(parts.pop("loop")["step"])
    states = {int(number): state for number, state in parts.items()}
    optimiser.load_state_dict(optimiser.state_dict() | {"state": states})
    return step
