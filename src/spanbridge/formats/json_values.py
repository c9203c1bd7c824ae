"""What the JSON formats share: finding the objects in a file, and checking their fields."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any, TypeVar

from spanbridge.document import Document
from spanbridge.errors import ConfigError, InputError, located
from spanbridge.formats.assembly import warn

T = TypeVar("T")

MAX_DEPTH = 100
DEPTH_VARIABLE = "SPANBRIDGE_MAX_JSON_DEPTH"
OBJECT_START = re.compile(r'\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:\s*(?:["\[{\d-]|true|false|null)')
_SURROGATE = re.compile("[\ud800-\udfff]")
_NOT_SPACE = re.compile(r"\S")
_KINDS = {
    str: "a string",
    int: "a whole number",
    float: "a decimal number",
    bool: "true or false",
    list: "a list",
    dict: "an object",
    type(None): "null",
}


class FieldError(ValueError):
    """A bad field of a record. Whoever knows the file and the line adds them."""


def checked(value: Any, kind: type[T], name: str) -> T:
    if type(value) is kind:
        return value
    if kind is float and type(value) is int and abs(value) < 1e300:
        return checked(float(value), kind, name)
    found = _KINDS.get(type(value), type(value).__name__)
    raise FieldError(f"{name} must be {_KINDS[kind]}, not {found}")


def optional(record: dict[str, Any], key: str, kind: type[T], default: T, within: str = "") -> T:
    value = record.get(key)
    return default if value is None else checked(value, kind, within + key)


def list_of(value: Any, kind: type[T], name: str) -> list[T]:
    """A list whose items are all of one kind. Null is an empty one."""
    items: list[Any] = [] if value is None else checked(value, list, name)
    for at, item in enumerate(items):
        if type(item) is not kind:
            checked(item, kind, f"{name}[{at}]")
    return items


def identifier(value: Any, name: str) -> str:
    return str(value) if type(value) is int else checked(value, str, name)


def whole_characters(text: str, source: str, line: int | None) -> str:
    """JSON can spell half of a surrogate pair, as in a cut emoji; nothing downstream takes one."""
    text, count = _SURROGATE.subn("\ufffd", text)
    if count:
        warn(source, line, f"replaced halves of surrogate pairs with U+FFFD ({count})")
    return text


def dump_line(record: dict[str, Any]) -> str:
    line = json.dumps(record, ensure_ascii=False)
    for separator in "\x85\u2028\u2029":  # some readers end a line at these
        line = line.replace(separator, f"\\u{ord(separator):04x}")
    return line + "\n"


def read_records(
    lines: Iterable[str], source: str, convert: Callable[[Any, str, int, int], Document]
) -> Iterator[Document | InputError]:
    """Call `convert(record, source, line, number)` on each record; a bad one spoils no other."""
    for number, (line, record) in enumerate(_records(iter(lines), source), 1):
        try:
            if isinstance(record, InputError):
                raise record
            if _deeper_than(record, _max_depth()):
                raise _too_deep(source, line)
            yield convert(record, source, line, number)
        except InputError as error:
            yield error


def _records(lines: Iterator[str], source: str) -> Iterator[tuple[int, Any]]:
    """One value a line, streamed; but an array or an indented object is read whole."""
    first = True
    for number, line in enumerate(lines, 1):
        # Files joined with `cat` keep their byte-order marks.
        text = line.lstrip("\ufeff").strip()
        if not text:
            continue
        try:
            record, end = _parse(text, 0, source, number)
            complete = end == len(text)
            if not complete:
                record = _invalid(source, number, f"more follows the value, column {end + 1}")
        except InputError as error:
            record, complete = error, False
        if first and (text[0] == "[" or (not complete and text[0] == "{" and text[-1] in "{[,")):
            yield from _spread_records("".join(chain([line], lines)), source, number)
            return
        first = False
        yield number, record


def _spread_records(text: str, source: str, first_line: int) -> Iterator[tuple[int, Any]]:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    line, counted, position, in_array = first_line, 0, 0, False
    while sign := _NOT_SPACE.search(text, position):
        position = sign.start()
        line, counted = line + text.count("\n", counted, position), position
        if sign[0] in (",]" if in_array else "["):
            in_array = sign[0] != "]"
            position += 1
        else:
            record, position = _parse(text, position, source, first_line)
            yield line, record
    if in_array:
        raise _invalid(source, line, "the array is never closed")


def _parse(text: str, start: int, source: str, first_line: int) -> tuple[Any, int]:
    try:
        return json.JSONDecoder(parse_float=_number).raw_decode(text, start)
    except json.JSONDecodeError as error:
        reason = f"{error.msg.removesuffix(' at')}, column {error.colno}"
        raise _invalid(source, first_line + error.lineno - 1, reason) from None
    except ValueError:
        raise _invalid(source, first_line, "a number has too many digits") from None
    except RecursionError:
        raise _too_deep(source, first_line) from None


def _number(written: str) -> float:
    """Data frames write 12 as 12.0."""
    value = float(written)
    return int(value) if value.is_integer() else value


def _invalid(source: str, line: int, reason: str) -> InputError:
    message = f"not valid JSON ({reason}); correct it, or give --from text if it is prose"
    return InputError(located(source, line, message))


def _too_deep(source: str, line: int) -> InputError:
    message = f"JSON nested over the limit of {_max_depth()} levels; flatten it, or raise "
    return InputError(located(source, line, message + DEPTH_VARIABLE))


def _max_depth() -> int:
    setting = os.environ.get(DEPTH_VARIABLE) or str(MAX_DEPTH)
    if not setting.isdecimal():
        raise ConfigError(f"{DEPTH_VARIABLE} must be a whole number, not {setting!r}")
    return int(setting)


def _deeper_than(value: Any, limit: int) -> bool:
    level = [value] if type(value) in (list, dict) else []
    for _ in range(limit):
        if not level:
            break
        level = [
            child
            for node in level
            for child in (node.values() if type(node) is dict else node)
            if type(child) in (list, dict)
        ]
    return bool(level)
