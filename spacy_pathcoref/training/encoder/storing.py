"""Between the training network and the part of a stored model that holds its encoder."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import torch

from ...bundles import Bundle
from ...models.encoder.pretrained import Pretrained
from .examples import LabelledWindow
from .fitting import in_steps
from .network import Adapted, EncoderNetwork

_MEASURED_SUBWORDS = 6000
_SHAPE = ("base", "revision", "layers", "frozen_layers", "rank", "head_width", "reach")


def stored_encoder(
    network: EncoderNetwork,
    base: Pretrained,
    settings: dict[str, Any],
    labelled: Sequence[LabelledWindow],
) -> Bundle:
    """Our adapters and heads, and the name of the base. None of the base's weights."""
    tensors = network.state_dict() | _input_sizes(network, labelled)
    arrays = {
        f"encoder.{name}": value.numpy().astype(np.float16) for name, value in tensors.items()
    }
    spec = {key: settings[key] for key in _SHAPE} | {"checksum": base.checksum()}
    spec |= {"entities": True} if settings.get("entities") else {}
    return Bundle("model", {"encoder": spec}, arrays)


def restored_network(model: Bundle, base: Pretrained, settings: dict[str, Any]) -> EncoderNetwork:
    network = EncoderNetwork(base, settings | model.meta["encoder"])
    network.load_state_dict(
        {name: torch.tensor(model.arrays[f"encoder.{name}"]) for name in network.state_dict()}
    )
    return network


def _input_sizes(
    network: EncoderNetwork, labelled: Sequence[LabelledWindow]
) -> dict[str, torch.Tensor]:
    """How large each input of each matrix gets, which 8-bit products must know."""
    sizes: dict[str, torch.Tensor] = {}

    def measure(name: str, _: torch.nn.Module, inputs: tuple[torch.Tensor]) -> None:
        # The fourth power heeds rare large values, but not only the single largest.
        sizes[f"{name}.sizes"] = inputs[0].pow(4).mean(dim=0).pow(1 / 4)

    hooks = [
        module.register_forward_pre_hook(partial(measure, name))
        for name, module in network.named_modules()
        if isinstance(module, Adapted)
    ]
    with torch.no_grad():
        network.encode([example.window for example in next(in_steps(labelled, _MEASURED_SUBWORDS))])
    for hook in hooks:
        hook.remove()
    return sizes
