"""Sets a prediction's links beside the gold's, in the coordinates of the predicted text."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from spanbridge.document import Document, Link, Mention, Span
from spanbridge.errors import InputError
from spanbridge.scoring import judge_links
from spanbridge.scoring.alignment import Ruler, align
from spanbridge.scoring.bridging import links_by_anaphor


@dataclass(frozen=True, slots=True)
class Arrow:
    """A link as the page draws it. `kind` is its verdict or, without gold, its subtype's family."""

    link: Link
    kind: str
    expected: tuple[Mention, ...] = ()
    """The gold antecedents, where the link has a wrong one."""
    found: float | None = None
    """For a gold link, its anaphor's best predicted score: at a higher threshold it is missed."""


def with_gold(
    documents: Iterable[Document], gold: Iterable[Document]
) -> Iterator[tuple[Document, Document]]:
    """Each document with the gold of its id, or else of its text. Spare gold is no fault."""
    answers = list(gold)
    by_id = {answer.id: answer for answer in answers}
    by_text = {_unspaced(answer): answer for answer in answers}
    # Files of one name in several folders share an id.
    by_both = {(answer.id, _unspaced(answer)): answer for answer in answers}
    for document in documents:
        text = _unspaced(document)
        answer = by_both.get((document.id, text)) or by_id.get(document.id) or by_text.get(text)
        if answer is None:
            raise InputError(
                f"document {document.id}: no gold document has its id or its text; "
                "give the gold of every document, or view without gold"
            )
        yield document, answer


def compare(gold: Document, predicted: Document) -> list[Arrow]:
    """Every predicted link with its verdict, and one possible miss for each gold anaphor."""
    alignment = align(gold, predicted)
    ruler = alignment.predicted
    known = {ruler.measure(mention.span): mention for mention in predicted.mentions}

    def moved(mention: Mention) -> Mention:
        measured = alignment.gold.measure(mention.span)
        if measured in known:
            return known[measured]
        start, end = _locate(measured, ruler, predicted.text)
        return Mention(start, end, predicted.text[start:end], entity=-1)

    answers = links_by_anaphor(gold, alignment.gold)
    offered = links_by_anaphor(predicted, ruler)
    arrows = []
    for verdict in judge_links(gold, predicted):
        if verdict.recognised and not verdict.resolved:
            links = answers[ruler.measure(verdict.link.anaphor.span)]
            arrows.append(Arrow(verdict.link, "wrong", tuple(moved(x.antecedent) for x in links)))
        else:
            arrows.append(Arrow(verdict.link, "right" if verdict.resolved else "spurious"))
    for span, (first, *_) in answers.items():
        link = Link(moved(first.anaphor), moved(first.antecedent), types=first.types)
        found = max((each.score for each in offered.get(span, ())), default=None)
        arrows.append(Arrow(link, "missed", found=found))
    return sorted(arrows, key=lambda arrow: arrow.link.anaphor.span)


def _unspaced(document: Document) -> str:
    return "".join(document.text.split())


def _locate(measured: Span, ruler: Ruler, text: str) -> Span:
    """The span of `text` that the ruler measures so."""
    first, stop = measured
    start = ruler.offset(first)
    end = max(start, ruler.offset(stop - 1) + 1)
    # The rest of an escape such as -RRB- measures nothing, yet belongs to the span.
    while end < ruler.offset(stop) and not text[end].isspace():
        end += 1
    return (start, end)
