"""Model folders, and running their graphs through ONNX Runtime. Nothing here imports torch."""
