"""An annotated document as the arrays that training compares the network's scores with."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from spanbridge.document import GOLD, ROOT, Document, Mention, Span
from spanbridge.encoding.arrays import Flags, Floats, Ints, numbered
from spanbridge.encoding.candidates import NONE, describe_mentions
from spanbridge.encoding.windows import Prepared
from spanbridge.runtime.manifest import Labels
from spanbridge.runtime.model import Model
from spanbridge.runtime.pair_scores import PairInputs

UNKNOWN = -100
MOST_ANSWERS = 4


@dataclass(frozen=True)
class Answer:
    """One right way to resolve an anaphor: to any mention of any of these entities."""

    entities: tuple[int, ...]
    share: float
    antecedent: int
    subtypes: tuple[int, ...] = ()


@dataclass(frozen=True)
class Example:
    prepared: Prepared
    inputs: PairInputs
    entities: Ints
    """[mention]"""
    given: Flags
    """[mention]: not the first of its entity."""
    types: Ints
    """[mention]"""
    head_words: Ints
    """[mention]: from the parse where there is one."""
    answers: dict[int, list[Answer]]
    parse: Ints | None
    """[4, word]: UPOS, XPOS, head (a root is its own) and relation."""
    rule_scores: dict[int, tuple[int, float]]
    """For an anaphor that a rule fires on, the proposed antecedent and α times its precision."""
    weight: float = 1.0


def build_example(document: Document, model: Model, weight: float = 1.0) -> Example:
    labels = model.manifest.labels
    prepared = model.prepare(document.passage(mentions=True))
    assert prepared.spans is not None
    table = describe_mentions(prepared.words, prepared.likely_starts, prepared.spans)
    mentions = usable_mentions(document)
    entities = numbered(mention.entity for mention in mentions)
    syntax, heads = document.syntax, table.heads
    if syntax:
        heads = np.array(
            [syntax.head_of(*span) for span in prepared.spans.tolist()], dtype=np.int64
        )
    renumbered = {m.entity: number for m, number in zip(mentions, entities.tolist(), strict=True)}
    places = {mention.span: place for place, mention in enumerate(mentions)}
    return Example(
        prepared=prepared,
        inputs=PairInputs(model.manifest.network, prepared.words, table),
        entities=entities,
        given=entities <= np.maximum.accumulate(np.append(NONE, entities))[:-1],
        types=_numbers(labels.entity_types, (mention.type for mention in mentions)),
        head_words=heads,
        answers=find_answers(document, places, renumbered, labels.subtypes),
        parse=_parse(document, labels),
        rule_scores={},
        weight=weight,
    )


def usable_mentions(document: Document) -> list[Mention]:
    """One mention a span, in the order of `Document.passage`."""
    by_span = {mention.span: mention for mention in document.mentions if not mention.clausal}
    return [by_span[span] for span in sorted(by_span)]


def find_answers(
    document: Document, places: dict[Span, int], entities: dict[int, int], subtypes: Sequence[str]
) -> dict[int, list[Answer]]:
    """Gold antecedents form one answer. A model's link and its alternatives are each an answer,
    weighted by its probability, which makes training on predictions a distillation."""
    answers: dict[int, list[Answer]] = {}
    for link in document.links:
        if (anaphor := places.get(link.anaphor.span)) is None:
            continue
        kinds = tuple(subtypes.index(name) for name in link.types if name in subtypes)
        options = [(link.antecedent, 1.0 if link.source == GOLD else link.score)]
        options += [(other.antecedent, other.score) for other in link.alternatives]
        found = [
            Answer((entities.get(m.entity, NONE),), share, places.get(m.span, NONE), kinds)
            for m, share in options[: 1 if link.source == GOLD else MOST_ANSWERS]
        ]
        if anaphor in answers:
            first = answers[anaphor][0]
            merged = first.entities + found[0].entities
            found = [Answer(merged, first.share, first.antecedent, first.subtypes)]
        answers[anaphor] = found
    return answers


def answer_masks(
    answers: dict[int, list[Answer]], rows: Iterable[int], entities: Ints
) -> tuple[Flags, Floats]:
    """From each candidate's entity [row, candidate], NONE where there is none: the right candidates
    [row, answer, candidate] and the shares [row, answer]. An answer out of reach has no share."""
    masks = np.zeros((len(entities), MOST_ANSWERS, entities.shape[1]), dtype=bool)
    shares = np.zeros(masks.shape[:2], dtype=np.float32)
    for place, row in enumerate(rows):
        for number, answer in enumerate(answers.get(row, ())):
            for entity in answer.entities:
                masks[place, number] |= entities[place] == entity
            shares[place, number] = answer.share
    masks &= (entities != NONE)[:, None]
    shares *= masks.any(axis=2)
    return masks, shares / np.maximum(shares.sum(axis=1, keepdims=True), 1)


def _numbers(names: Sequence[str], labels: Iterable[str | None]) -> Ints:
    numbers: dict[str | None, int] = {name: number for number, name in enumerate(names)}
    return np.array([numbers.get(label, UNKNOWN) for label in labels], dtype=np.int64)


def _parse(document: Document, labels: Labels) -> Ints | None:
    if not (syntax := document.syntax):
        return None
    heads = [word if head == ROOT else head for word, head in enumerate(syntax.heads)]
    tags = [_numbers(labels.upos, syntax.upos), _numbers(labels.xpos, syntax.xpos)]
    return np.array([*tags, heads, _numbers(labels.relations, syntax.relations)], dtype=np.int64)
