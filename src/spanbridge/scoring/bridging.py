"""Judges predicted bridging links against the gold's."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass

from spanbridge.document import Document, Link, Mention, Span
from spanbridge.scoring.alignment import Alignment, Ruler, align


@dataclass(frozen=True, slots=True)
class Verdict:
    """`recognised`: the anaphor is a gold one. `resolved`: and the antecedent's entity is right."""

    link: Link
    recognised: bool
    resolved: bool
    exact: bool = False
    """The antecedent is the very mention that was annotated."""


@dataclass(frozen=True, slots=True)
class Answer:
    """One gold anaphor: its links, and the measured spans that are right antecedents for it."""

    links: tuple[Link, ...]
    annotated: frozenset[Span]
    accepted: frozenset[Span]


@dataclass(frozen=True)
class Judgement:
    """One document's gold answers and predicted verdicts, each by its anaphor's measured span."""

    alignment: Alignment
    answers: dict[Span, Answer]
    verdicts: dict[Span, Verdict]
    filtered: int
    """How many predicted anaphors the gold-coreference filter removed."""


def judge_links(gold: Document, predicted: Document) -> list[Verdict]:
    """One verdict for each predicted link, in order."""
    alignment = align(gold, predicted)
    answers = _answers(gold, alignment.gold, harsh=False)
    return [_verdict(link, answers, alignment.predicted) for link in predicted.links]


def judge_anaphors(
    gold: Document,
    predicted: Document,
    *,
    harsh: bool = False,
    gold_coreference_filter: bool = False,
) -> Judgement:
    """One verdict for each predicted anaphor.

    Only its best-scored link is judged, so that a system gains nothing by offering several.
    """
    alignment = align(gold, predicted)
    answers = _answers(gold, alignment.gold, harsh=harsh)
    offered = links_by_anaphor(predicted, alignment.predicted)
    barred = set()
    if gold_coreference_filter:
        barred = coreferent_spans(gold, alignment.gold) - answers.keys()
    verdicts = {
        span: _verdict(max(links, key=lambda link: link.score), answers, alignment.predicted)
        for span, links in offered.items()
        if span not in barred
    }
    return Judgement(alignment, answers, verdicts, filtered=len(offered) - len(verdicts))


def links_by_anaphor(document: Document, ruler: Ruler) -> dict[Span, list[Link]]:
    links = defaultdict(list)
    for link in document.links:
        links[ruler.measure(link.anaphor.span)].append(link)
    return dict(links)


def coreferent_spans(document: Document, ruler: Ruler) -> set[Span]:
    """The measured spans of the mentions that are not the first of their entity."""
    return {
        ruler.measure(mention.span) for chain in document.entities.values() for mention in chain[1:]
    }


def _answers(gold: Document, ruler: Ruler, *, harsh: bool) -> dict[Span, Answer]:
    def spans(mentions: list[Mention]) -> frozenset[Span]:
        return frozenset(ruler.measure(m.span) for m in mentions if not (harsh and m.clausal))

    answers = {}
    for span, links in links_by_anaphor(gold, ruler).items():
        annotated = [link.antecedent for link in links]
        coreferent = [mention for one in annotated for mention in gold.entities[one.entity]]
        answers[span] = Answer(tuple(links), spans(annotated), spans(coreferent))
    return answers


def _verdict(link: Link, answers: dict[Span, Answer], ruler: Ruler) -> Verdict:
    answer = answers.get(ruler.measure(link.anaphor.span))
    if answer is None:
        return Verdict(link, recognised=False, resolved=False)
    antecedent = ruler.measure(link.antecedent.span)
    return Verdict(link, True, antecedent in answer.accepted, antecedent in answer.annotated)
