"""The sections of a pre-training configuration. Defaults are the paper's where it gives one."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Literal

from spanbridge.settings import require


def _at_least(minimum: float, section: object, prefix: str, *keys: str) -> None:
    for key in keys:
        value = getattr(section, key)
        require(value is None or minimum <= value < math.inf, prefix + key, f"at least {minimum}")


@dataclass(frozen=True)
class EncoderConfig:
    name: str
    tokenizer: str = ""
    layers: int | None = None
    frozen_layers: int = 0
    frozen_embeddings: bool = False
    dropout: bool = True

    def __post_init__(self) -> None:
        _at_least(1, self, "encoder.", "layers")
        _at_least(0, self, "encoder.", "frozen_layers")


@dataclass(frozen=True)
class DataConfig:
    corpus: str
    segment_length: int = 512
    whole_sentences: bool = True
    shuffle_segments: int = 32768
    held_out_share: float = 0.01
    held_out_segments: int = 1024

    def __post_init__(self) -> None:
        require(16 <= self.segment_length <= 16384, "data.segment_length", "from 16 to 16384")
        require(0 <= self.held_out_share < 1, "data.held_out_share", "at least 0 and below 1")
        _at_least(1, self, "data.", "shuffle_segments", "held_out_segments")


@dataclass(frozen=True)
class MaskingConfig:
    rate: float = 0.15
    anchor_share: float = 0.2
    geometric_p: float = 0.2
    longest_span: int = 10

    def __post_init__(self) -> None:
        require(0 < self.rate < 1, "masking.rate", "between 0 and 1")
        require(0 <= self.anchor_share <= 1, "masking.anchor_share", "from 0 to 1")
        require(0 < self.geometric_p < 1, "masking.geometric_p", "between 0 and 1")
        _at_least(1, self, "masking.", "longest_span")


@dataclass(frozen=True)
class HeadsConfig:
    ano: bool = True
    steps_alone: int = 100
    learning_rate: float = 1e-3
    ano_learning_rate: float = 1e-3
    sampled_vocabulary: int = 0

    def __post_init__(self) -> None:
        _at_least(0, self, "heads.", "steps_alone", "sampled_vocabulary")
        _at_least(0, self, "heads.", "learning_rate", "ano_learning_rate")


@dataclass(frozen=True)
class TrainingConfig:
    steps: int = 4000
    batch: int = 2048
    micro_batch: int = 16
    learning_rate: float = 1e-4
    warmup_steps: int = 400
    weight_decay: float = 0.01
    clip: float = 1.0
    precision: Literal["auto", "fp32", "bf16", "fp16"] = "auto"
    seed: int = 0

    def __post_init__(self) -> None:
        _at_least(1, self, "training.", "steps", "batch", "micro_batch")
        _at_least(0, self, "training.", "learning_rate", "warmup_steps", "weight_decay", "seed")
        require(self.clip > 0, "training.clip", "above 0")


@dataclass(frozen=True)
class OutputConfig:
    folder: str
    report_every: int = 10
    evaluate_every: int = 200
    checkpoint_every: int = 100

    def __post_init__(self) -> None:
        require(bool(self.folder), "output.folder", "a folder's name")
        _at_least(1, self, "output.", "report_every", "evaluate_every", "checkpoint_every")


@dataclass(frozen=True)
class PretrainConfig:
    encoder: EncoderConfig
    data: DataConfig
    output: OutputConfig
    masking: MaskingConfig = MaskingConfig()
    heads: HeadsConfig = HeadsConfig()
    training: TrainingConfig = TrainingConfig()

    def __post_init__(self) -> None:
        budget = self.masking.rate * (self.data.segment_length - 2)
        require(budget >= 1, "masking.rate", "high enough to mask one piece of a segment")
        require(
            self.masking.anchor_share > 0 or not self.heads.ano,
            "masking.anchor_share",
            "above 0 unless heads.ano is false",
        )

    @property
    def total_steps(self) -> int:
        return self.heads.steps_alone + self.training.steps
