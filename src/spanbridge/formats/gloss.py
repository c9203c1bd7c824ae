"""Links written into the text, "The door [of the house]", with the original recoverable."""

from __future__ import annotations

import json
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

from spanbridge.document import Document, Span
from spanbridge.errors import InputError
from spanbridge.formats.gloss_wording import Wording, insertion_point

FORMAT = 1


@dataclass(frozen=True, slots=True)
class Insertion:
    """`text` lies at `start:end` of the glossed text. `at` and the spans are in the original."""

    at: int
    start: int
    end: int
    text: str
    anaphor: Span
    antecedent: Span
    types: tuple[str, ...]
    score: float


@dataclass(frozen=True, slots=True)
class Gloss:
    """A glossed text, and its insertions in text order."""

    id: str
    text: str
    insertions: tuple[Insertion, ...]

    def restore(self) -> str:
        """The original text."""
        starts = [0, *(each.end for each in self.insertions)]
        ends = [*(each.start for each in self.insertions), len(self.text)]
        return "".join(self.text[start:end] for start, end in zip(starts, ends, strict=True))

    def to_glossed(self, start: int, end: int) -> Span:
        """Where a span of the original now lies. Insertions at its edges stay outside it."""
        _check_span(start, end, len(self.text) - self._added(len(self.insertions)))
        new_start = start + self._added(bisect_right(self.insertions, start, key=_at))
        new_end = end + self._added(bisect_left(self.insertions, end, key=_at))
        return (new_start, max(new_start, new_end))

    def to_original(self, start: int, end: int) -> Span:
        """Where a span of the glossed text came from. Inserted text maps to its insertion point."""
        _check_span(start, end, len(self.text))
        return (self._original_offset(start), self._original_offset(end))

    def to_record(self) -> dict[str, Any]:
        return {"format": FORMAT, "kind": "gloss", **asdict(self)}

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> Gloss:
        """Load a parsed line of `--to gloss`."""
        if not isinstance(record, Mapping) or record.get("kind") != "gloss":
            raise InputError("this is not a gloss; give a parsed line written by --to gloss")
        if record.get("format") != FORMAT:
            raise InputError(
                f"this gloss has format {record.get('format')}, and this version reads "
                f"format {FORMAT}; upgrade spanbridge"
            )
        try:
            loaded = cls(record["id"], record["text"], tuple(map(_insertion, record["insertions"])))
            intact = loaded._is_consistent()
        except (KeyError, TypeError) as error:
            raise InputError(f"this gloss is damaged ({error!r}); write it again") from error
        if not intact:
            raise InputError(
                f"{loaded.id}: the insertions do not match the text, so one of them was edited; "
                "write the gloss again"
            )
        return loaded

    def _added(self, count: int) -> int:
        """The length of the first `count` insertions."""
        return self.insertions[count - 1].end - self.insertions[count - 1].at if count else 0

    def _original_offset(self, offset: int) -> int:
        begun = bisect_right(self.insertions, offset, key=lambda each: each.start)
        return max(offset - self._added(begun), self.insertions[begun - 1].at) if begun else offset

    def _is_consistent(self) -> bool:
        return all(
            self.text[each.start : each.end] == each.text
            and each.start == each.at + self._added(count)
            for count, each in enumerate(self.insertions)
        )


def gloss(document: Document) -> Gloss:
    """Write each link's antecedent after its anaphor."""
    wording = Wording(document)
    pieces: list[str] = []
    insertions: list[Insertion] = []
    copied = added = 0
    # Of nested anaphors that end together, the inner one is glossed first.
    for link in sorted(
        document.links, key=lambda link: (insertion_point(link.anaphor), -link.anaphor.start)
    ):
        at = insertion_point(link.anaphor)
        text = f" [{wording.phrase(link)}]"
        pieces += [document.text[copied:at], text]
        insertions.append(
            Insertion(
                at=at,
                start=at + added,
                end=at + added + len(text),
                text=text,
                anaphor=link.anaphor.span,
                antecedent=link.antecedent.span,
                types=link.types,
                score=round(float(link.score), 4),
            )
        )
        copied, added = at, added + len(text)
    return Gloss(document.id, "".join(pieces) + document.text[copied:], tuple(insertions))


def write(document: Document, losses: Counter[str]) -> str:
    losses.update("alternatives" for link in document.links for _ in link.alternatives)
    line = json.dumps(gloss(document).to_record(), ensure_ascii=False)
    # JSON allows these in strings, but some readers take them for line ends.
    return line.translate({code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}) + "\n"


def _at(insertion: Insertion) -> int:
    return insertion.at


def _insertion(fields: Mapping[str, Any]) -> Insertion:
    sequences = {name: tuple(fields[name]) for name in ("anaphor", "antecedent", "types")}
    return Insertion(**{**fields, **sequences})


def _check_span(start: int, end: int, length: int) -> None:
    if not 0 <= start <= end <= length:
        raise InputError(f"{start} to {end} is not a span of the text's {length} characters")
