"""What is fitted after the network: rule precisions on train; α and calibration on dev."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import torch

from spanbridge.document import Document
from spanbridge.hybrid import boost_entities
from spanbridge.linking import Choices, Linker, own_rules
from spanbridge.pipeline import readings
from spanbridge.progress import track
from spanbridge.rules import RuleSet
from spanbridge.rules.selection import RuleCounts, measure, measure_separately, select
from spanbridge.runtime.manifest import Hybrid, Manifest, ResolverName
from spanbridge.runtime.model import Model
from spanbridge.runtime.ranking import Ranking
from spanbridge.scoring import score
from spanbridge.training.calibration import fit_decision, judge
from spanbridge.training.config import TrainingConfig
from spanbridge.training.corpus import as_input


def linkers(
    model: Model, documents: Sequence[Document], mentions: str, *, prune: bool = True
) -> Iterator[Linker | None]:
    """None stands for a document in which no mention is found."""
    ruleset = own_rules(model.manifest.hybrid) if model.manifest.hybrid.rules else None
    passages = (as_input(document, mentions) for document in documents)
    found = readings(model, passages, torch.get_num_threads())
    for reading, _ in track(found, "resolving", len(documents)):
        yield Linker(model, reading, ruleset, prune=prune) if len(reading.spans) else None


def dev_scores(model: Model, dev: Sequence[Document], mentions: str) -> dict[str, float]:
    """The network's scores at the threshold that suits `dev` best."""
    found = list(linkers(model, dev, mentions, prune=False))
    with_rules = model.manifest.hybrid.training_alpha > 0
    rankings = _rankings(found, with_rules=with_rules)
    outcomes = judge(dev, found, rankings)
    report = score(dev, unlinked(dev, found))
    scores = outcomes.at(fit_decision(outcomes))
    scores["antecedents"] = 100 * outcomes.resolved.sum() / max(1, outcomes.recognised.sum())
    scores |= {"mentions": report.mentions.f1, "coreference": report.conll_f1}
    if report.syntax and model.manifest.labels.relations:
        scores |= {"upos": report.syntax.upos, "uas": report.syntax.uas}
    return {name: round(float(value), 2) for name, value in scores.items()}


def unlinked(gold: Sequence[Document], found: Iterable[Linker | None]) -> list[Document]:
    return [
        linker.document if linker else Document(document.id, document.text)
        for document, linker in zip(gold, found, strict=True)
    ]


def measure_rules(ruleset: str, train: Sequence[Document], parsed: Sequence[Document]) -> Hybrid:
    """`parsed` is what the rules would see of the training documents."""
    pairs = list(zip(train, parsed, strict=True))
    chosen = select(pairs) if ruleset == "selected" else RuleSet.named(ruleset)
    if not chosen.rules:  # on a tiny corpus no rule may ever be right
        chosen = RuleSet.named("default")
    return Hybrid(
        rules=_precisions(measure(chosen, pairs)),
        published="" if ruleset in ("selected", "default") else ruleset,
        precisions=_precisions(measure_separately(pairs)),
    )


def tune(model: Model, dev: Sequence[Document], config: TrainingConfig) -> Manifest:
    """The manifest with its calibration, thresholds, α, default resolver and dev scores."""
    manifest, found = model.manifest, list(linkers(model, dev, config.data.mentions))
    rankings = _rankings(found, with_rules=False)
    manifest = replace(manifest, decision=fit_decision(judge(dev, found, rankings)))
    names: list[ResolverName] = ["neural"]
    if manifest.hybrid.rules:
        names = ["hybrid", "neural", "sieve", "rules", "pairs"]
        if manifest.hybrid.training_alpha:
            rankings = _rankings(found, with_rules=True)
        options = []
        for alpha in config.hybrid.alphas:
            boosted = [
                boost_entities(ranking, linker.pairs.entities, linker.rule_links, alpha)
                if linker and ranking
                else None
                for linker, ranking in zip(found, rankings, strict=True)
            ]
            outcomes = judge(dev, found, boosted)
            decision = fit_decision(outcomes)
            options.append((outcomes.at(decision)["resolution"], alpha, decision))
        _, alpha, decision = max(options, key=lambda option: option[0])
        manifest = replace(
            manifest, hybrid=replace(manifest.hybrid, alpha=alpha, decision=decision)
        )
    scores = {name: _scores(replace(model, manifest=manifest), dev, found, name) for name in names}
    best = config.resolver or max(names, key=lambda name: scores[name]["resolution"])
    return replace(manifest, resolver=best, training=manifest.training | {"dev": scores})


def linked(
    model: Model, gold: Sequence[Document], found: Sequence[Linker | None], name: ResolverName
) -> list[Document]:
    predicted = unlinked(gold, found)
    for place, linker in enumerate(found):
        if linker:
            linker.model = model
            predicted[place] = replace(linker.document, links=tuple(linker.links(Choices(name))))
    return predicted


def _scores(
    model: Model, dev: Sequence[Document], found: Sequence[Linker | None], name: ResolverName
) -> dict[str, float]:
    report = score(dev, linked(model, dev, found, name))
    return {
        "recognition": round(report.recognition.f1, 2),
        "resolution": round(report.resolution.f1, 2),
    }


def _rankings(found: Sequence[Linker | None], *, with_rules: bool) -> list[Ranking | None]:
    return [linker.ranking(with_rules=with_rules) if linker else None for linker in found]


def _precisions(counts: dict[str, RuleCounts]) -> dict[str, float]:
    return {name: round(found.precision, 4) for name, found in counts.items()}
