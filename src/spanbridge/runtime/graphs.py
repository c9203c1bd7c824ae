"""Runs ONNX graphs as functions from named arrays to named arrays."""

from __future__ import annotations

from collections.abc import Callable

from spanbridge.encoding.arrays import Array
from spanbridge.errors import ModelError

Graph = Callable[..., dict[str, Array]]


def open_graph(serialised: bytes, source: str) -> Graph:
    """A session has one thread: windows run side by side instead, which scales better, gives the
    same numbers on any number of cores, and survives a fork."""
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_mem_pattern = False  # no two windows have one shape
    options.log_severity_level = 4
    try:
        session = onnxruntime.InferenceSession(serialised, options, ["CPUExecutionProvider"])
    except Exception as error:  # its errors share no narrower base class
        raise ModelError(
            f"{source}: ONNX Runtime cannot load it ({str(error)[:200]}); "
            "upgrade onnxruntime or copy the model again"
        ) from None
    wanted = [node.name for node in session.get_inputs()]
    names = [node.name for node in session.get_outputs()]

    def run(**inputs: Array) -> dict[str, Array]:
        outputs = session.run(names, {name: inputs[name] for name in wanted})
        return dict(zip(names, outputs, strict=True))

    return run
