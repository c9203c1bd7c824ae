"""CoNLL-2012, with or without BASHI's bridging column."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from spanbridge.document import Document, Span
from spanbridge.errors import InputError
from spanbridge.formats.assembly import DocumentBuilder, raising, split_lines, warn
from spanbridge.formats.ontonotes import Bridge, Part, read_part, split_parts

_SIGNATURE = re.compile(r"^# ?begin document\b.*\s+\S+[ \t]+\d+[ \t]+\d+[ \t]", re.M)
# The number of the first sentence and of the first token; the first of these is CoNLL-2012's.
_NUMBERINGS = ((0, 0), (1, 0), (1, 1), (0, 1))


def looks_like(text: str) -> bool:
    return _SIGNATURE.search(text) is not None


def read(text: str, source: str) -> Iterator[Document]:
    return raising(read_lines(split_lines(text), source))


def read_lines(lines: Iterable[str], source: str) -> Iterator[Document | InputError]:
    """Each document, or the fault in it, so that one bad document does not hide the rest."""
    for block in split_parts(lines):
        try:
            yield _document(read_part(block, source), source)
        except InputError as error:
            yield error


def _document(part: Part, source: str) -> Document:
    builder = DocumentBuilder(f"{part.name}_{part.number}" if part.number else part.name, source)
    for first, stop in part.sentences:
        builder.add_sentence(part.words[first:stop], speakers=part.speakers[first:stop])
    coreferent = {span for chain in part.chains.values() for span in chain}
    numbering = _numbering(part, source)
    links = [(bridge, _antecedent(part, bridge, numbering)) for bridge in part.bridges]

    nominal = part.noun_phrases | {bridge.anaphor for bridge in part.bridges}
    # OntoNotes also chains possessives and names inside NPs, which are no clauses, and verbs.
    nominal |= {span for span in coreferent if not _is_verb(part, span)}
    antecedents = {span for _, span in links if span}
    for span in sorted(nominal | coreferent | antecedents):
        builder.add_mention(span, [span], clausal=span in antecedents and span not in nominal)
    for chain in part.chains.values():
        for span in chain[1:]:
            builder.corefer(chain[0], span)
    for bridge, antecedent in links:
        builder.add_link(bridge.anaphor, antecedent, line=bridge.line)
    return builder.build()


def _is_verb(part: Part, span: Span) -> bool:
    return span[1] - span[0] == 1 and part.tags[span[0]].startswith("VB")


def _antecedent(part: Part, bridge: Bridge, numbering: tuple[int, int]) -> Span | None:
    if bridge.antecedent is None:
        return None
    sentence, first, last = bridge.antecedent
    if not 0 <= sentence - numbering[0] < len(part.sentences):
        return None
    start, stop = part.sentences[sentence - numbering[0]]
    span = (start + first - numbering[1], start + last - numbering[1] + 1)
    return span if start <= span[0] < span[1] <= stop else None


def _numbering(part: Part, source: str) -> tuple[int, int]:
    """Files may count from 0 or 1: take what puts most antecedents on earlier NPs."""

    def fit(numbering: tuple[int, int]) -> int:
        spans = ((_antecedent(part, each, numbering), each.anaphor) for each in part.bridges)
        return sum(span in part.noun_phrases for span, anaphor in spans if span and span < anaphor)

    best = max(_NUMBERINGS, key=fit)
    if best != _NUMBERINGS[0]:
        warn(
            source,
            part.bridges[0].line,
            f"the antecedents of {part.name} fit its noun phrases best with sentences counted "
            f"from {best[0]} and tokens from {best[1]}, so they were read that way",
        )
    return best
