"""Where training starts: a Hugging Face encoder, or a trained spanbridge model."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import onnx
import torch
from safetensors.torch import load_file
from torch import Tensor, nn

from spanbridge.encoding.pieces import PieceEncoder, SpecialPieces
from spanbridge.errors import ConfigError, ModelError
from spanbridge.network.adapters import add_adapters
from spanbridge.network.encoder import Encoder
from spanbridge.network.export import export_encoder, stage_weights
from spanbridge.runtime import bert_graph, hub
from spanbridge.runtime.manifest import (
    EncoderSpec,
    HubWeights,
    Labels,
    Manifest,
    NetworkConfig,
    read_manifest,
)
from spanbridge.runtime.model import (
    STAGES,
    find_model,
    read_adapters,
    read_checked,
    read_encoder,
    read_pieces,
)
from spanbridge.settings import data_path
from spanbridge.training.config import EncoderConfig, TrainingConfig

WEIGHTS = Path("training") / "weights.safetensors"


@dataclass(frozen=True)
class StartingPoint:
    manifest: Manifest
    pieces: PieceEncoder
    encoder: Encoder | bytes
    """A module to fine-tune, or the int8 graph of a frozen encoder."""
    weights: dict[str, Tensor] = field(default_factory=dict)
    folder: Path | None = None
    adapters: bytes = b""
    """Those that a frozen encoder from the hub was built with."""


def starting_point(config: TrainingConfig) -> StartingPoint:
    torch.manual_seed(config.seed)
    return _from_model(config) if config.start_from else _from_encoder(config)


def load_weights(module: nn.Module, weights: dict[str, Tensor]) -> None:
    """Where a label set has grown, the new labels' rows keep their initial values."""
    own = module.state_dict()
    for name, value in weights.items():
        if name in own:
            own[name][: len(value)] = value


def _from_encoder(config: TrainingConfig) -> StartingPoint:
    settings = config.encoder
    transformer, tokenizer = _download(settings)
    depth = transformer.config.num_hidden_layers
    limit = getattr(transformer.config, "max_position_embeddings", settings.window)
    if settings.window > (limit := min(limit, tokenizer.model_max_length)):
        raise ConfigError(f"'encoder.window' must be at most {limit} for {settings.name}")
    marks = tokenizer("")["input_ids"] or [tokenizer.eos_token_id]
    unknown = marks[-1] if tokenizer.unk_token_id is None else tokenizer.unk_token_id
    record = transformer.config.to_diff_dict() | {"model_type": transformer.config.model_type}
    record.pop("_name_or_path", None)
    spec = EncoderSpec(
        name=settings.name,
        layers=settings.layers or tuple(range(max(depth - 2, 1), depth + 1)),
        width=transformer.config.hidden_size,
        window=settings.window,
        context=settings.context,
        specials=SpecialPieces(marks[0], marks[-1], unknown),
        config=record,
        hub=None if settings.bundle else _hub_weights(settings.name, record),
    )
    module = _prepared(Encoder(transformer, spec.layers), settings)
    return StartingPoint(
        manifest=Manifest(spec, config.network or NetworkConfig(), Labels()),
        pieces=PieceEncoder(tokenizer.backend_tokenizer.to_str(), spec.specials),
        encoder=export_encoder(module, spec, {}) if settings.frozen else module,
    )


def _download(settings: EncoderConfig) -> tuple[Any, Any]:
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    name = _located(settings.name)
    try:
        layout = transformers.AutoConfig.from_pretrained(name)
        if (deepest := max(settings.layers, default=0)) > layout.num_hidden_layers:
            raise ConfigError(f"'encoder.layers' must be at most {layout.num_hidden_layers} each")
        if deepest and bert_graph.supports(layout.to_dict()):
            layout.num_hidden_layers = deepest
        tokenizer = transformers.AutoTokenizer.from_pretrained(_located(settings.tokenizer) or name)
        transformer, report = transformers.AutoModel.from_pretrained(
            name, config=_for_training(layout, settings), output_loading_info=True
        )
    except ConfigError:
        raise
    except Exception as error:  # transformers passes on the errors of several libraries
        reason = str(error).strip().partition("\n")[0][:160]
        raise ModelError(
            f"{name}: cannot load this encoder ({reason}); check encoder.name and the connection"
        ) from None
    if missing := sorted(key for key in report["missing_keys"] if "pooler" not in key):
        raise ModelError(f"{name}: the checkpoint lacks {missing[0]}; give a complete one")
    if not tokenizer.is_fast:
        raise ModelError(f"{name}: its tokenizer has no tokenizer.json form; use another encoder")
    return transformer.float(), tokenizer


def _located(name: str) -> str:
    return str(data_path(name)) if name and data_path(name).is_dir() else name


def _hub_weights(name: str, record: dict[str, Any]) -> HubWeights:
    from huggingface_hub import try_to_load_from_cache

    path = None if data_path(name).is_dir() else try_to_load_from_cache(name, hub.WEIGHTS)
    if not isinstance(path, str) or not bert_graph.supports(record):
        raise ConfigError(
            f"'encoder.bundle' must be true: {name} is not a BERT or RoBERTa on the hub "
            f"with a {hub.WEIGHTS}"
        )
    return HubWeights(name, revision=Path(path).parent.name, sha256=hub.file_sha256(Path(path)))


def _from_model(config: TrainingConfig) -> StartingPoint:
    folder = find_model(config.start_from)
    manifest = read_manifest(folder)
    graph = read_encoder(folder, manifest)
    if (folder / WEIGHTS).is_file():
        weights = load_file(folder / WEIGHTS)
        # Trained adapters are already part of the graph.
        weights = {k: v for k, v in weights.items() if not k.endswith((".up", ".down"))}
    else:
        weights = {
            f"{stage}.{name}": value
            for stage in STAGES
            for name, value in stage_weights(
                read_checked(folder, manifest, f"{stage}.onnx")
            ).items()
        }
    pieces = read_pieces(folder, manifest)
    if config.encoder.frozen:
        return StartingPoint(
            manifest, pieces, graph, weights, folder, read_adapters(folder, manifest)
        )
    spec = replace(manifest.encoder, hub=None)
    if not bert_graph.supports(spec.config):
        raise ConfigError(f"'encoder.frozen' must be true to continue from {config.start_from}")
    import transformers

    layout = _for_training(transformers.AutoConfig.for_model(**spec.config), config.encoder)
    transformer = transformers.AutoModel.from_config(layout)
    restored = bert_graph.read_weights(onnx.load_from_string(graph))
    load_weights(transformer, {name: torch.from_numpy(value) for name, value in restored.items()})
    module = _prepared(Encoder(transformer, spec.layers), config.encoder)
    return StartingPoint(replace(manifest, encoder=spec), pieces, module, weights, folder)


def _for_training(layout: Any, settings: EncoderConfig) -> Any:
    if not torch.accelerator.is_available():
        layout._attn_implementation = "eager"  # in bfloat16, thrice as fast as the fused kernel
    if hasattr(layout, "hidden_dropout_prob"):
        layout.hidden_dropout_prob = settings.dropout
        layout.attention_probs_dropout_prob = 0.0  # its masks are the largest by far
    return layout


def _prepared(encoder: Encoder, settings: EncoderConfig) -> Encoder:
    if getattr(encoder.transformer, "pooler", None) is not None:
        encoder.transformer.pooler = None
    if settings.adapter_rank:
        if not bert_graph.supports(encoder.transformer.config.to_dict()):
            raise ConfigError("'encoder.adapter_rank' must be 0 unless it is a BERT or RoBERTa")
        add_adapters(encoder.transformer, settings.adapter_rank, settings.frozen_layers or 0)
    elif settings.frozen_layers is not None:
        encoder.freeze_below(settings.frozen_layers)
    return encoder
