"""The encoder's layers as an ONNX graph, with the adapters merged in and 8-bit products.

An 8-bit product takes its scale from its whole input. So the graph reads one window at a time, and
no answer depends on what else is in a batch.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from .pretrained import Affine, Pretrained

# With larger weights, processors without VNNI overflow their 16-bit sums.
_LARGEST_WEIGHT = 63
# How much of the spread between a matrix's inputs is moved into its weights (SmoothQuant).
_SMOOTHING = 0.5
_INPUTS = {
    "ids": (TensorProto.INT64, ["subwords"]),
    "anaphors": (TensorProto.INT64, ["anaphors"]),
    "rows": (TensorProto.INT64, ["rows"]),
    "anaphor_rows": (TensorProto.INT64, ["anaphors"]),
    "sums": (TensorProto.FLOAT, ["subwords", "mentions"]),
    "means": (TensorProto.FLOAT, ["mentions", "rows"]),
}
_CONTRIBUTED = ("DynamicQuantizeMatMul", "Gelu")


class _Graph:
    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def __call__(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        """Adds a node, whose inputs are names or constants, and gives its output's name."""
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        domain = "com.microsoft" if operator in _CONTRIBUTED else None
        output = f"n{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [output], domain=domain, **attributes))
        return output

    def _constant(self, value: Any) -> str:
        self.constants.append(numpy_helper.from_array(np.asarray(value), f"c{len(self.constants)}"))
        return self.constants[-1].name


class _Layers:
    def __init__(self, base: Pretrained, arrays: Mapping[str, np.ndarray], quantised: bool) -> None:
        self.add, self._base, self._arrays, self._quantised = _Graph(), base, arrays, quantised
        self.attention: list[str] = []

    def embed(self) -> str:
        add, base = self.add, self._base
        words = add(
            "Cast", add("Gather", base.words().astype(np.float16), "ids"), to=TensorProto.FLOAT
        )
        positions = add("Slice", base.positions(), [0], add("Shape", "ids"))
        return self._norm(add("Add", words, positions), base.first_norm())

    def layer(self, states: str, number: int, is_last: bool) -> str:
        add, base = self.add, self._base
        mixed = self._attend(self._product(states, number, "attend"))
        if is_last:
            states, mixed = add("Gather", states, "rows"), add("Gather", mixed, "rows")
        states = add("Add", states, self._product(mixed, number, "merge"))
        states = self._norm(states, base.norm(number, "merge"))
        wide = add("Gelu", self._product(states, number, "widen"))
        states = add("Add", states, self._product(wide, number, "narrow"))
        return self._norm(states, base.norm(number, "narrow"))

    def _attend(self, projected: str) -> str:
        add, n_heads = self.add, self._base.n_heads
        size = self._base.width // n_heads
        split = add(
            "Transpose", add("Reshape", projected, [-1, 3, n_heads, size]), perm=[1, 2, 0, 3]
        )
        query, key, value = (add("Gather", split, part) for part in range(3))
        scores = add("MatMul", query, add("Transpose", key, perm=[0, 2, 1]))
        shares = add("Softmax", add("Mul", scores, np.float32(size**-0.5)), axis=-1)
        to_anaphors = add("Gather", add("Gather", shares, "anaphors", axis=2), "rows", axis=1)
        self.attention += [
            add("MatMul", add("Gather", shares, "anaphors", axis=1), "sums"),
            add("Transpose", add("MatMul", "means", to_anaphors), perm=[0, 2, 1]),
        ]
        mixed = add("Transpose", add("MatMul", shares, value), perm=[1, 0, 2])
        return add("Reshape", mixed, [-1, self._base.width])

    def _norm(self, states: str, affine: Affine) -> str:
        return self.add("LayerNormalization", states, *affine, epsilon=self._base.epsilon)

    def _product(self, inputs: str, number: int, name: str) -> str:
        add, key = self.add, f"encoder.layers.{number}.{name}"
        weight, bias = self._base.matrix(number, name)
        if f"{key}.up" in self._arrays:
            down, up = (self._arrays[f"{key}.{part}"].astype(np.float32) for part in ("down", "up"))
            weight = weight + down @ up
        if not self._quantised:
            return add("Add", add("MatMul", inputs, weight), bias)
        sizes = self._arrays[f"{key}.sizes"].astype(np.float32) + 1e-3
        smooth = sizes**_SMOOTHING / (np.abs(weight).max(axis=1) + 1e-6) ** (1 - _SMOOTHING)
        weight = weight * smooth[:, None]
        steps = np.abs(weight).max(axis=0) / _LARGEST_WEIGHT + 1e-12
        whole = np.rint(weight / steps).astype(np.int8)
        return add("DynamicQuantizeMatMul", add("Mul", inputs, 1 / smooth), whole, steps, "", bias)


def write_graph(
    base: Pretrained, arrays: Mapping[str, np.ndarray], n_layers: int, quantised: bool, path: Path
) -> None:
    """Its outputs are those of the training network's `encode`."""
    layers = _Layers(base, arrays, quantised)
    add, states = layers.add, layers.embed()
    for number in range(n_layers):
        states = layers.layer(states, number, number == n_layers - 1)
    outputs = (
        add("Gather", states, "anaphor_rows"),
        add("MatMul", "means", states),
        add("Transpose", add("Concat", *layers.attention, axis=0), perm=[1, 2, 0]),
    )
    graph = helper.make_graph(
        add.nodes,
        "encoder",
        [helper.make_tensor_value_info(name, *kind) for name, kind in _INPUTS.items()],
        [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs],
        add.constants,
    )
    versions = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
    onnx.save(helper.make_model(graph, opset_imports=versions, ir_version=8), path)
