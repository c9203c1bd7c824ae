"""Fills the page's template, with its style and script inlined."""

from __future__ import annotations

import base64
import hashlib
import html
from collections.abc import Iterable
from importlib import resources

import jinja2

import spanbridge
from spanbridge.document import Document
from spanbridge.errors import InputError
from spanbridge.view.comparison import with_gold
from spanbridge.view.data import document_data

_FORMAT = 1
_SCRIPTS = ("routing.js", "elements.js", "sheet.js", "controls.js")


def page_html(documents: Iterable[Document], gold: Iterable[Document] | None = None) -> str:
    """One HTML page that needs no other file. With `gold`, each link is shown with its verdict."""
    if gold is None:
        shown = [document_data(document) for document in documents]
    else:
        shown = [document_data(*pair) for pair in with_gold(documents, gold)]
    if not shown:
        raise InputError("there are no documents to show; check the input's path and format")
    script = "\n".join(map(_asset, _SCRIPTS))
    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment.from_string(_asset("page.html.jinja")).render(
        format=_FORMAT,
        version=spanbridge.__version__,
        documents=shown,
        compared=gold is not None,
        style=_asset("page.css"),
        script=script,
        # The page's policy lets this script run, and no other.
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def notebook_html(document: Document) -> str:
    """The page in a sandboxed frame, so that it meets neither the notebook nor other outputs."""
    # The frame can't tell its host how tall it is, so this is a guess, and the box can be dragged.
    lines = sum(len(line) // 60 + 1 for line in document.text.splitlines())
    height = min(680, 290 + 49 * lines)
    return (
        f'<div style="height:{height}px;resize:vertical;overflow:hidden;padding-bottom:12px">'
        '<iframe title="Bridging links" sandbox="allow-scripts" '
        'style="width:100%;height:100%;border:0" '
        f'srcdoc="{html.escape(page_html([document]))}"></iframe></div>'
    )


def _asset(name: str) -> str:
    return (resources.files("spanbridge.view") / "assets" / name).read_text(encoding="utf-8")
