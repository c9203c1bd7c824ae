"""Exports stages to ONNX, and reads their weights back so that training can continue."""

from __future__ import annotations

import copy
import io
import warnings
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from functools import partial

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

from spanbridge.encoding.arrays import Array, Ints
from spanbridge.network.adapters import adapter_weights
from spanbridge.network.encoder import Encoder
from spanbridge.runtime import bert_graph
from spanbridge.runtime.manifest import EncoderSpec

HALF = ".half"
# Smaller tensors, such as statistics and biases, keep their full precision.
LEAST_HALVED = 10_000

Axes = Mapping[str, Mapping[int, str]]


def export_stage(stage: nn.Module, example: Mapping[str, Array], axes: Axes) -> bytes:
    """Weights are stored in half precision under their own names, and computed with in full."""
    model = _trace(stage, example, axes, fold=False)
    casts = []
    for tensor in model.graph.initializer:
        value = numpy_helper.to_array(tensor)
        if value.dtype == np.float32 and value.size >= LEAST_HALVED:
            name = tensor.name
            tensor.CopyFrom(numpy_helper.from_array(value.astype(np.float16), name + HALF))
            casts.append(helper.make_node("Cast", [name + HALF], [name], to=TensorProto.FLOAT))
    nodes = [*casts, *model.graph.node]
    del model.graph.node[:]
    model.graph.node.extend(nodes)
    serialised: bytes = model.SerializeToString()
    return serialised


def stage_weights(serialised: bytes) -> dict[str, Tensor]:
    return {
        tensor.name.removesuffix(HALF): torch.tensor(numpy_helper.to_array(tensor)).float()
        for tensor in onnx.load_from_string(serialised).graph.initializer
    }


def encoder_adapters(encoder: Encoder, sample: Iterable[Ints]) -> dict[str, Array]:
    """A tuned encoder's low-rank adapters, and its smoothing as measured on some windows."""
    peaks: dict[str, Tensor] = {}

    def record(name: str, _: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        peak = inputs[0].abs().amax(dim=(0, 1))
        peaks[name] = peak.maximum(peaks.get(name, peak))

    with ExitStack() as hooks, torch.no_grad():
        for name, module in encoder.transformer.named_modules():
            if name.endswith(bert_graph.SMOOTHED):
                hooks.enter_context(module.register_forward_pre_hook(partial(record, name)))
        for pieces in sample:
            encoder(torch.as_tensor(pieces, device=encoder.transformer.device))
    return adapter_weights(encoder.transformer.state_dict()) | {
        name + bert_graph.SMOOTHING: peak.clamp(min=0.01).rsqrt().half().cpu().numpy()
        for name, peak in peaks.items()
    }


def export_encoder(encoder: Encoder, spec: EncoderSpec, adapters: Mapping[str, Array]) -> bytes:
    """An int8 graph: fused for the BERT layout, and traced for any other."""
    if bert_graph.supports(spec.config):
        weights = encoder.transformer.state_dict()
        model = bert_graph.build_encoder(
            lambda name: weights[name].float().cpu().numpy(),
            spec.config,
            spec.layers,
            adapters,
        )
        serialised: bytes = model.SerializeToString()
        return serialised
    pieces = np.array(
        [[spec.specials.opening, *[spec.specials.unknown] * 5, spec.specials.closing]]
    )
    return _quantised(_trace(encoder, {"pieces": pieces}, {"pieces": {1: "piece"}}, fold=True))


def _trace(
    stage: nn.Module, example: Mapping[str, Array], axes: Axes, *, fold: bool
) -> onnx.ModelProto:
    stage = copy.deepcopy(stage).cpu().float().eval()
    inputs = {name: torch.as_tensor(value) for name, value in example.items()}
    buffer = io.BytesIO()
    with torch.no_grad(), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        outputs = stage(**inputs)._asdict()
        free = {name: {n: f"{name}_{n}" for n in range(v.dim())} for name, v in outputs.items()}
        torch.onnx.export(
            stage,
            tuple(inputs.values()),
            buffer,  # type: ignore[arg-type]
            input_names=list(inputs),
            output_names=list(outputs),
            dynamic_axes={**axes, **free},
            opset_version=bert_graph.OPSET,
            do_constant_folding=fold,
            keep_initializers_as_inputs=True,  # else equal weights are merged and lose their names
            dynamo=False,
        )
    model = onnx.load_from_string(buffer.getvalue())
    real = [node for node in model.graph.input if node.name in inputs]
    del model.graph.input[:]
    model.graph.input.extend(real)
    return model


def _quantised(model: onnx.ModelProto) -> bytes:
    import logging
    import tempfile
    from pathlib import Path

    from onnxruntime.quantization import quantize_dynamic

    logging.disable(logging.WARNING)  # it advises a preprocessing step that dynamic shapes defeat
    try:
        with tempfile.TemporaryDirectory() as scratch:
            path = Path(scratch) / "encoder.onnx"
            quantize_dynamic(model, path, ["MatMul"], per_channel=True, reduce_range=True)
            return path.read_bytes()
    finally:
        logging.disable(logging.NOTSET)
