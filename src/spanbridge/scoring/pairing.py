"""Finds each gold document's prediction, and speaks up about inputs that would score 0."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Sequence

from spanbridge.document import Document
from spanbridge.errors import InputError, SpanbridgeWarning, located
from spanbridge.scoring.alignment import align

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


def check_gold(gold: Sequence[Document], source: str) -> None:
    """Refuse, by its file's name, gold that nothing can be scored against."""
    try:
        _by_id(gold, "gold")
        require_annotation(gold)
    except InputError as error:
        raise InputError(located(source, None, str(error))) from None
    if not any(document.links for document in gold):
        _warn(source, "the gold has no bridging links, so every bridging score is 0")


def check_predictions(
    gold: Sequence[Document], predicted: Sequence[Document], source: str
) -> list[tuple[Document, Document]]:
    """Pair a file's predictions with the gold, or refuse them by the file's name."""
    try:
        if predicted and not any(document.tokens or document.mentions for document in predicted):
            raise InputError(
                "this is bare text, without mentions or links; "
                "make predictions with spanbridge resolve --to json"
            )
        pairs = pair_documents(gold, predicted)
        for pair in pairs:
            align(*pair)
    except InputError as error:
        raise InputError(located(source, None, str(error))) from None
    if not any(document.links for document in predicted):
        _warn(source, "the predictions have no bridging links, so every bridging score is 0")
    return pairs


def _warn(source: str, message: str) -> None:
    warnings.warn(located(source, None, message), SpanbridgeWarning, stacklevel=3)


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
