"""Finds each gold document's prediction, and refuses inputs that would score a silent 0."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from spanbridge.document import Document
from spanbridge.errors import InputError

_SHOWN_IDS = 3


def pair_documents(
    gold: Iterable[Document] | Document, predicted: Iterable[Document] | Document
) -> list[tuple[Document, Document]]:
    """Pair by id, in the gold's order. Documents left over are paired if their text is the same."""
    wanted, found = _by_id(gold, "gold"), _by_id(predicted, "predictions")
    if not wanted:
        raise InputError("the gold holds no documents; check its path and format")
    spare: dict[str, list[str]] = {}
    for name, document in found.items():
        if name not in wanted:
            spare.setdefault(_squeezed(document), []).append(name)
    pairs, missing = [], []
    for name, document in wanted.items():
        if name in found:
            pairs.append((document, found.pop(name)))
        elif len(twins := spare.pop(_squeezed(document), [])) == 1:
            pairs.append((document, found.pop(twins[0])))
        else:
            missing.append(name)
    if missing:
        others = f" (the predictions have {_listed(list(found))} instead)" if found else ""
        raise InputError(
            f"no prediction for {len(missing)} of {len(wanted)} gold documents: "
            f"{_listed(missing)}{others}; resolve every gold document, under its own id"
        )
    if found:
        raise InputError(
            f"no gold for {len(found)} of the predicted documents: {_listed(list(found))}; "
            "give the same documents on both sides"
        )
    return pairs


def require_annotation(gold: Iterable[Document]) -> None:
    if not any(document.mentions for document in gold):
        raise InputError(
            "the gold has no mentions or links; give the annotated corpus first "
            "and check that it is read in the right format"
        )


def _by_id(documents: Iterable[Document] | Document, side: str) -> dict[str, Document]:
    by_id: dict[str, Document] = {}
    for document in [documents] if isinstance(documents, Document) else documents:
        if document.id in by_id:
            raise InputError(
                f"document {document.id} is in the {side} twice; give each document its own id"
            )
        by_id[document.id] = document
    return by_id


def _squeezed(document: Document) -> str:
    return "".join(document.text.split())


def _listed(names: Sequence[str]) -> str:
    return ", ".join(names[:_SHOWN_IDS]) + (", ..." if len(names) > _SHOWN_IDS else "")
