"""XML as a flat list of elements with their lines. No DTD is fetched and no entity expanded."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from xml.parsers.expat import ErrorString

from defusedxml import EntitiesForbidden
from defusedxml.ElementTree import DefusedXMLParser, ParseError

from spanbridge.errors import InputError, located
from spanbridge.formats.decoding import decode
from spanbridge.formats.limits import Limits


@dataclass(slots=True)
class Element:
    tag: str
    attributes: dict[str, str]
    line: int
    text: str = ""


class _Collector:
    def __init__(self) -> None:
        self.elements: list[Element] = []
        self.parser = DefusedXMLParser(target=self, forbid_dtd=False, forbid_entities=True)
        self._open: list[tuple[Element, list[str]]] = []

    @property
    def line(self) -> int:
        return int(self.parser.parser.CurrentLineNumber)

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self.elements.append(Element(tag.rpartition("}")[2], attributes, self.line))
        self._open.append((self.elements[-1], []))

    def data(self, text: str) -> None:
        self._open[-1][1].append(text)

    def end(self, tag: str) -> None:
        element, pieces = self._open.pop()
        element.text = "".join(pieces).strip()


def read_elements(path: Path, root: str) -> list[Element]:
    """The elements inside the file's `root` element, in order and without namespaces."""
    # Editors change the encoding but not its declaration, so the parser is given text.
    content = read_text(path).lstrip()
    collector = _Collector()
    try:
        collector.parser.feed(content)
        collector.parser.close()
    except EntitiesForbidden as error:
        message = (
            f"declares the XML entity {error.name!r}, and entities are refused; "
            "write its text in place and remove the declaration"
        )
        raise InputError(located(path, collector.line, message)) from None
    except ParseError as error:
        message = f"is not well-formed XML ({ErrorString(error.code)}); correct it"
        raise InputError(located(path, error.position[0], message)) from None
    top, *inner = collector.elements
    if top.tag != root:
        message = f"holds <{top.tag}> where MMAX2 has <{root}>; give an MMAX2 project's folder"
        raise InputError(located(path, top.line, message))
    return inner


def read_text(path: Path) -> str:
    """The text of one of a document's files."""
    most = Limits().max_markup
    blocks: list[str] = []
    length = 0
    try:
        with path.open("rb") as stream:
            for block in decode(stream, str(path)):
                blocks.append(block)
                length += len(block)
                if length > most:
                    message = f"is over the limit of {most:,} characters a file; split the document"
                    raise InputError(located(path, None, message))
    except OSError as error:
        raise InputError(located(path, None, f"{error.strerror}; check the path")) from None
    return "".join(blocks)
