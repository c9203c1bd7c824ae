"""From encoder states to word vectors, sentence starts, tags, arcs and mention spans."""

from __future__ import annotations

from typing import NamedTuple

import torch
from torch import Tensor, nn

from spanbridge.encoding.windows import WORD_FEATURES
from spanbridge.network.layers import Dropout, WordPairScorer, classifier
from spanbridge.runtime.manifest import Manifest

# Few spans are mentions; starting there keeps the first updates from swamping the rest.
SPAN_PRIOR = -4.0


class WordScores(NamedTuple):
    words: Tensor
    """[word, width]"""
    starts: Tensor
    """[word]"""
    upos: Tensor
    """[word, label]"""
    xpos: Tensor
    """[word, label]"""
    arcs: Tensor
    """[word, word]: dependent by head; the diagonal is the root."""
    spans: Tensor
    """[word, word]: first word by last word."""


class WordStage(nn.Module):
    mean: Tensor
    deviation: Tensor

    def __init__(self, manifest: Manifest) -> None:
        super().__init__()
        encoder, config, labels = manifest.encoder, manifest.network, manifest.labels
        width, half = config.width, config.width // 2
        self.register_buffer("mean", torch.zeros(len(encoder.layers), 1, encoder.width))
        self.register_buffer("deviation", torch.ones(len(encoder.layers), 1, encoder.width))
        self.mix = nn.Parameter(torch.zeros(len(encoder.layers), 1, 1))
        self.dropout = Dropout(config.dropout)
        self.project = nn.Linear(encoder.width, width)
        self.shape = nn.Linear(WORD_FEATURES, width, bias=False)
        self.lstms = nn.ModuleList(
            nn.LSTM(width, half, bidirectional=True) for _ in range(config.lstm_layers)
        )
        self.norm = nn.LayerNorm(width)
        self.start = classifier(width, half // 2 + 1, 1)
        self.upos = nn.Linear(width, max(len(labels.upos), 1))
        self.xpos = nn.Linear(width, max(len(labels.xpos), 1))
        self.arcs = WordPairScorer(width, half)
        self.spans = WordPairScorer(width, half, SPAN_PRIOR)

    def standardise_for(self, states: Tensor) -> None:
        """Level the dimensions of `states` [layer, piece, width]: some are far larger than most."""
        self.mean.copy_(states.mean(dim=1, keepdim=True))
        deviation = states.std(dim=1, keepdim=True, correction=0)
        self.deviation.copy_(deviation.maximum(0.2 * deviation.mean(dim=2, keepdim=True)) + 1e-4)

    def forward(self, states: Tensor, edges: Tensor, features: Tensor) -> WordScores:
        """`states` is [layer, piece, width], `edges` [word, 2] and `features` [word, feature]."""
        weights = self.mix.softmax(dim=0) / self.deviation
        pieces = (states * weights).sum(dim=0) - (self.mean * weights).sum(dim=0)
        mixed = _by_word(pieces, edges)
        words = self.project(self.dropout(mixed)) + self.shape(features)
        for lstm in self.lstms:
            words = words + 2 * lstm(self.dropout(words)[:, None])[0][:, 0]
        words = self.dropout(self.norm(words))
        return WordScores(
            words=words,
            starts=self.start(words)[:, 0],
            upos=self.upos(words),
            xpos=self.xpos(words),
            arcs=self.arcs(words),
            spans=self.spans(words),
        )


def _by_word(pieces: Tensor, edges: Tensor) -> Tensor:
    """A word is the mean of its first and last pieces."""
    return 0.5 * (pieces.index_select(0, edges[:, 0]) + pieces.index_select(0, edges[:, 1]))


class RelationScores(NamedTuple):
    relations: Tensor
    """[word, label]"""


class RelationStage(nn.Module):
    """Labels the arcs of a decoded tree."""

    def __init__(self, manifest: Manifest) -> None:
        super().__init__()
        width = manifest.network.width
        self.classify = classifier(2 * width, width // 2, len(manifest.labels.relations))

    def forward(self, words: Tensor, heads: Tensor) -> RelationScores:
        """`words` is [word, width] and `heads` [word]."""
        return RelationScores(
            self.classify(torch.cat([words, words.index_select(0, heads)], dim=1))
        )
