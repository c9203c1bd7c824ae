"""Tokens, windows, candidates, features and decoding, in NumPy, for training and inference alike.

Axes: piece, word, layer, width (of a vector), mention, row (a mention being resolved), candidate,
entity, feature.
"""
