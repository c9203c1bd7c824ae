"""Reads CoNLL-U: the text with its original spacing, the syntax and the speakers."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace

from spanbridge.document import ROOT, Document, Syntax
from spanbridge.errors import InputError
from spanbridge.formats.assembly import (
    DocumentBuilder,
    fallback_id,
    is_redacted,
    raising,
    split_lines,
    warn,
)
from spanbridge.formats.corefud.brackets import ENTITY_FIELDS, add_entities
from spanbridge.formats.corefud.table import (
    DEPREL,
    FORM,
    HEAD,
    ID,
    PARAGRAPH_BREAK,
    UPOS,
    XPOS,
    Origin,
    Row,
    Sentence,
    read_sentences,
    unescape_spaces,
)


def read(text: str, source: str) -> Iterator[Document]:
    return raising(read_lines(split_lines(text), source))


def read_lines(lines: Iterable[str], source: str) -> Iterator[Document | InputError]:
    fields = ENTITY_FIELDS
    for number, sentences in enumerate(_by_document(read_sentences(lines, source)), 1):
        metadata = sentences[0].metadata
        fields = metadata.get("global.Entity", fields)
        builder = DocumentBuilder(metadata.get("newdoc") or fallback_id(source, number), source)
        try:
            yield _document(builder, sentences, fields)
        except InputError as error:
            yield error


def _by_document(sentences: Iterable[Sentence]) -> Iterator[list[Sentence]]:
    group: list[Sentence] = []
    for sentence in sentences:
        if group and "newdoc" in sentence.metadata:
            yield group
            group = []
        group.append(sentence)
    if group:
        yield group


def _document(builder: DocumentBuilder, sentences: list[Sentence], fields: str) -> Document:
    _add_text(builder, sentences)
    attributes = add_entities(builder, sentences, fields)
    syntax = _syntax(builder, sentences)
    document = builder.build(syntax=syntax)
    if is_redacted(document.words):
        warn(builder.source, None, f"the words of {document.id} are underscores; restore them")
    by_mention = {mention: attributes[key] for key, mention in builder.mentions().items()}
    return replace(document, origin=Origin(sentences, syntax is not None, by_mention))


def _add_text(builder: DocumentBuilder, sentences: list[Sentence]) -> None:
    after: str | None = ""
    for sentence in sentences:
        metadata, words = sentence.metadata, sentence.words
        for expected, word in enumerate(words, 1):
            if int(word.cells[ID]) != expected:
                raise builder.error(
                    word.line,
                    f"word {word.cells[ID]} comes where {expected} should; renumber the words, "
                    "or put a blank line between sentences",
                )
        if not words:
            raise builder.error(sentence.rows[0].line, "a sentence has no words; remove it")
        if builder.tokens and "newpar" in metadata and "\n" not in (after or ""):
            after = PARAGRAPH_BREAK
        gaps = [after, *_gaps_after(sentence, words)]
        after = gaps.pop()
        spaced = [" " if gap is None else gap for gap in gaps]
        spaced[0] += unescape_spaces(sentence.rows[0].misc.get("SpacesBefore", ""))
        builder.add_sentence(
            [word.cells[FORM] for word in words],
            gaps=spaced,
            speakers=[metadata.get("speaker", "")] * len(words),
            line=words[0].line,
        )
    builder.add_text(after or "")


def _gaps_after(sentence: Sentence, words: list[Row]) -> list[str | None]:
    """What follows each word, or None where the file doesn't say."""
    gaps = [_gap_after(word) for word in words]
    for row in sentence.rows:
        first, dash, last = row.cells[ID].partition("-")
        if dash and 1 <= int(first) <= int(last) <= len(words):
            inside = range(int(first) - 1, int(last))
            # Words that don't spell their token ("del" is "de el") stay apart, as given.
            if "".join(words[at].cells[FORM] for at in inside) == row.cells[FORM]:
                gaps[inside.start : inside.stop - 1] = [""] * (len(inside) - 1)
            gaps[inside.stop - 1] = _gap_after(row)
    return gaps


def _gap_after(row: Row) -> str | None:
    misc = row.misc
    if "SpacesAfter" in misc:
        return unescape_spaces(misc["SpacesAfter"])
    return "" if misc.get("SpaceAfter") == "No" else None


def _syntax(builder: DocumentBuilder, sentences: list[Sentence]) -> Syntax | None:
    """The trees, if every word has a head and they are more than placeholders."""
    words = [word for sentence in sentences for word in sentence.words]
    if all(word.cells[DEPREL] == "_" for word in words):
        return None
    if headless := [word for word in words if word.cells[HEAD] == "_"]:
        builder.drop("the syntax, because of words without a head", headless[0].line)
        return None
    heads = []
    for first, stop in builder.sentences:
        for word in words[first:stop]:
            head = word.cells[HEAD]
            if not (head.isdecimal() and len(head) < 10 and int(head) <= stop - first):
                message = f"the head {head!r} is not a word of this sentence, or 0; correct it"
                raise builder.error(word.line, message)
            heads.append(first + int(head) - 1 if int(head) else ROOT)
    upos, xpos, relations = (
        tuple(word.cells[column] for word in words) for column in (UPOS, XPOS, DEPREL)
    )
    return Syntax(upos, xpos, tuple(heads), relations)
