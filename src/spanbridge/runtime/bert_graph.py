"""Builds a fused int8 ONNX encoder from BERT or RoBERTa weights, and reads the weights back.

This is the one module that knows those checkpoints' tensor names. It needs no torch, so a hub
encoder can be quantised on a user's machine.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

Array = NDArray[Any]

OPSET = 17
IR_VERSION = 9
FUSED = "com.microsoft"
WORDS = "embeddings.word_embeddings.weight"
SCALE = ".scale"
SMOOTHING = ".smoothing"
# The layers that read a LayerNorm, a few of whose channels are far larger than the rest.
SMOOTHED = ("attention.self.query", "intermediate.dense")
# Seven bits: with eight, processors without VNNI overflow in their 16-bit sums.
MATRIX_LEVELS = 63
TABLE_LEVELS = 127
GELU_TROUGH = 0.17


def supports(config: Mapping[str, Any]) -> bool:
    """Whether a Hugging Face configuration describes the plain BERT layout."""
    return (
        config.get("model_type") in ("bert", "roberta", "xlm-roberta")
        and config.get("hidden_act", "gelu") == "gelu"
        and config.get("position_embedding_type", "absolute") in ("absolute", None)
    )


def plain_name(key: str) -> str:
    """A checkpoint's tensor name, without its task model's prefix or the oldest spellings."""
    name = key.removeprefix("bert.").removeprefix("roberta.")
    return name.replace("Norm.gamma", "Norm.weight").replace("Norm.beta", "Norm.bias")


def build_encoder(
    weight: Callable[[str], Array],
    config: Mapping[str, Any],
    layers: Sequence[int],
    adapters: Mapping[str, Array],
) -> onnx.ModelProto:
    """Graph from `pieces` [1, piece] to `states` [layer, piece, width]; layer 0 is the embedding.

    Where `adapters` has `X.up` and `X.down`, their product is added to `X.weight`. Where it has
    `X.smoothing`, the input's channels are multiplied by that and the matrix divided, so that large
    channels no longer set the int8 step for all (SmoothQuant; Xiao et al. 2023).
    """

    def adapted(name: str) -> Array:
        module = name.removesuffix(".weight")
        if f"{module}.up" not in adapters:
            return weight(name)
        # In double precision the product is the same on every processor.
        up, down = (adapters[f"{module}.{part}"].astype(np.float64) for part in ("up", "down"))
        merged: Array = (weight(name) + up @ down).astype(np.float32)
        return merged

    graph = _Builder(adapted, config, adapters)
    states = [graph.embed()]
    for number in range(max(layers)):
        states.append(graph.layer(states[-1], f"encoder.layer.{number}."))
    graph.nodes.append(helper.make_node("Concat", [states[n] for n in layers], ["states"], axis=0))
    shape: list[int | str] = [len(layers), "piece", config["hidden_size"]]
    return helper.make_model(
        helper.make_graph(
            graph.nodes,
            "encoder",
            [helper.make_tensor_value_info("pieces", TensorProto.INT64, [1, "piece"])],
            [helper.make_tensor_value_info("states", TensorProto.FLOAT, shape)],
            graph.tensors,
        ),
        opset_imports=[helper.make_opsetid("", OPSET), helper.make_opsetid(FUSED, 1)],
        ir_version=IR_VERSION,
    )


def read_weights(model: onnx.ModelProto) -> dict[str, Array]:
    """The dequantised weights of a graph from `build_encoder`, under their checkpoint names."""
    stored = {tensor.name: numpy_helper.to_array(tensor) for tensor in model.graph.initializer}
    weights: dict[str, Array] = {}
    for name, value in stored.items():
        if name + SCALE in stored:
            value = value * stored[name + SCALE]
            value = value if name == WORDS else value.T * stored.get(name + SMOOTHING, 1)
        if name.endswith((".weight", ".bias")):
            parts = ("query", "key", "value") if ".qkv." in name else ("qkv",)
            for part, block in zip(parts, np.split(value, len(parts)), strict=True):
                weights[name.replace("qkv", part)] = np.array(block, dtype=np.float32, order="C")
    return weights


def _quantise(matrix: Array, axis: int, levels: int) -> tuple[Array, Array]:
    scale = np.maximum(np.abs(matrix).max(axis=axis, keepdims=True), 1e-8) / levels
    return np.rint(matrix / scale).astype(np.int8), scale.astype(np.float32)


class _Builder:
    def __init__(
        self,
        weight: Callable[[str], Array],
        config: Mapping[str, Any],
        adapters: Mapping[str, Array],
    ) -> None:
        self.weight = weight
        self.adapters = adapters
        self.config = config
        self.nodes: list[onnx.NodeProto] = []
        self.tensors: list[onnx.TensorProto] = []

    def add(self, operator: str, *inputs: str, domain: str = "", **attributes: Any) -> str:
        output = f"{operator}_{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [output], domain=domain, **attributes))
        return output

    def store(self, name: str, value: Array | None = None) -> str:
        value = self.weight(name).astype(np.float32) if value is None else value
        self.tensors.append(numpy_helper.from_array(np.asarray(value, order="C"), name))
        return name

    def norm(self, states: str, name: str) -> str:
        gain, bias = self.store(f"{name}.weight"), self.store(f"{name}.bias")
        epsilon = float(self.config.get("layer_norm_eps", 1e-12))
        return self.add("LayerNormalization", states, gain, bias, epsilon=epsilon)

    def linear(
        self, name: str, sources: Sequence[str] = (), smoothing: Array | float = 1.0
    ) -> tuple[str, str, str]:
        """Store a layer, or several side by side, as int8 matrix, column scales and bias."""
        matrix, bias = (
            np.concatenate([self.weight(f"{source}.{kind}") for source in sources or [name]])
            for kind in ("weight", "bias")
        )
        levels, scale = _quantise((matrix / smoothing).T.astype(np.float32), 0, MATRIX_LEVELS)
        return (
            self.store(f"{name}.weight", levels),
            self.store(f"{name}.weight{SCALE}", scale[0]),
            self.store(f"{name}.bias", bias.astype(np.float32)),
        )

    def dense(self, states: str, name: str, sources: Sequence[str] = ()) -> str:
        smoothing: Array | float = 1.0
        if (key := (sources[0] if sources else name) + SMOOTHING) in self.adapters:
            smoothing = self.adapters[key].astype(np.float32)
            states = self.add("Mul", states, self.store(f"{name}.weight{SMOOTHING}", smoothing))
        matrix, scale, bias = self.linear(name, sources, smoothing)
        return self.add("DynamicQuantizeMatMul", states, matrix, scale, "", bias, domain=FUSED)

    def dense_by_piece(self, states: str, name: str) -> str:
        """Scale each piece alone: a few have huge GELU outputs that would drown the others."""
        matrix, scale, bias = self.linear(name)
        floor = self.store(f"{name}.floor", np.array(GELU_TROUGH, dtype=np.float32))
        peak = self.add("Max", self.add("ReduceMax", states, axes=[2]), floor)
        levelled = self.add("Div", states, peak)
        product = self.add("DynamicQuantizeMatMul", levelled, matrix, scale, domain=FUSED)
        return self.add("Add", self.add("Mul", product, peak), bias)

    def embed(self) -> str:
        levels, scale = _quantise(self.weight(WORDS).astype(np.float32), 1, TABLE_LEVELS)
        rows = self.add("Gather", self.store(WORDS, levels), "pieces")
        scales = self.add("Gather", self.store(WORDS + SCALE, scale), "pieces")
        words = self.add("Mul", self.add("Cast", rows, to=TensorProto.FLOAT), scales)
        # RoBERTa numbers its positions from just after the padding id.
        skipped = 0 if self.config["model_type"] == "bert" else self.config["pad_token_id"] + 1
        first = self.store("first_position", np.array([skipped], dtype=np.int64))
        stop = self.add("Add", first, self.add("Shape", "pieces", start=1))
        table = self.store("embeddings.position_embeddings.weight")
        segments = self.store("embeddings.token_type_embeddings.weight")
        segment = self.add("Gather", segments, self.store("segment", np.array(0, dtype=np.int64)))
        placed = self.add("Add", words, self.add("Slice", table, first, stop))
        return self.norm(self.add("Add", placed, segment), "embeddings.LayerNorm")

    def layer(self, states: str, prefix: str) -> str:
        own = f"{prefix}attention.self."
        sources = [own + part for part in ("query", "key", "value")]
        packed = self.dense(states, own + "qkv", sources)
        parts = [f"{source}.output" for source in sources]
        self.nodes.append(helper.make_node("Split", [packed], parts, axis=2))
        heads = self.config["num_attention_heads"]
        attended = self.add("MultiHeadAttention", *parts, domain=FUSED, num_heads=heads)
        mixed = self.add("Add", self.dense(attended, f"{prefix}attention.output.dense"), states)
        states = self.norm(mixed, f"{prefix}attention.output.LayerNorm")
        inner = self.add("Gelu", self.dense(states, f"{prefix}intermediate.dense"), domain=FUSED)
        mixed = self.add("Add", self.dense_by_piece(inner, f"{prefix}output.dense"), states)
        return self.norm(mixed, f"{prefix}output.LayerNorm")
