"""The layout of a WebAnno file: layers, sentences and rows, placed in the document's text."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from spanbridge.document import Span
from spanbridge.formats.assembly import DocumentBuilder, split_lines
from spanbridge.formats.webanno.escapes import between_sentences, code_points, unescape

SPAN, CHAIN, RELATION = "SP", "CH", "RL"
_FORMAT = re.compile(r"\s*#FORMAT=WebAnno TSV (\d+)")
_LAYER = re.compile(r"#T_(SP|CH|RL)=([^|]+)\|?(.*)")
_ROW = re.compile(r"(\d+-\d+(\.\d+)?)\t(\d{1,15})-(\d{1,15})\t([^\t]*)\t?(.*)")
_LONGEST_GAP = 10_000


@dataclass(frozen=True, slots=True)
class Layer:
    kind: str
    name: str
    features: tuple[str, ...]
    first_column: int

    @property
    def columns(self) -> range:
        return range(self.first_column, self.first_column + max(1, len(self.features)))


@dataclass(slots=True)
class Row:
    """A token or a sub-token. `begin` and `end` are the file's offsets, and `span` is ours."""

    id: str
    is_token: bool
    begin: int
    end: int
    form: str
    cells: list[str]
    line: int
    span: Span = (0, 0)


@dataclass(slots=True)
class _Sentence:
    text_lines: list[str] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)


def looks_like(text: str) -> bool:
    return _FORMAT.match(text) is not None


def read_table(text: str, builder: DocumentBuilder) -> tuple[list[Layer], list[Row]]:
    """Parse the file, and give the builder its text, tokens and sentences."""
    version = _FORMAT.match(text)
    if version is None or version[1] != "3":
        message = 'does not begin with "#FORMAT=WebAnno TSV 3"; export it as WebAnno TSV 3'
        raise builder.error(1, message)
    layers, sentences = _parse(text, builder)
    previous_end = 0
    for sentence in sentences:
        tokens = [row for row in sentence.rows if row.is_token]
        if tokens:
            distance = min(tokens[0].begin - previous_end, _LONGEST_GAP)
            gap = between_sentences(distance if distance >= 0 else 1)
            _place(sentence, tokens, gap if builder.tokens else " " * distance, builder)
            previous_end = tokens[-1].end
    return layers, [row for sentence in sentences for row in sentence.rows]


def _parse(text: str, builder: DocumentBuilder) -> tuple[list[Layer], list[_Sentence]]:
    layers: list[Layer] = []
    sentences = [_Sentence()]
    for number, raw in enumerate(split_lines(text), 1):
        line = raw.rstrip("\r\n")
        width = layers[-1].columns.stop if layers else 0
        if row := _ROW.fullmatch(line):
            cells = row[6].rstrip().split("\t")
            if width and (len(cells) < width or not cells[0]):
                message = f"the header promises {width} annotation columns; add the missing ones"
                raise builder.error(number, message)
            earlier = sentences[-1].rows
            if earlier and earlier[-1].id.partition("-")[0] != row[1].partition("-")[0]:
                sentences.append(_Sentence())
            sentences[-1].rows.append(
                Row(row[1], not row[2], int(row[3]), int(row[4]), row[5], cells, number)
            )
        elif line.startswith(("#", "\ufeff#")) or not line.strip():
            if line.startswith("#Text="):
                if sentences[-1].rows:
                    sentences.append(_Sentence())
                # A spreadsheet pads each line with tabs; the text's own are escaped.
                sentences[-1].text_lines.append(line.removeprefix("#Text=").rstrip("\t"))
            elif line.lstrip("\ufeff").startswith("#FORMAT=") and sentences[0].rows:
                raise builder.error(number, "a second document begins; give each its own file")
            elif layer := _LAYER.fullmatch(line.rstrip()):
                if sentences[0].rows:
                    raise builder.error(number, "a layer comes after tokens; move it to the top")
                features = tuple(filter(None, layer[3].split("|")))
                layers.append(Layer(layer[1], layer[2], features, width))
        else:
            message = "expected a row like 1-1, 0-5, word, with tabs between; correct the line"
            raise builder.error(number, message)
    return layers, sentences


def _place(sentence: _Sentence, tokens: list[Row], gap: str, builder: DocumentBuilder) -> None:
    """Add a sentence with the spacing of its #Text, or single spaces if the tokens aren't there."""
    written = "\n".join(sentence.text_lines)
    words = [unescape(token.form) for token in tokens]
    gaps = _gaps(unescape(written), words, tokens)
    if gaps is None:  # not every tool escapes
        literal = [token.form for token in tokens]
        if gaps := _gaps(written, literal, tokens):
            words = literal
    if gaps is None and written:
        builder.drop("#Text lines that do not hold their tokens", tokens[0].line)
    gaps = gaps or [" "] * len(words)
    first = builder.add_sentence(words, gaps=[gap, *gaps[1:]], line=tokens[0].line)
    placed = iter(zip(tokens, words, builder.tokens[first:], strict=True))
    token, word = None, ""
    for row in sentence.rows:
        if row.is_token:
            token, word, row.span = next(placed)
        elif token is None or not token.begin <= row.begin <= row.end <= token.end:
            raise builder.error(row.line, f"{row.id} lies outside its token; correct its offsets")
        else:
            start = token.span[0] + code_points(word, row.begin - token.begin)
            row.span = (start, token.span[0] + code_points(word, row.end - token.begin))


def _gaps(text: str, words: list[str], tokens: list[Row]) -> list[str] | None:
    """The text before each word. Offsets are only hints, since some tools count code points."""
    gaps = []
    position, previous_end = 0, tokens[0].begin
    for word, token in zip(words, tokens, strict=True):
        distance = max(0, token.begin - previous_end)
        start = position + code_points(text[position : position + distance], distance)
        if not text.startswith(word, start):
            start = text.find(word, position)
        if start < 0:
            return None
        gaps.append(text[position:start])
        position, previous_end = start + len(word), token.end
    return gaps
