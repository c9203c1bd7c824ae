"""Documents from a line of text. `[the door|2>1:part]` is entity 2, bridged to entity 1.

A link goes to the latest mention of that entity. `>1@0.4` gives it a score; `|1!` marks a clause.
"""

import re
from dataclasses import replace

from spanbridge.document import Document, Link, Mention, Syntax

_PIECE = re.compile(r"\[|\|(\d+)(!?)((?:>[^>\]]+)*)\]|[^\[|]+")
_TARGET = re.compile(r">(\d+)(?::([a-z+]+))?(?:@([\d.]+))?")


def document(line, id="doc"):
    text, opened, found = "", [], []
    for match in _PIECE.finditer(line):
        if match[0] == "[":
            opened.append(len(text))
        elif match[1]:
            start = opened.pop()
            mention = Mention(start, len(text), text[start:], int(match[1]), clausal=bool(match[2]))
            found.append((mention, match[3]))
        else:
            text += match[0]
    found.sort(key=lambda pair: pair[0].span)
    latest, links = {}, []
    for mention, targets in found:
        for entity, types, score in _TARGET.findall(targets):
            subtypes = tuple(types.split("+")) if types else ()
            links.append(Link(mention, latest[int(entity)], float(score or 1), subtypes))
        latest[mention.entity] = mention
    return Document(id, text, mentions=tuple(pair[0] for pair in found), links=tuple(links))


def parsed(base, *sentences):
    """Add tokens and syntax. A token is `word/UPOS/head/relation`, with heads as in CoNLL-U."""
    tokens, ranges, rows, end = [], [], [], 0
    for sentence in sentences:
        first = len(tokens)
        for token in sentence.split():
            word, upos, head, relation = token.split("/")
            start = base.text.index(word, end)
            end = start + len(word)
            tokens.append((start, end))
            rows.append((upos, upos.lower(), first + int(head) - 1 if int(head) else -1, relation))
        ranges.append((first, len(tokens)))
    syntax = Syntax(*zip(*rows, strict=True))
    return replace(base, tokens=tuple(tokens), sentences=tuple(ranges), syntax=syntax)


def save(path, *documents):
    from spanbridge.formats import write_documents

    write_documents(documents, "json", path)
    return path
