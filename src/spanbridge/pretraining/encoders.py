"""Loads, freezes and saves Hugging Face encoders. All knowledge of their insides is here."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
import transformers
from torch import nn

from spanbridge.errors import ModelError, SpanbridgeWarning
from spanbridge.files import atomic_folder
from spanbridge.pretraining.config import EncoderConfig
from spanbridge.pretraining.piece_prediction import PieceHead
from spanbridge.settings import data_path, require

HEAD_TOLERANCE = 0.05


@contextmanager
def _quiet() -> Iterator[None]:
    """transformers reports every unused tensor at length; the ones that matter are checked here."""
    logging = transformers.utils.logging
    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()


def _load(loader: Any, name: str, **options: Any) -> Any:
    folder = data_path(name)
    try:
        with _quiet():
            return loader.from_pretrained(str(folder) if folder.is_dir() else name, **options)
    except Exception as error:  # the hub, the tokenizers and safetensors each have their own
        cause = str(error).partition("\n")[0].partition(". ")[0]
        raise ModelError(
            f"{name}: cannot be loaded ({cause}); give a whole Hugging Face encoder's folder, "
            "or its name on the hub and a network to reach it"
        ) from None


def load_tokenizer(config: EncoderConfig) -> Any:
    name = config.tokenizer or config.name
    tokenizer = _load(transformers.AutoTokenizer, name)
    special = [getattr(tokenizer, f"{role}_token_id") for role in ("cls", "sep", "mask", "pad")]
    if not tokenizer.is_fast or None in special or len(tokenizer) <= len(tokenizer.all_special_ids):
        raise ModelError(
            f"{name}: has no fast tokenizer with start, end, mask and padding tokens; "
            "use a BERT-like encoder, or name its tokenizer in encoder.tokenizer"
        )
    return tokenizer


def load_encoder(config: EncoderConfig, vocabulary_size: int, segment_length: int) -> Any:
    shape = _load(transformers.AutoConfig, config.name)
    if config.layers is not None:
        depth = shape.num_hidden_layers
        require(config.layers <= depth, "encoder.layers", f"at most {depth} for {config.name}")
        shape.num_hidden_layers = config.layers
        if getattr(shape, "layer_types", None):
            shape.layer_types = shape.layer_types[: config.layers]
    encoder, report = _load(
        transformers.AutoModel,
        config.name,
        config=shape,
        dtype=torch.float32,
        output_loading_info=True,
    )
    if missing := sorted(key for key in report["missing_keys"] if "pooler" not in key):
        raise ModelError(f"{config.name}: the tensor {missing[0]} is missing; fetch it again")
    if vocabulary_size > encoder.get_input_embeddings().num_embeddings:
        raise ModelError(
            f"{config.name}: has fewer embeddings than the tokenizer has pieces; "
            "correct encoder.tokenizer"
        )
    if longest := _longest_input(encoder):
        require(
            segment_length <= longest, "data.segment_length", f"at most {longest} for {config.name}"
        )
    _freeze(encoder, config)
    return encoder


def _longest_input(encoder: Any) -> int | None:
    positions = getattr(getattr(encoder, "embeddings", None), "position_embeddings", None)
    if isinstance(positions, nn.Embedding) and positions.padding_idx is not None:
        return positions.num_embeddings - positions.padding_idx - 1  # RoBERTa counts from there
    return getattr(encoder.config, "max_position_embeddings", None)


def _freeze(encoder: Any, config: EncoderConfig) -> None:
    frozen = [getattr(encoder, "pooler", None)]  # no loss reaches it
    if config.frozen_embeddings:
        frozen.append(getattr(encoder, "embeddings", encoder.get_input_embeddings()))
    if config.frozen_layers:
        depth = encoder.config.num_hidden_layers
        key = "encoder.frozen_layers"
        require(config.frozen_layers < depth, key, f"less than the encoder's {depth} layers")
        stacks = [m for m in encoder.modules() if isinstance(m, nn.ModuleList) and len(m) == depth]
        require(bool(stacks), key, f"0 for {config.name}, whose layers share their weights")
        frozen += list(stacks[0])[: config.frozen_layers]
    for module in frozen:
        if module is not None:
            module.requires_grad_(False)


@torch.no_grad()
def copy_mlm_head(name: str, head: PieceHead) -> bool:
    """Fill `head` from the checkpoint's trained MLM head, if there is one; say whether there is.

    Architectures name the parts differently, so they are found by type, and the copy is kept
    only if it predicts what the original does.
    """
    try:
        model, report = _load(
            transformers.AutoModelForMaskedLM, name, dtype=torch.float32, output_loading_info=True
        )
    except ModelError:
        return False
    if report["missing_keys"]:
        return False
    decoder, inside = model.get_output_embeddings(), set(model.base_model.modules())
    parts = [part for part in model.modules() if part not in inside and part is not decoder]
    dense = [part for part in parts if isinstance(part, nn.Linear)]
    norms = [part for part in parts if isinstance(part, nn.LayerNorm)]
    if len(dense) == len(norms) == 1 and dense[0].weight.shape == head.dense.weight.shape:
        untrained = {key: value.clone() for key, value in head.state_dict().items()}
        head.dense.weight.copy_(dense[0].weight)
        head.norm.weight.copy_(norms[0].weight)
        for ours, theirs in ((head.dense, dense[0]), (head.norm, norms[0]), (head, decoder)):
            bias = getattr(theirs, "bias", None)
            ours.get_parameter("bias").copy_(torch.zeros(()) if bias is None else bias)
        if _predicts_alike(model, head):
            return True
        head.load_state_dict(untrained)
    message = f"{name}: its MLM head is not built like BERT's, so a new one is trained"
    warnings.warn(message, SpanbridgeWarning, stacklevel=2)
    return False


def _predicts_alike(model: Any, head: PieceHead) -> bool:
    probe = torch.arange(5, 13)[None]
    states = model.base_model(input_ids=probe).last_hidden_state
    ours = head.logits(states, model.get_input_embeddings().weight).log_softmax(-1)
    theirs = model(input_ids=probe).logits.log_softmax(-1)
    return torch.allclose(ours, theirs, atol=HEAD_TOLERANCE)


def save_encoder(encoder: Any, tokenizer: Any, folder: Path) -> None:
    with atomic_folder(folder) as partial, _quiet():
        encoder.save_pretrained(partial)
        tokenizer.save_pretrained(partial)
