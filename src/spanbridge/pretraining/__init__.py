"""PairSpanBERT's continued pre-training: MLM, SBO and the associative noun objective (ANO)."""
