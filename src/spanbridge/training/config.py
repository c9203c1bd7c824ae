"""The keys of a training configuration; docs/training.md explains each."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Literal

from spanbridge.runtime.manifest import NetworkConfig, ResolverName
from spanbridge.settings import require


@dataclass(frozen=True)
class DataConfig:
    train: tuple[str, ...]
    dev: tuple[str, ...] = ()
    syntax: tuple[str, ...] = ()
    extra: tuple[str, ...] = ()
    distilled: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    parser: str = ""
    scheme: str = ""
    mentions: Literal["predicted", "gold"] = "predicted"
    made_up: float = 0.0

    def __post_init__(self) -> None:
        require(0 <= self.made_up <= 1, "data.made_up", "from 0 to 1")


@dataclass(frozen=True)
class EncoderConfig:
    name: str = ""
    tokenizer: str = ""
    layers: tuple[int, ...] = ()
    window: int = 256
    context: int = 0
    frozen: bool = True
    frozen_layers: int | None = None
    adapter_rank: int = 0
    dropout: float = 0.1
    bundle: bool = True

    def __post_init__(self) -> None:
        require(self.window >= 16, "encoder.window", "16 or more")
        require(0 <= self.context <= self.window - 16, "encoder.context", "0 to window - 16")
        require(all(layer >= 0 for layer in self.layers), "encoder.layers", "0 or more each")
        require(self.adapter_rank >= 0, "encoder.adapter_rank", "0 or more")
        require(not (self.frozen and self.adapter_rank), "encoder.frozen", "false with adapters")
        unchanged = self.frozen or self.adapter_rank > 0
        require(self.bundle or unchanged, "encoder.bundle", "true for a fine-tuned encoder")
        require(0 <= self.dropout < 1, "encoder.dropout", "from 0 to below 1")


@dataclass(frozen=True)
class LossConfig:
    bridging: float = 3.0
    coreference: float = 1.0
    keep_rate: float = 1.0
    syntax: float = 0.4
    status: float = 1.0
    extra: float = 0.5

    def __post_init__(self) -> None:
        require(0 < self.keep_rate <= 1, "loss.keep_rate", "above 0, and at most 1")
        for name in ("bridging", "coreference", "syntax", "status", "extra"):
            require(getattr(self, name) >= 0, f"loss.{name}", "0 or more")


@dataclass(frozen=True)
class OptimiserConfig:
    epochs: int = 10
    patience: int = 4
    batch_words: int = 400
    learning_rate: float = 1.5e-3
    encoder_learning_rate: float = 1.5e-4
    weight_decay: float = 0.01
    warmup_steps: int = 100
    averaging: float = 0.0
    precision: Literal["auto", "fp32", "bf16"] = "auto"

    def __post_init__(self) -> None:
        for name in ("epochs", "patience", "batch_words", "learning_rate", "encoder_learning_rate"):
            require(getattr(self, name) > 0, f"optimiser.{name}", "above 0")
        for name in ("weight_decay", "warmup_steps"):
            require(getattr(self, name) >= 0, f"optimiser.{name}", "0 or more")
        require(0 <= self.averaging < 1, "optimiser.averaging", "from 0 to below 1")


@dataclass(frozen=True)
class HybridConfig:
    ruleset: Literal["selected", "default", "isnotes", "bashi", "arrau", "all", "none"] = "selected"
    training_alpha: float = 0.0
    parser: str = "small"
    alphas: tuple[float, ...] = (0.5, 1.0, 1.5, 2.0, 3.0, 4.0, 6.0)

    def __post_init__(self) -> None:
        require(self.training_alpha >= 0, "hybrid.training_alpha", "0 or more")
        require(min(self.alphas, default=-1) >= 0, "hybrid.alphas", "one or more, each 0 or more")
        if self.training_alpha:
            require(self.ruleset != "none", "hybrid.ruleset", "a rule set, with a training_alpha")


@dataclass(frozen=True)
class TrainingConfig:
    output: str
    data: DataConfig
    seed: int = 1
    start_from: str = ""
    resolver: ResolverName | None = None
    encoder: EncoderConfig = EncoderConfig()
    network: NetworkConfig | None = None
    loss: LossConfig = LossConfig()
    optimiser: OptimiserConfig = OptimiserConfig()
    hybrid: HybridConfig = HybridConfig()
    search: dict[str, tuple[Any, ...]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        require(bool(self.data.train), "data.train", "one or more files or folders")
        require(0 <= self.seed < 2**32, "seed", "from 0 to below 2**32")
        require(all(self.search.values()), "search", "a table of lists that are not empty")
        if self.resolver not in (None, "neural"):
            require(
                self.hybrid.ruleset != "none", "hybrid.ruleset", "a rule set, for that resolver"
            )
        if self.hybrid.training_alpha:
            require(not self.data.made_up, "data.made_up", "0 with a hybrid.training_alpha")
        if self.start_from:
            inherited = not (self.encoder.name or self.encoder.layers or self.network)
            require(
                inherited, "start_from", "given without encoder.name, encoder.layers or network"
            )
        else:
            require(bool(self.encoder.name), "encoder.name", "a Hugging Face name or folder")
