"""The PyTorch network. Each stage is a module that exports to one ONNX graph of the same name.

Axes are those of `spanbridge.encoding`. A stage sees one window, so nothing is padded.
"""
