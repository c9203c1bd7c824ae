"""Yu and Poesio's jsonlines: words by sentence, clusters and pairs of inclusive token offsets."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from spanbridge.document import Document, Mention, Span
from spanbridge.errors import InputError, located
from spanbridge.formats.assembly import DocumentBuilder, fallback_id, raising, split_lines
from spanbridge.formats.json_values import (
    OBJECT_START,
    FieldError,
    checked,
    dump_line,
    identifier,
    list_of,
    read_records,
    whole_characters,
)
from spanbridge.formats.losses import count_losses
from spanbridge.formats.tokens import token_parts, tokenised

_NO_SPEAKER = "-"
_WORD_LISTS = re.compile(r'(?<!\\)"sentences"\s*:\s*\[\s*\[\s*"')
_OWN_KEYS = re.compile(r'(?<!\\)"(?:doc_key|clusters|bridging_pairs)"\s*:')
_VERSIONED = re.compile(r'[\s\[]*\{\s*"format"\s*:')
_TEXT_KEY = re.compile(r'(?<!\\)"text"\s*:')


def looks_like(text: str) -> bool:
    if not OBJECT_START.match(text) or _VERSIONED.match(text):
        return False
    return bool(_WORD_LISTS.search(text) or (_OWN_KEYS.search(text) and not _TEXT_KEY.search(text)))


def read(text: str, source: str) -> Iterator[Document]:
    return raising(read_lines(split_lines(text), source))


def read_lines(lines: Iterable[str], source: str) -> Iterator[Document | InputError]:
    return read_records(lines, source, _from_record)


def write(document: Document, losses: Counter[str]) -> str:
    document = tokenised(document)
    count_losses(document, losses, held={"speakers"})
    offsets: dict[Mention, Span] = {}
    clusters: dict[int, list[Span]] = {}
    taken: set[Span] = set()
    for mention, ranges in token_parts(document, losses).items():
        span = (ranges[0][0], ranges[-1][1] - 1)
        if span in taken:
            losses["mentions with the span of another"] += 1
        else:
            taken.add(span)
            offsets[mention] = span
            clusters.setdefault(mention.entity, []).append(span)
    pairs = [
        [*offsets[link.anaphor], *offsets[link.antecedent]]
        for link in document.links
        if link.anaphor in offsets and link.antecedent in offsets
    ]
    losses["links"] += len(document.links) - len(pairs)
    speakers = [name or _NO_SPEAKER for name in document.speakers or [""] * len(document.tokens)]
    return dump_line(
        {
            "doc_key": document.id,
            "sentences": [document.words[first:stop] for first, stop in document.sentences],
            "speakers": [speakers[first:stop] for first, stop in document.sentences],
            "clusters": list(clusters.values()),
            "bridging_pairs": [[pair[:2], pair[2:]] for pair in pairs],
        }
    )


def _from_record(record: Any, source: str, line: int, number: int) -> Document:
    try:
        key = checked(record, dict, "a document").get("doc_key")
        id = fallback_id(source, number) if key in (None, "") else identifier(key, "doc_key")
        builder = DocumentBuilder(id, source)
        _add_sentences(builder, record, line)
        _add_annotation(builder, record, line)
    except FieldError as error:
        raise InputError(located(source, line, str(error))) from None
    return builder.build()


def _add_sentences(builder: DocumentBuilder, record: dict[str, Any], line: int) -> None:
    if "sentences" not in record:
        raise FieldError(
            'a document needs "sentences", lists of words; for "text", give --from json'
        )
    sentences = list_of(record["sentences"], list, "sentences")
    speakers = list_of(record.get("speakers"), list, "speakers")
    if speakers and len(speakers) != len(sentences):
        raise FieldError(f"speakers has {len(speakers)} lists for {len(sentences)} sentences")
    for at, sentence in enumerate(sentences):
        words = [
            whole_characters(word, builder.source, line)
            for word in list_of(sentence, str, f"sentences[{at}]")
        ]
        names = [identifier(name, f"speakers[{at}]") for name in speakers[at]] if speakers else []
        names = ["" if name == _NO_SPEAKER else name for name in names]
        builder.add_sentence(words, speakers=names, line=line)


def _add_annotation(builder: DocumentBuilder, record: dict[str, Any], line: int) -> None:
    for entity, cluster in enumerate(list_of(record.get("clusters"), list, "clusters")):
        for at, offsets in enumerate(cluster):
            span = _token_range(offsets, f"clusters[{entity}][{at}]")
            if span in builder:
                builder.drop("repeated mentions", line)
            else:
                builder.add_mention(span, [span], entity=entity, line=line)
    for at, pair in enumerate(list_of(record.get("bridging_pairs"), list, "bridging_pairs")):
        name = f"bridging_pairs[{at}]"
        ends = [pair[:2], pair[2:]] if len(pair) == 4 else pair
        if len(ends) != 2:
            raise FieldError(f"{name} must be [[first, last], [first, last]], the anaphor first")
        anaphor, antecedent = (_token_range(end, name) for end in ends)
        # Clusters may leave out singletons, which links still name.
        for span in (anaphor, antecedent):
            if span not in builder:
                builder.add_mention(span, [span], line=line)
        builder.add_link(anaphor, antecedent, line=line)


def _token_range(value: Any, name: str) -> Span:
    offsets = list_of(value, int, name)
    if len(offsets) != 2:
        raise FieldError(f"{name} must be a pair of token numbers, [first, last]")
    return (offsets[0], offsets[1] + 1)
