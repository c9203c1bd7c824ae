"""A model folder's manifest: how the model was built, and how its scores become decisions."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Literal

from spanbridge.encoding.pieces import SpecialPieces
from spanbridge.errors import ConfigError, ModelError
from spanbridge.files import atomic_file
from spanbridge.settings import from_table, require

FORMAT = 1
MANIFEST = "manifest.json"
TOKENIZER = "tokenizer.json"
ADAPTERS = "adapters.safetensors"
RESTORE = "copy the model again, reinstall spanbridge or train again"

ResolverName = Literal["neural", "rules", "sieve", "hybrid", "pairs"]


@dataclass(frozen=True)
class HubWeights:
    """A frozen encoder that the folder names instead of holding."""

    repository: str
    revision: str
    sha256: str


@dataclass(frozen=True)
class EncoderSpec:
    name: str
    layers: tuple[int, ...]
    """The hidden states that the heads read; 0 is the embedding."""
    width: int
    window: int
    context: int
    specials: SpecialPieces
    config: dict[str, Any]
    """The Hugging Face configuration."""
    hub: HubWeights | None = None


@dataclass(frozen=True)
class NetworkConfig:
    """The `[network]` table of a training configuration."""

    width: int = 256
    lstm_layers: int = 1
    mention_width: int = 256
    product_width: int = 256
    shared_width: int = 150
    task_width: int = 150
    candidates: int = 80
    distant_candidates: int = 0
    softmax: Literal["joint", "separate"] = "joint"
    similarity_features: bool = False
    dropout: float = 0.25

    def __post_init__(self) -> None:
        for name in ("mention_width", "product_width", "shared_width", "task_width", "candidates"):
            require(getattr(self, name) > 0, f"network.{name}", "above 0")
        for name in ("lstm_layers", "distant_candidates"):
            require(getattr(self, name) >= 0, f"network.{name}", "0 or more")
        require(self.width > 0 and self.width % 2 == 0, "network.width", "even and above 0")
        require(0 <= self.dropout < 1, "network.dropout", "from 0 to below 1")


@dataclass(frozen=True)
class Labels:
    """The label sets of the training data; one is empty if the data had no such labels."""

    upos: tuple[str, ...] = ()
    xpos: tuple[str, ...] = ()
    relations: tuple[str, ...] = ()
    entity_types: tuple[str, ...] = ()
    subtypes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Decision:
    """Turns a link's evidence into its probability; see runtime/ranking.py."""

    threshold: float = 0.25
    weights: tuple[float, ...] = (1.0, 1.0, 1.0)
    scale: float = 1.0
    bias: float = 0.0
    falloff: float = 1.0
    """How fast a runner-up's probability falls with its distance from the best score."""


@dataclass(frozen=True)
class Hybrid:
    rules: dict[str, float] = field(default_factory=dict)
    """The default rules in firing order, each with its precision on the training data."""
    published: str = ""
    """The name of those rules if they are a published set, which has exclusions of its own."""
    precisions: dict[str, float] = field(default_factory=dict)
    """The precision of every built-in rule, for other rule sets."""
    training_alpha: float = 0.0
    alpha: float = 0.0
    decision: Decision = Decision()


@dataclass(frozen=True)
class Manifest:
    encoder: EncoderSpec
    network: NetworkConfig
    labels: Labels
    format: int = FORMAT
    scheme: str = ""
    resolver: ResolverName = "neural"
    decision: Decision = Decision()
    hybrid: Hybrid = field(default_factory=Hybrid)
    training: dict[str, Any] = field(default_factory=dict)
    """The configuration, the data's counts and the dev scores."""
    files: dict[str, str] = field(default_factory=dict)
    """The SHA-256 of each file of the model."""


def write_manifest(manifest: Manifest, folder: Path) -> None:
    with atomic_file(folder / MANIFEST) as partial:
        partial.write_text(json.dumps(asdict(manifest), indent=1) + "\n", encoding="utf-8")


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    try:
        record = json.loads(path.read_bytes())
    except FileNotFoundError:
        raise ModelError(
            f"{folder}: not a model, as it has no {MANIFEST}; "
            "give small, base or a folder written by `spanbridge train`"
        ) from None
    except (OSError, ValueError, RecursionError) as error:
        raise ModelError(f"{path}: unreadable ({error}); {RESTORE}") from None
    version = record.get("format") if isinstance(record, dict) else None
    if type(version) is not int or version < 1:
        raise ModelError(f"{path}: not a spanbridge manifest, as it has no format; {RESTORE}")
    if version > FORMAT:
        raise ModelError(
            f"{path}: model format {version} is newer than this release reads ({FORMAT}); "
            "upgrade spanbridge"
        )
    try:
        return from_table(Manifest, record)
    except ConfigError as error:
        raise ModelError(f"{path}: {str(error).partition(';')[0]}; {RESTORE}") from None
