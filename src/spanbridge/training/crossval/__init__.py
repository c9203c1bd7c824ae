"""Cross-validation under the protocols of both papers, with seeds and a search over settings."""
