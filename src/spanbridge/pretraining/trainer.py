"""One update, and one measurement on held-out segments, shared among the processes."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from spanbridge.errors import ConfigError
from spanbridge.network.devices import has_bfloat16
from spanbridge.pretraining.batches import collate
from spanbridge.pretraining.config import PretrainConfig
from spanbridge.pretraining.masking import MaskedSegment, mask_segment
from spanbridge.pretraining.model import PretrainingModel, Sums
from spanbridge.pretraining.optimiser import Optimiser
from spanbridge.pretraining.piece_prediction import VocabularySample, VocabularySampler
from spanbridge.pretraining.processes import Processes
from spanbridge.pretraining.randomness import Draw, generator
from spanbridge.pretraining.segments import Segment, Vocabulary

PRECISIONS = {"fp32": torch.float32, "bf16": torch.bfloat16, "fp16": torch.float16}


@dataclass(frozen=True)
class Measures:
    """MLM and SBO are means over the targets, the rest over the anchors; None if there are none."""

    mlm: float | None
    sbo: float | None
    ano: float | None
    ano_accuracy: float | None
    ano_chance: float | None
    targets: int
    anchors: int
    segments_by_process: list[int]


def choose_precision(setting: str, device: torch.device) -> torch.dtype:
    if setting != "auto":
        return PRECISIONS[setting]
    if has_bfloat16(device):
        return torch.bfloat16
    return torch.float16 if device.type == "cuda" else torch.float32


class Trainer:
    def __init__(
        self,
        model: PretrainingModel,
        config: PretrainConfig,
        vocabulary: Vocabulary,
        processes: Processes,
        *,
        trained_mlm: bool,
    ) -> None:
        self.model = model.to(processes.device)
        self.precision = choose_precision(config.training.precision, processes.device)
        self.optimiser = Optimiser(
            model, config, trained_mlm=trained_mlm, scaled=self.precision == torch.float16
        )
        self._config, self._vocabulary, self._processes = config, vocabulary, processes
        size = config.heads.sampled_vocabulary
        self._sampler = VocabularySampler(model.piece_counts.cpu().numpy(), size) if size else None

    def update(self, step: int, segments: Sequence[tuple[int, Segment]]) -> Measures:
        """Learn from the whole batch of (epoch, segment); every process is given all of it."""
        seed, device = self._config.training.seed, self._processes.device
        micro_batches = self._mask_own_share(segments, seed)
        targets, anchors, by_process = self._count(micro_batches)
        random = generator(seed, Draw.VOCABULARY, step)
        sample = self._sampler.draw(random, device) if self._sampler else None
        moving = self.optimiser.begin(step)
        self.model.train(self._config.encoder.dropout)
        totals = torch.zeros(len(Sums._fields), device=device)
        for start, masked in micro_batches.items():
            torch.manual_seed(int(generator(seed, Draw.DROPOUT, step, start).integers(2**63)))
            sums = self._forward(masked, sample)
            loss = (sums.mlm + sums.sbo) / max(targets, 1)
            if self._config.heads.ano:
                loss = loss + sums.ano / max(anchors, 1)
            self.optimiser.backward(loss)
            totals += torch.stack(sums).detach()
        self._processes.sum_gradients(moving)
        norm = self.optimiser.finish(moving)
        measures = self._measures(totals, targets, anchors, by_process)
        losses = sum(loss or 0 for loss in (measures.mlm, measures.sbo, measures.ano))
        if not math.isfinite(losses) or not (math.isfinite(norm) or self.optimiser.skips_overflows):
            raise ConfigError(
                f"training diverged at step {step}; lower the learning rates, in a new folder"
            )
        return measures

    @torch.no_grad()
    def evaluate(self, segments: Sequence[Segment]) -> Measures:
        """The same masks each time and in every run, and always the whole vocabulary."""
        micro_batches = self._mask_own_share([(0, segment) for segment in segments], seed=0)
        self.model.eval()
        totals = torch.zeros(len(Sums._fields), device=self._processes.device)
        for masked in micro_batches.values():
            totals += torch.stack(self._forward(masked, None))
        return self._measures(totals, *self._count(micro_batches))

    def _mask_own_share(
        self, segments: Sequence[tuple[int, Segment]], seed: int
    ) -> dict[int, list[MaskedSegment]]:
        """This process's micro-batches, by their place in the batch."""
        return {
            part.start: [
                mask_segment(
                    segment,
                    self._config.masking,
                    self._vocabulary,
                    generator(seed, Draw.MASKS, epoch, *segment.key),
                )
                for epoch, segment in segments[part]
            ]
            for part in self._processes.share(len(segments), self._config.training.micro_batch)
        }

    def _count(self, micro_batches: dict[int, list[MaskedSegment]]) -> tuple[int, int, list[int]]:
        """The targets and anchors of all processes, and the segments of each."""
        masked = [item for micro_batch in micro_batches.values() for item in micro_batch]
        segments = [0] * self._processes.count
        segments[self._processes.index] = len(masked)
        own = [
            sum(item.target_count for item in masked),
            sum(int(item.anchors.sum()) for item in masked),
        ]
        targets, anchors, *by_process = map(int, self._processes.total(own + segments))
        return targets, anchors, by_process

    def _forward(self, masked: Sequence[MaskedSegment], sample: VocabularySample | None) -> Sums:
        device = self._processes.device
        with torch.autocast(device.type, self.precision, enabled=self.precision != torch.float32):
            sums: Sums = self.model(collate(masked, self._vocabulary.padding, device), sample)
        return sums

    def _measures(
        self, totals: Tensor, targets: int, anchors: int, by_process: list[int]
    ) -> Measures:
        counts = (targets, targets, anchors, anchors, anchors)
        mlm, sbo, ano, accuracy, chance = (
            total / count if count else None
            for total, count in zip(self._processes.total(totals), counts, strict=True)
        )
        return Measures(mlm, sbo, ano, accuracy, chance, targets, anchors, by_process)
