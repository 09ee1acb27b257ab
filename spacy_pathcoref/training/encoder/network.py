"""The encoder in torch: frozen pretrained layers, low-rank adapters, and the heads."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ...models.encoder import shapes
from ...models.encoder.pretrained import Affine, Pretrained
from ...models.encoder.shapes import Window


class _FrozenProduct(torch.autograd.Function):
    """With both layouts of the matrix at hand, which is a fifth faster on a CPU."""

    @staticmethod
    def forward(context: Any, inputs: Tensor, weight: Tensor, bias: Tensor, back: Tensor) -> Tensor:
        context.back = back
        return torch.addmm(bias, inputs.to(weight.dtype), weight).float()

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None, None, None]:
        return (gradients[0].to(context.back.dtype) @ context.back).float(), None, None, None


class Adapted(nn.Module):
    """A frozen matrix plus `down @ up`. With rank 0 it has no adapter."""

    def __init__(self, matrix: Affine, rank: int) -> None:
        super().__init__()
        self.weight, self.bias = (torch.tensor(np.ascontiguousarray(part)) for part in matrix)
        self.back = self.weight.T.contiguous() if rank else self.weight.T
        n_in, n_out = self.weight.shape
        self.down = self.up = None
        if rank:
            self.down = nn.Parameter(torch.randn(n_in, rank) / (3 * n_in) ** 0.5)
            self.up = nn.Parameter(torch.zeros(rank, n_out))

    def halve(self) -> None:
        """The frozen product in bfloat16, which is much faster on a processor that has it."""
        self.weight, self.bias, self.back = (
            part.bfloat16() for part in (self.weight, self.bias, self.back)
        )

    def forward(self, inputs: Tensor) -> Tensor:
        frozen = _FrozenProduct.apply(inputs, self.weight, self.bias, self.back)
        if self.down is None or self.up is None:
            return frozen
        return torch.addmm(frozen, inputs @ self.down, self.up)


def _norm(affine: Affine, epsilon: float) -> Callable[[Tensor], Tensor]:
    weight, bias = map(torch.tensor, affine)
    return lambda states: functional.layer_norm(states, weight.shape, weight, bias, epsilon)


class TrainableHeads(nn.Module):
    """`models.encoder.heads` does the same in numpy."""

    mean: Tensor
    scale: Tensor

    def __init__(self, n_attention: int, n_states: int, width: int, dropout: float) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(n_states))
        self.register_buffer("scale", torch.ones(n_states))
        self.anaphor, self.mention = nn.Linear(n_states, 3 * width), nn.Linear(n_states, 2 * width)
        self.attention, self.product = nn.Linear(n_attention, width), nn.Linear(width, width)
        self.codes = nn.Parameter(torch.zeros(shapes.N_CODES, width))
        self.pair_scores = nn.Linear(width, shapes.N_PAIR_SCORES)
        self.anaphor_scores = nn.Linear(width, shapes.N_ANAPHOR_SCORES)
        self.dropout = nn.Dropout(dropout)

    def forward(
        self, anaphors: Tensor, mentions: Tensor, attention: Tensor, codes: Tensor
    ) -> tuple[Tensor, Tensor]:
        anaphors, mentions = (
            self.dropout((states - self.mean) / self.scale) for states in (anaphors, mentions)
        )
        own, query, alone = self.anaphor(anaphors).chunk(3, dim=1)
        theirs, key = self.mention(mentions).chunk(2, dim=1)
        hidden = (
            self.attention(torch.log(attention + shapes.FAINTEST_ATTENTION) / 2 + 3)
            + self.product(query[:, None] * key)
            + functional.embedding(codes, self.codes).sum(dim=2)
            + own[:, None]
            + theirs
        )
        return self.pair_scores(hidden.relu()), self.anaphor_scores(alone.relu())


class EncoderNetwork(nn.Module):
    """`models.encoder.graph` builds the same layers for ONNX Runtime."""

    def __init__(self, base: Pretrained, settings: dict[str, Any]) -> None:
        super().__init__()
        n_layers, self.n_heads = settings["layers"], base.n_heads
        self.words, self.positions = torch.tensor(base.words()), torch.tensor(base.positions())
        self.first_norm = _norm(base.first_norm(), base.epsilon)
        ranks = [settings["rank"] * (n >= settings["frozen_layers"]) for n in range(n_layers)]
        self.layers: Any = nn.ModuleList(
            nn.ModuleDict({name: Adapted(base.matrix(n, name), rank) for name in shapes.MATRICES})
            for n, rank in enumerate(ranks)
        )
        self.norms = [
            {after: _norm(base.norm(n, after), base.epsilon) for after in shapes.NORMS}
            for n in range(n_layers)
        ]
        self.heads = TrainableHeads(
            2 * n_layers * base.n_heads, base.width, settings["head_width"], settings["dropout"]
        )

    def encode(self, windows: Sequence[Window]) -> list[tuple[Tensor, Tensor, Tensor]]:
        """By window: the states of its anaphors and mentions, and the attention between them."""
        sizes = [len(window.ids) for window in windows]
        poolings = [[torch.from_numpy(part) for part in window.pooling()] for window in windows]
        ids = torch.from_numpy(np.concatenate([window.ids for window in windows]))
        states = self.first_norm(self.words[ids] + torch.cat([self.positions[:n] for n in sizes]))
        attention: list[list[Tensor]] = [[] for _ in windows]
        for layer, norms in zip(self.layers, self.norms, strict=True):
            is_last, mixed = layer is self.layers[-1], []
            for window, (rows, _, sums, means), found, projected in zip(
                windows, poolings, attention, layer["attend"](states).split(sizes), strict=True
            ):
                split = projected.view(len(projected), 3, self.n_heads, -1).permute(1, 2, 0, 3)
                query, key, value = split.unbind()
                shares = (query / query.shape[-1] ** 0.5 @ key.transpose(1, 2)).softmax(dim=-1)
                found.append(shares[:, window.anaphors] @ sums)
                found.append((means @ shares[:, :, window.anaphors][:, rows]).transpose(1, 2))
                gathered = (shares @ value).transpose(0, 1).flatten(1)
                mixed.append(gathered[rows] if is_last else gathered)
            if is_last:
                parts = zip(states.split(sizes), poolings, strict=True)
                states = torch.cat([part[rows] for part, (rows, *_) in parts])
            states = norms["merge"](states + layer["merge"](torch.cat(mixed)))
            states = norms["narrow"](
                states + layer["narrow"](functional.gelu(layer["widen"](states)))
            )
        by_window = states.split([len(rows) for rows, *_ in poolings])
        return [
            (own[anaphor_rows], means @ own, torch.cat(found).permute(1, 2, 0))
            for own, (_, anaphor_rows, _, means), found in zip(
                by_window, poolings, attention, strict=True
            )
        ]

    def forward(self, windows: Sequence[Window]) -> list[tuple[Tensor, Tensor]]:
        """By window, what `WindowScores` holds."""
        return [
            self.heads(*encoded, torch.from_numpy(window.codes).long())
            for window, encoded in zip(windows, self.encode(windows), strict=True)
        ]
