"""An encoder under the three pre-training heads."""

from __future__ import annotations

from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from spanbridge.pretraining.ano import AnoHead
from spanbridge.pretraining.batches import Batch
from spanbridge.pretraining.corpus import Integers
from spanbridge.pretraining.piece_prediction import PieceHead, SpanBoundary, VocabularySample


class Sums(NamedTuple):
    """Sums, not means, so that micro-batches and processes add up to one update."""

    mlm: Tensor
    sbo: Tensor
    ano: Tensor
    ano_correct: Tensor
    ano_chance: Tensor


class PretrainingModel(nn.Module):
    piece_counts: Tensor

    def __init__(self, encoder: Any, segment_length: int) -> None:
        super().__init__()
        width = encoder.config.hidden_size
        vocabulary_size, embedding_width = encoder.get_input_embeddings().weight.shape
        self.encoder = encoder
        self.mlm = PieceHead(width, embedding_width, vocabulary_size)
        self.boundary = SpanBoundary(width, segment_length)
        self.sbo = PieceHead(width, embedding_width, vocabulary_size)
        self.ano = AnoHead(width)
        self.register_buffer("piece_counts", torch.zeros(vocabulary_size, dtype=torch.int64))

    @torch.no_grad()
    def start_from_counts(self, counts: Integers, *, keep_mlm: bool) -> None:
        """Start new heads at the pieces' frequencies, which would take many steps to learn."""
        self.piece_counts.copy_(torch.as_tensor(counts))
        prior = (self.piece_counts + 1.0).log().log_softmax(0)
        for head in [self.sbo] if keep_mlm else [self.sbo, self.mlm]:
            head.bias.copy_(prior - prior.mean())

    def forward(self, batch: Batch, sample: VocabularySample | None = None) -> Sums:
        states = self.encoder(
            input_ids=batch.inputs, attention_mask=batch.present.long()
        ).last_hidden_state
        embeddings = self.encoder.get_input_embeddings().weight
        flat, targets = states.flatten(0, 1), batch.targets
        mlm = self.mlm(flat[targets.positions], embeddings, targets.pieces, sample)
        sbo = self.sbo(self.boundary(flat, targets), embeddings, targets.pieces, sample)
        # ANO's scores are unscaled dot products, too large for half precision.
        with torch.autocast(states.device.type, enabled=False):
            return Sums(mlm, sbo, *self.ano(states.float(), batch.present, batch.links))
