"""A whole pre-training run, from its start or from its checkpoint."""

from __future__ import annotations

import time
from dataclasses import replace
from pathlib import Path

import torch

from spanbridge.errors import ConfigError
from spanbridge.pretraining import encoders
from spanbridge.pretraining.config import PretrainConfig
from spanbridge.pretraining.corpus import Corpus
from spanbridge.pretraining.model import PretrainingModel
from spanbridge.pretraining.processes import Processes
from spanbridge.pretraining.run_folder import Progress, RunFolder, run_settings
from spanbridge.pretraining.run_log import RunLog
from spanbridge.pretraining.segments import Segmenter
from spanbridge.pretraining.stream import SegmentStream, held_out_segments
from spanbridge.pretraining.trainer import Trainer
from spanbridge.settings import data_path


def pretrain(config: PretrainConfig) -> Path | None:
    """Train, and return the encoder's folder; of several processes, only the first returns it."""
    corpus = Corpus.open(data_path(config.data.corpus))
    folder = RunFolder(data_path(config.output.folder), run_settings(config, corpus.fingerprint))
    saved = folder.inspect()
    processes = Processes()
    log = RunLog(folder.log, config, active=processes.is_first)
    if saved and saved.step == config.total_steps and folder.encoder.is_dir():
        log.say(f"{folder.folder}: this run is finished already")
    else:
        # The run seeds torch; the caller gets its generators back as they were.
        gpus = [processes.device] if processes.device.type == "cuda" else []
        with torch.random.fork_rng(gpus):
            try:
                _Run(config, corpus, folder, processes, log, saved).finish()
            except torch.OutOfMemoryError:
                raise ConfigError("the GPU is out of memory; lower training.micro_batch") from None
    processes.close()
    return folder.encoder if processes.is_first else None


class _Run:
    def __init__(
        self,
        config: PretrainConfig,
        corpus: Corpus,
        folder: RunFolder,
        processes: Processes,
        log: RunLog,
        saved: Progress | None,
    ) -> None:
        """Load and check everything. Nothing is written yet."""
        self.config, self.folder, self.processes, self.log = config, folder, processes, log
        self.progress = saved or Progress()
        data, seed = config.data, config.training.seed
        torch.manual_seed(seed)
        self.tokenizer = encoders.load_tokenizer(config.encoder)
        encoder = encoders.load_encoder(config.encoder, len(self.tokenizer), data.segment_length)
        model = PretrainingModel(encoder, data.segment_length)
        segmenter = Segmenter(self.tokenizer, data.segment_length, data.whole_sentences)
        self.stream = SegmentStream(corpus, segmenter, data, seed, self.progress.position)
        self.held_out = held_out_segments(corpus, segmenter, data)
        if data.held_out_share and not self.held_out:
            log.warn(f"{corpus.folder}: no article is held out; raise data.held_out_share")
        if not self.stream.has_links():
            log.warn(
                f"{corpus.folder}: no link of the first articles lies inside a segment, so ANO "
                "has nothing to learn from; raise data.segment_length or label more links"
            )

        if saved:
            try:
                model.load_state_dict(folder.tensors("model"))
            except RuntimeError:
                raise folder.damaged() from None
        else:
            trained = encoders.copy_mlm_head(config.encoder.name, model.mlm)
            counts = self.stream.piece_counts(len(model.piece_counts))
            model.start_from_counts(counts, keep_mlm=trained)
            self.progress = Progress(trained_mlm=trained)
        self.trainer = Trainer(
            model, config, segmenter.vocabulary, processes, trained_mlm=self.progress.trained_mlm
        )
        if saved:
            self.trainer.optimiser.restore(folder.tensors("adam"), saved.loss_scale)

    def finish(self) -> None:
        config, output, done = self.config, self.config.output, self.progress.step
        self.processes.wait()  # until all have looked at the folder
        if self.processes.is_first:
            self.folder.begin(self.progress)
        self.log.say(
            f"{f'resuming after step {done}' if done else 'starting'}: "
            f"{self.processes.count} × {self.processes.device.type}, "
            f"{str(self.trainer.precision).removeprefix('torch.')}, "
            f"{'trained' if self.progress.trained_mlm else 'new'} MLM head, "
            f"ANO {'on' if config.heads.ano else 'measured but not trained'}"
        )
        if not done:
            self._evaluate()
        milestones = (config.heads.steps_alone, config.total_steps)
        for step in range(done + 1, config.total_steps + 1):
            self._update(step)
            if step % output.evaluate_every == 0 or step in milestones:
                self._evaluate()
            if step % output.checkpoint_every == 0 or step == config.total_steps:
                self._save()
        if self.processes.is_first:
            encoders.save_encoder(self.trainer.model.encoder, self.tokenizer, self.folder.encoder)
        self.log.say(f"the encoder was trained on {self.progress.encoder_pieces:,} pieces")

    def _update(self, step: int) -> None:
        started = time.perf_counter()
        segments = self.stream.take(self.config.training.batch)
        measures = self.trainer.update(step, segments)
        pieces = sum(segment.size for _, segment in segments)
        moved = pieces if step > self.config.heads.steps_alone else 0
        self.progress = replace(
            self.progress,
            step=step,
            position=self.stream.position,
            encoder_pieces=self.progress.encoder_pieces + moved,
        )
        self.log.update(self.progress, measures, pieces, time.perf_counter() - started)

    def _evaluate(self) -> None:
        if self.held_out:
            self.log.held_out(self.progress, self.trainer.evaluate(self.held_out))

    def _save(self) -> None:
        if self.processes.is_first:
            moments, loss_scale = self.trainer.optimiser.state()
            log_bytes = self.folder.log.stat().st_size
            self.folder.save(
                replace(self.progress, log_bytes=log_bytes, loss_scale=loss_scale),
                {"model": self.trainer.model.state_dict(), "adam": moments},
            )
