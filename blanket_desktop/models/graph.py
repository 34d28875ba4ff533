"""A BERT or MPNet encoder as an 8-bit ONNX graph, built from its weights.

Every token is rounded to 8 bits on a scale of its own. The usual dynamic quantisation shares one
scale across a batch, which ruins MPNet and makes a text's vector depend on the texts beside it.
"""

from collections.abc import Mapping
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import onnx
from onnx import helper, numpy_helper
from safetensors.numpy import load_file

from ..arrays import Array
from .registry import TextModel

_MICROSOFT = "com.microsoft"
_DISTANCE_BIAS = "encoder.relative_attention_bias.weight"
_BERT_PARTS = ("self.query", "self.key", "self.value", "output.dense", "output.LayerNorm")
_MPNET_PARTS = ("attn.q", "attn.k", "attn.v", "attn.o", "LayerNorm")
# Processors without VNNI add two products in 16 bits, which wider weights would overflow.
_WEIGHT_STEPS = 64
# GELU never falls below -0.17, so most of the steps go to its positive side.
_GELU_FLOOR, _GELU_ZERO = 0.17, 16


def build_graph(weights_file: Path, model: TextModel) -> bytes:
    """The graph from `input_ids`, of one length and unpadded, to each token's vector."""
    weights = (
        _dequantised(weights_file) if weights_file.suffix == ".onnx" else load_file(weights_file)
    )
    named = {name.removeprefix("bert.").removeprefix("mpnet."): weights[name] for name in weights}
    return _Encoder(named, model).serialised()


def _dequantised(path: Path) -> dict[str, Array]:
    """The weights inside a graph that Transformers.js quantised, under their usual names."""
    graph = onnx.load(path).graph
    stored = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
    weights = stored | {
        name: (stored[f"{name}_quantized"].astype(np.float32) - stored[f"{name}_zero_point"])
        * stored[f"{name}_scale"]
        for name in (key.removesuffix("_quantized") for key in stored if key.endswith("_quantized"))
    }
    for node in graph.node:
        if node.op_type == "MatMulInteger":
            layer = ".".join(node.name.split("/")[1:-1])
            weights[f"{layer}.weight"] = weights[node.input[1].removesuffix("_quantized")].T
    return weights


class _Rounded(NamedTuple):
    """Rows in 8 bits: each row's step, the number for zero, and what each column was divided by."""

    rows: str
    step: str
    zero: np.uint8
    shrunk: Array | int


class _Encoder:
    """Its methods add nodes, and return the name of their result: a row per token of the batch."""

    def __init__(self, weights: Mapping[str, Array], model: TextModel) -> None:
        self._weights, self._model = weights, model
        self._is_mpnet = _DISTANCE_BIAS in weights
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []
        self._loudness: dict[str, Array] = {}
        self._length = self._add("Shape", "input_ids", start=1)
        shape = self._add("Shape", "input_ids")
        self._batch_shape = self._add("Concat", shape, [-1], axis=0)
        self._head_shape = self._add("Concat", shape, [model.heads, -1], axis=0)

    def serialised(self) -> bytes:
        tokens = self._embedded()
        bias = self._distance_bias() if self._is_mpnet else ""
        for layer in (f"encoder.layer.{number}" for number in count()):
            if f"{layer}.output.dense.weight" not in self._weights:
                break
            tokens = self._layer(tokens, layer, bias)
        answer = self._add("Reshape", tokens, self._batch_shape)
        graph = helper.make_graph(
            self._nodes,
            self._model.name,
            [helper.make_tensor_value_info("input_ids", onnx.TensorProto.INT64, [None, None])],
            [helper.make_tensor_value_info(answer, onnx.TensorProto.FLOAT, None)],
            self._constants,
        )
        versions = [helper.make_opsetid("", 17), helper.make_opsetid(_MICROSOFT, 1)]
        return bytes(
            helper.make_model(graph, ir_version=9, opset_imports=versions).SerializeToString()
        )

    def _embedded(self) -> str:
        table = self._get("embeddings.word_embeddings.weight")
        steps = _steps(table, 127)[:, None]
        rounded = self._add("Gather", np.rint(table / steps).astype(np.int8), "input_ids")
        words = self._add(
            "Mul",
            self._add("Cast", rounded, to=onnx.TensorProto.FLOAT),
            self._add("Gather", steps, "input_ids"),
        )
        places = self._get("embeddings.position_embeddings.weight")
        if self._is_mpnet:
            places = places[2:]
        else:
            places = places + self._get("embeddings.token_type_embeddings.weight")[0]
        placed = self._add("Add", words, self._add("Slice", places, [0], self._length))
        return self._normalised(self._add("Flatten", placed, axis=2), "embeddings.LayerNorm")

    def _distance_bias(self) -> str:
        """MPNet attends by distance: exact up to 8 tokens, and in growing bands up to 128."""
        places = np.arange(self._model.window)
        behind = places[:, None] - places
        apart = np.abs(behind)
        far = np.minimum(8 + (2 * np.log2(np.maximum(apart, 8) / 8)).astype(np.int32), 15)
        bands = (16 * (behind < 0) + np.where(apart < 8, apart, far)).astype(np.int32)
        square = self._add("Concat", self._length, self._length, axis=0)
        bands_here = self._add("Slice", bands, [0, 0], square)
        return self._add("Gather", self._get(_DISTANCE_BIAS).T[None], bands_here, axis=2)

    def _layer(self, tokens: str, layer: str, bias: str) -> str:
        parts = _MPNET_PARTS if self._is_mpnet else _BERT_PARTS
        query, key, value, outward, norm = (f"{layer}.attention.{part}" for part in parts)
        rounded, width = self._rounded(tokens), self._model.dimensions // self._model.heads

        def by_head(rows: str, *order: int) -> str:
            return self._add("Transpose", self._add("Reshape", rows, self._head_shape), perm=order)

        # The keys' bias adds the same to every score, and the values' can be added afterwards.
        asked = by_head(self._linear(rounded, query, width**-0.5), 0, 2, 1, 3)
        scores = self._add("MatMul", asked, by_head(self._product(rounded, key), 0, 2, 3, 1))
        shares = self._add("Softmax", self._add("Add", scores, bias) if bias else scores)
        heard = self._add("MatMul", shares, by_head(self._product(rounded, value), 0, 2, 1, 3))
        heard = self._add("Flatten", self._add("Transpose", heard, perm=(0, 2, 1, 3)), axis=2)
        shift = self._get(f"{outward}.weight") @ self._get(f"{value}.bias")
        heard = self._product(self._rounded(heard), outward)
        heard = self._add("Add", heard, shift + self._get(f"{outward}.bias"))
        tokens = self._normalised(self._add("Add", heard, tokens), norm)
        wide = self._linear(self._rounded(tokens), f"{layer}.intermediate.dense")
        wide = self._add("Gelu", wide, domain=_MICROSOFT)
        change = self._linear(self._rounded(wide, after_gelu=True), f"{layer}.output.dense")
        return self._normalised(self._add("Add", change, tokens), f"{layer}.output.LayerNorm")

    def _rounded(self, tokens: str, after_gelu: bool = False) -> _Rounded:
        # A few loud columns would use up the 8 bits, so the weights take over half their size.
        shrunk = np.sqrt(self._loudness[tokens]) if tokens in self._loudness else 1
        if tokens in self._loudness:
            tokens = self._add("Mul", tokens, 1 / shrunk)
        zero = _GELU_ZERO if after_gelu else 128
        peak = self._add("ReduceMax", tokens if after_gelu else self._add("Abs", tokens), axes=[1])
        step = self._add(
            "Max",
            self._add("Div", peak, np.float32(255 - zero)),
            np.float32(_GELU_FLOOR / zero if after_gelu else 1e-30),
        )
        flat = self._add("Reshape", step, [-1])
        zeros = self._add("Expand", np.uint8(zero), self._add("Shape", flat))
        rows = self._add("QuantizeLinear", tokens, flat, zeros, axis=0)
        return _Rounded(rows, step, np.uint8(zero), shrunk)

    def _linear(self, rounded: _Rounded, name: str, factor: float = 1) -> str:
        shift = factor * self._get(f"{name}.bias")
        return self._add("Add", self._product(rounded, name, factor), shift)

    def _product(self, rounded: _Rounded, name: str, factor: float = 1) -> str:
        rows, step, zero, shrunk = rounded
        weight = self._get(f"{name}.weight") * shrunk
        steps = _steps(weight, _WEIGHT_STEPS)
        whole = np.rint(weight.T / steps).astype(np.int8)
        product = self._add(
            "MatMulIntegerToFloat", rows, whole, np.float32(factor), steps, zero, domain=_MICROSOFT
        )
        return self._add("Mul", product, step)

    def _normalised(self, tokens: str, name: str) -> str:
        scale, shift = self._get(f"{name}.weight"), self._get(f"{name}.bias")
        rows = self._add("LayerNormalization", tokens, scale, shift, epsilon=self._model.epsilon)
        sizes = np.hypot(scale, shift)
        self._loudness[rows] = np.maximum(sizes / np.median(sizes), 1)
        return rows

    def _get(self, name: str) -> Array:
        return np.asarray(self._weights[name], dtype=np.float32)

    def _add(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        names = []
        for given in inputs:
            if not isinstance(given, str):
                constant = numpy_helper.from_array(np.asarray(given), f"c{len(self._constants)}")
                self._constants.append(constant)
            names.append(given if isinstance(given, str) else constant.name)
        self._nodes.append(helper.make_node(kind, names, [f"n{len(self._nodes)}"], **attributes))
        return str(self._nodes[-1].output[0])


def _steps(rows: Array, most: int) -> Array:
    return np.asarray(np.maximum(np.maximum(rows.max(axis=1), -rows.min(axis=1)), 1e-30) / most)
