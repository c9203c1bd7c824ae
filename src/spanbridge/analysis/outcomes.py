"""One record for each anaphor that the gold or a system has. Every table groups these records."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass

from spanbridge.analysis.forms import forms_of
from spanbridge.analysis.gold import Facts
from spanbridge.document import Document, Link, Mention, Span
from spanbridge.scoring import Counts, Verdict
from spanbridge.scoring.bridging import coreferent_spans, judge_anaphors
from spanbridge.scoring.report import Protocol

NOT_A_MENTION = "Not a gold mention"


@dataclass(frozen=True, slots=True)
class Outcome:
    document: str
    anaphor: Mention
    text: str
    """The text that `anaphor` indexes."""
    form: str
    category: str | None
    gold_links: tuple[Link, ...]
    """Empty unless it is a gold anaphor."""
    verdict: Verdict | None
    """None unless the system linked it."""
    is_gold_mention: bool
    is_predicted_mention: bool
    is_coreferent: bool
    """It is a later mention of a gold entity."""
    antecedent_is_gold_mention: bool
    sentence_distance: int | None
    mention_distance: int | None
    """Distances are to the nearest right antecedent, and negative if all of them follow."""

    @property
    def recognised(self) -> bool:
        return self.verdict is not None and self.verdict.recognised

    @property
    def resolved(self) -> bool:
        return self.verdict is not None and self.verdict.resolved


@dataclass(frozen=True, slots=True)
class Scores:
    recognition: Counts
    resolution: Counts

    @classmethod
    def of(cls, outcomes: Sequence[Outcome]) -> Scores:
        predicted = sum(outcome.verdict is not None for outcome in outcomes)
        gold = sum(bool(outcome.gold_links) for outcome in outcomes)
        return cls(
            Counts(sum(outcome.recognised for outcome in outcomes), predicted, gold),
            Counts(sum(outcome.resolved for outcome in outcomes), predicted, gold),
        )


def outcomes_of(
    gold: Document, predicted: Document, facts: dict[Span, Facts], protocol: Protocol
) -> Iterator[Outcome]:
    """In text order, so that the gold anaphors line up between systems."""
    judgement = judge_anaphors(gold, predicted, **asdict(protocol))
    gold_ruler, ruler = judgement.alignment.gold, judgement.alignment.predicted
    known = {gold_ruler.measure(span): fact for span, fact in facts.items()}
    coreferent = coreferent_spans(gold, gold_ruler)
    predicted_forms = {
        ruler.measure(mention.span): form
        for mention, form in zip(predicted.mentions, forms_of(predicted), strict=True)
    }
    for span in sorted(judgement.answers.keys() | judgement.verdicts.keys()):
        fact, verdict = known.get(span), judgement.verdicts.get(span)
        links = judgement.answers[span].links if span in judgement.answers else ()
        right = (facts[m.span] for link in links for m in gold.entities[link.antecedent.entity])
        sentences, mentions = _distances(fact, right) if fact and links else (None, None)
        yield Outcome(
            document=gold.id,
            anaphor=fact.mention if fact else judgement.verdicts[span].link.anaphor,
            text=gold.text if fact else predicted.text,
            form=fact.form if fact else predicted_forms[span],
            category=fact.category if fact else NOT_A_MENTION,
            gold_links=links,
            verdict=verdict,
            is_gold_mention=fact is not None,
            is_predicted_mention=span in predicted_forms,
            is_coreferent=span in coreferent,
            antecedent_is_gold_mention=(
                verdict is not None and ruler.measure(verdict.link.antecedent.span) in known
            ),
            sentence_distance=sentences,
            mention_distance=mentions,
        )


def _distances(anaphor: Facts, antecedents: Iterable[Facts]) -> tuple[int | None, int]:
    preceding = [one for one in antecedents if one.position <= anaphor.position]
    if not preceding:
        return (None if anaphor.sentence is None else -1), -1
    nearest = max(preceding, key=lambda one: one.position)
    mentions = anaphor.position - nearest.position
    if anaphor.sentence is None or nearest.sentence is None:
        return None, mentions
    return anaphor.sentence - nearest.sentence, mentions
