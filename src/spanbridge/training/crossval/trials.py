"""One trial: a fold, a setting and a seed, trained and kept as dev scores and test predictions."""

from __future__ import annotations

import hashlib
import json
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from spanbridge.document import Document
from spanbridge.errors import InputError
from spanbridge.files import atomic_file
from spanbridge.formats import read_documents, write_documents
from spanbridge.training import run, tuning
from spanbridge.training.config import TrainingConfig
from spanbridge.training.corpus import Corpus
from spanbridge.training.crossval.search import Setting, with_setting

DEV_SCORES = "dev.json"


@dataclass(frozen=True)
class Trial:
    root: Path
    fold: int
    setting: Setting
    seed: int

    @property
    def folder(self) -> Path:
        name = hashlib.sha256(json.dumps(self.setting, sort_keys=True).encode()).hexdigest()[:8]
        return self.root / f"fold-{self.fold:02}" / f"setting-{name}-seed-{self.seed}"

    @property
    def finished(self) -> bool:
        return (self.folder / DEV_SCORES).exists()

    def run(
        self, config: TrainingConfig, corpus: Corpus, test: Sequence[Document], keep_model: bool
    ) -> None:
        output = self.folder / "model"
        config = replace(with_setting(config, self.setting), seed=self.seed, output=str(output))
        if (model := run.train(config, corpus)) is None:
            return
        scores = model.manifest.training["dev"]
        found = list(tuning.linkers(model, test, config.data.mentions))
        for name in scores:
            predicted = tuning.linked(model, test, found, name)
            write_documents(predicted, "json", self.folder / f"{name}.jsonl")
        with atomic_file(self.folder / DEV_SCORES) as partial:
            partial.write_text(json.dumps({"setting": self.setting, "dev": scores}, indent=1))
        if not keep_model:
            shutil.rmtree(output)

    def dev_resolution(self) -> dict[str, float]:
        path = self.folder / DEV_SCORES
        try:
            scores = json.loads(path.read_bytes())["dev"]
            return {name: float(found["resolution"]) for name, found in scores.items()}
        except (ValueError, LookupError, TypeError, AttributeError):
            raise InputError(f"{path}: damaged; delete it to run that trial again") from None

    def predictions(self, resolver: str) -> list[Document]:
        return list(read_documents(self.folder / f"{resolver}.jsonl"))
