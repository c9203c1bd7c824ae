"""From bytes to text, a block at a time: gzip, encodings, and files that are not text at all."""

from __future__ import annotations

import codecs
import gzip
import re
import zlib
from collections.abc import Iterator
from itertools import chain
from typing import IO

from spanbridge.errors import ConfigError, InputError, located
from spanbridge.formats.assembly import warn

BLOCK = 64 * 1024
_GZIP = b"\x1f\x8b"
# UTF-32's little-endian mark begins with UTF-16's, so it comes first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (codecs.BOM_UTF8, "utf-8"),
)
_EXPORT, _UNPACK = "save it as plain text first", "unpack it first"
_NOT_TEXT = (
    (rb"%PDF-\d", "a PDF", "extract its text first, for example with pdftotext"),
    (rb"PK\x03\x04|PK\x05\x06", "a zip archive or an office document", "unpack or export it"),
    (rb"\xd0\xcf\x11\xe0", "an old Microsoft Office document", _EXPORT),
    (rb"\{\\rtf\d", "an RTF document", _EXPORT),
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a", "an image", "give text instead"),
    (rb"BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc\xaf", "compressed, but not with gzip", _UNPACK),
    (rb"(?s:.{257})ustar[\0 ]", "a tar archive", _UNPACK),
    (rb"PAR1\x15", "a Parquet table", "export its text as JSON lines"),
)
_CONTROLS = re.compile(r"[\x01-\x08\x0e-\x19\x1c-\x1f]")


def check_encoding(encoding: str | None) -> None:
    try:
        "a".encode(encoding or "utf-8")
    except (LookupError, ValueError):
        raise ConfigError(
            f"unknown encoding {encoding!r}; try utf-8, utf-16, cp1252 or latin-1"
        ) from None


def decode(stream: IO[bytes], source: str, encoding: str | None = None) -> Iterator[str]:
    """The text of a stream, in blocks, untouched but for a byte-order mark."""
    blocks = _blocks(stream, source)
    head = next(blocks, b"")
    for signature, kind, remedy in _NOT_TEXT:
        if re.match(signature, head):
            raise InputError(located(source, None, f"is {kind}, not plain text; {remedy}"))
    # A mark is certain, so it also wins over an encoding given for a whole folder.
    marked = next((name for mark, name in _MARKS if head.startswith(mark)), None)
    encoding = marked or encoding or _wide_encoding(head, source)
    for number, text in enumerate(_decoded(chain([head], blocks, [b""]), source, encoding)):
        if "\0" in text:
            raise _binary(source, "NUL bytes")
        yield text if number else text.removeprefix("\ufeff")


class _Rewound:
    """A stream with its first bytes put back, since a pipe cannot seek."""

    def __init__(self, head: bytes, stream: IO[bytes]) -> None:
        self._head, self._stream = head, stream

    def read(self, size: int, /) -> bytes:
        taken, self._head = self._head[:size], self._head[size:]
        return taken + self._stream.read(size - len(taken))

    def seek(self, offset: int, /) -> object:
        raise OSError("a stream cannot seek")


def _blocks(stream: IO[bytes], source: str) -> Iterator[bytes]:
    magic = stream.read(len(_GZIP))
    rewound = _Rewound(magic, stream)
    reader = gzip.GzipFile(fileobj=rewound, mode="rb") if magic == _GZIP else rewound
    try:
        while block := reader.read(BLOCK):
            yield block
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        message = f"is a damaged or cut gzip file ({error}); fetch or compress it again"
        raise InputError(located(source, None, message)) from None


def _decoded(blocks: Iterator[bytes], source: str, encoding: str | None) -> Iterator[str]:
    """UTF-8 is assumed until it fails; if all before was ASCII, another encoding can take over."""
    may_guess = encoding is None
    encoding = encoding or "utf-8"
    decoder = codecs.getincrementaldecoder(encoding)()
    line = 1
    for block in blocks:
        pending = decoder.getstate()[0] + block
        try:
            text = decoder.decode(block, final=not block)
        except UnicodeError as error:
            guess = _legacy_encoding(pending, source) if may_guess else None
            if guess is None:
                valid = pending[: getattr(error, "start", 0)].decode(encoding, "replace")
                message = f"is not valid {encoding}; save it as UTF-8, or give --encoding"
                raise InputError(located(source, line + valid.count("\n"), message)) from None
            warn(source, None, f"is not UTF-8; read as {guess} (give --encoding if that is wrong)")
            encoding, decoder = guess, codecs.getincrementaldecoder(guess)()
            text = decoder.decode(pending)
        may_guess = may_guess and text.isascii()
        line += text.count("\n")
        yield text


def _wide_encoding(head: bytes, source: str) -> str | None:
    """UTF-16 or UTF-32 without a mark: English in it is mostly ASCII, with zeros between."""
    if b"\0" not in head:
        return None
    for name in ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be"):
        text = head.decode(name, "replace")
        plain = sum(" " <= sign <= "~" or sign in "\t\r\n" for sign in text)
        if "\0" not in text and plain > 0.8 * len(text):
            warn(source, None, f"is not UTF-8; read as {name} (give --encoding if that is wrong)")
            return name
    raise _binary(source, "NUL bytes")


def _legacy_encoding(sample: bytes, source: str) -> str | None:
    """The likely encoding of bytes that are not UTF-8, or None if they are damaged UTF-8."""
    if len(_CONTROLS.findall(sample.decode("latin-1"))) > 0.02 * len(sample):
        raise _binary(source, "control bytes")
    foreign = [sign for sign in sample.decode("utf-8", "replace") if not sign.isascii()]
    if foreign.count("\ufffd") <= len(foreign) / 2:
        return None
    # On English, with its few such bytes, a statistical guess is worse than the commonest answer.
    western = sample.decode("cp1252", "replace")
    if "\ufffd" not in western and (len(foreign) < 20 or len(foreign) < 0.3 * len(sample)):
        return "cp1252"
    from charset_normalizer import from_bytes

    best = from_bytes(sample).best()
    return best.encoding if best else None


def _binary(source: str, evidence: str) -> InputError:
    return InputError(located(source, None, f"is binary, not text (it has {evidence}); give text"))
