"""Mention representations, and what can be told of a mention without its antecedent."""

from __future__ import annotations

from typing import NamedTuple

import torch
from torch import Tensor, nn

from spanbridge.encoding.arrays import IMPOSSIBLE
from spanbridge.network.layers import Dropout, classifier
from spanbridge.runtime.manifest import Manifest

LENGTHS = 30
LENGTH_WIDTH = 20
STATUSES = 3


class MentionScores(NamedTuple):
    mentions: Tensor
    """[mention, width]"""
    attention: Tensor
    """[mention, word]: the log-probability that a word is the head."""
    types: Tensor
    """[mention, label]"""
    status: Tensor
    """[mention, 3]: new, given or bridging."""
    anaphor_subtypes: Tensor
    """[mention, label]: added to the antecedent's scores, these give a link's subtypes."""
    antecedent_subtypes: Tensor
    """[mention, label]"""


class MentionStage(nn.Module):
    def __init__(self, manifest: Manifest) -> None:
        super().__init__()
        config, labels = manifest.network, manifest.labels
        width, half = config.mention_width, config.mention_width // 2 + 1
        self.head = nn.Linear(config.width, 1)
        self.head_for_start = nn.Linear(config.width, 2 * 32)
        self.length = nn.Embedding(LENGTHS, LENGTH_WIDTH)
        self.project = nn.Linear(3 * config.width + LENGTH_WIDTH, width)
        self.norm = nn.LayerNorm(width)
        self.dropout = Dropout(config.dropout)
        self.types = nn.Linear(width, max(len(labels.entity_types), 1))
        self.status = classifier(width, half, STATUSES)
        self.anaphor_subtypes = nn.Linear(width, max(len(labels.subtypes), 1))
        self.antecedent_subtypes = nn.Linear(width, max(len(labels.subtypes), 1), bias=False)

    def forward(self, words: Tensor, spans: Tensor) -> MentionScores:
        """`words` is [word, width] and `spans` [mention, 2], half-open."""
        first, last = spans[:, 0], spans[:, 1] - 1
        places = torch.arange(words.shape[0], device=words.device)[None]
        outside = (places < first[:, None]) | (places > last[:, None])
        # Nested mentions have different heads, so the first word has a say in the attention.
        halves = self.head_for_start(words)
        queries, keys = halves[:, :32].index_select(0, first), halves[:, 32:]
        scores = self.head(words).transpose(0, 1) + 0.2 * queries @ keys.transpose(0, 1)
        attention = scores.masked_fill(outside, IMPOSSIBLE).log_softmax(dim=1)
        parts = [
            words.index_select(0, first),
            words.index_select(0, last),
            attention.exp() @ words,
            self.length((last - first).clamp(max=LENGTHS - 1)),
        ]
        mentions = self.dropout(self.norm(self.project(torch.cat(parts, dim=1))))
        return MentionScores(
            mentions=mentions,
            attention=attention,
            types=self.types(mentions),
            status=self.status(mentions),
            anaphor_subtypes=self.anaphor_subtypes(mentions),
            antecedent_subtypes=self.antecedent_subtypes(mentions),
        )
