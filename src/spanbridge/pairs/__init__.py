"""Noun pairs: mined from parsed text or read from ConceptNet, and the links that they suggest."""
