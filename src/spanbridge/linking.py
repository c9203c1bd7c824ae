"""Turns a reading into a document with coreference and links, by any of the five resolvers."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from spanbridge.document import MODEL, Alternative, Document, Link
from spanbridge.encoding.candidates import NONE
from spanbridge.hybrid import RuleLink, boost_entities, boost_pairs, sieve
from spanbridge.runtime.manifest import Decision, Hybrid, ResolverName
from spanbridge.runtime.model import Model
from spanbridge.runtime.pair_scores import Mapper, score_pairs
from spanbridge.runtime.ranking import (
    Ranking,
    anaphor_logits,
    probabilities,
    rank_entities,
    shared_out,
)
from spanbridge.runtime.reading import Reading

if TYPE_CHECKING:
    from spanbridge.rules import RuleSet

# Mentions with lower log-odds of bridging are not ranked. A threshold below LOW prunes nothing.
UNLIKELY = -4.0
LOW = 0.02
UNMEASURED_PRECISION = 0.5
LEAST_ALTERNATIVE = 0.005


@dataclass(frozen=True)
class Choices:
    """What the user asked for. A `threshold` of None is the model's own."""

    resolver: ResolverName
    threshold: float | None = None
    ruleset: RuleSet | None = None
    alternatives: int = 3


def own_rules(hybrid: Hybrid) -> RuleSet:
    """The rules that a model was tuned with; for one that has none, the package's default set."""
    from spanbridge.rules import RuleSet

    if hybrid.published or not hybrid.rules:
        return RuleSet.named(hybrid.published or "default")
    return RuleSet.of(hybrid.rules)


class Linker:
    """One document's scores, computed once, from which each resolver's links can be read."""

    def __init__(
        self,
        model: Model,
        reading: Reading,
        ruleset: RuleSet | None,
        mapper: Mapper = map,
        *,
        prune: bool = True,
    ) -> None:
        self.model, self.reading, self.ruleset, self.prune = model, reading, ruleset, prune
        self.pairs = score_pairs(model, reading, mapper, prune=prune)
        self.document = reading.document(model.manifest.labels.entity_types, self.pairs.entities)

    @cached_property
    def rule_links(self) -> list[RuleLink]:
        if self.ruleset is None:
            return []
        hybrid = self.model.manifest.hybrid
        measured = hybrid.precisions | hybrid.rules
        entities = self.pairs.entities
        return [
            RuleLink(p.anaphor, p.antecedent, p.rule, measured.get(p.rule, UNMEASURED_PRECISION))
            for p in self.ruleset.propose(self.document)
            if entities[p.anaphor] != entities[p.antecedent]
        ]

    def ranking(self, *, with_rules: bool) -> Ranking:
        """The network's ranking, before any rule score that is added only at prediction."""
        manifest, pairs = self.model.manifest, self.pairs
        if with_rules and manifest.hybrid.training_alpha:
            pairs = boost_pairs(pairs, self.rule_links, manifest.hybrid.training_alpha)
        logits = anaphor_logits(manifest.network, self.reading, pairs)
        rows = np.flatnonzero(logits > (UNLIKELY if self.prune else -np.inf))
        return rank_entities(pairs, rows, logits[rows], pairs.bridging[rows])

    def links(self, choices: Choices) -> Sequence[Link]:
        manifest, threshold = self.model.manifest, choices.threshold
        if choices.resolver == "pairs":
            return [link for link in self._pair_links() if link.score >= (threshold or 0)]
        by_rules = [
            self._link(link.anaphor, link.antecedent, link.precision, f"rule:{link.rule}")
            for link in (self.rule_links if choices.resolver in ("rules", "sieve") else ())
            if link.precision >= (threshold or 0)
        ]
        if choices.resolver == "rules":
            return by_rules
        hybrid = choices.resolver == "hybrid"
        decision = manifest.hybrid.decision if hybrid else manifest.decision
        decision = decision if threshold is None else replace(decision, threshold=threshold)
        ranking = self.ranking(with_rules=hybrid)
        reasons = self.rule_links if hybrid else []
        ranking = boost_entities(ranking, self.pairs.entities, reasons, manifest.hybrid.alpha)
        return sieve(by_rules, self.decide(ranking, decision, choices.alternatives, reasons))

    def decide(
        self,
        ranking: Ranking,
        decision: Decision,
        alternatives: int = 0,
        reasons: Sequence[RuleLink] = (),
    ) -> list[Link]:
        """Link each row whose best entity reaches the threshold. A rule that agrees is named."""
        leading = probabilities(ranking.evidence(self.reading.values["logit"]), decision)
        scores = shared_out(leading, ranking.margins(), decision.falloff).round(4)
        mentions = self.document.mentions
        sources = {(r.anaphor, mentions[r.antecedent].entity): f"rule:{r.rule}" for r in reasons}
        links = []
        for place in np.flatnonzero(scores[:, 0] >= decision.threshold).tolist():
            anaphor = int(ranking.rows[place])
            (best, score), *others = zip(
                ranking.antecedents[place].tolist(), scores[place].tolist(), strict=True
            )
            runners_up = tuple(
                Alternative(mentions[other], chance)
                for other, chance in others[:alternatives]
                if other != NONE and chance >= LEAST_ALTERNATIVE
            )
            source = sources.get((anaphor, mentions[best].entity), MODEL)
            links.append(replace(self._link(anaphor, best, score, source), alternatives=runners_up))
        return links

    def _link(self, anaphor: int, antecedent: int, score: float, source: str) -> Link:
        values, names = self.reading.values, self.model.manifest.labels.subtypes
        logits = values["anaphor_subtypes"][anaphor] + values["antecedent_subtypes"][antecedent]
        order = np.argsort(-logits)[: max(1, int((logits > 0).sum()))]
        types = tuple(names[number] for number in order) if names else ()
        mentions = self.document.mentions
        return Link(mentions[anaphor], mentions[antecedent], round(score, 4), types, source)

    def _pair_links(self) -> Sequence[Link]:
        from spanbridge.lexicon.associations import load_associations
        from spanbridge.pairs.resolver import pair_links

        return pair_links(self.document, load_associations())


def link_document(model: Model, reading: Reading, choices: Choices, mapper: Mapper) -> Document:
    if not len(reading.spans):
        return reading.document(())
    prune = choices.threshold is None or choices.threshold >= LOW
    linker = Linker(model, reading, choices.ruleset, mapper, prune=prune)
    return replace(linker.document, links=tuple(linker.links(choices)))
