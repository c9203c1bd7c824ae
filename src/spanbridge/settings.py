"""Reads TOML configurations into dataclasses, refusing unknown keys and wrong values by name."""

from __future__ import annotations

import dataclasses
import difflib
import os
import tomllib
import types
import typing
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Literal, TypeVar

from spanbridge.errors import ConfigError, InputError

T = TypeVar("T")

DATA_VARIABLE = "SPANBRIDGE_DATA"
CACHE_VARIABLE = "SPANBRIDGE_CACHE"


def cache_folder() -> Path:
    """Where downloaded encoders and cached states live."""
    if chosen := os.environ.get(CACHE_VARIABLE):
        return Path(chosen)
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "spanbridge"


def data_path(path: str) -> Path:
    """A configuration's path, with `~` and `$SPANBRIDGE_DATA` (default `data`) filled in."""
    filled = path.replace(f"${DATA_VARIABLE}", os.environ.get(DATA_VARIABLE, "data"))
    return Path(filled).expanduser()


def load_config(kind: type[T], path: Path, overrides: Iterable[str] = ()) -> T:
    """Read a TOML file as `kind`. Each override is `section.key=value`."""
    try:
        table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}; give the path of a TOML file") from None
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise ConfigError(f"{path}: not valid TOML in UTF-8 ({error}); correct the file") from None
    for override in overrides:
        _apply(override, table)
    try:
        return from_table(kind, table)
    except ConfigError as error:
        raise ConfigError(f"{path}: {error}") from None


def from_table(kind: type[T], table: Mapping[str, Any], prefix: str = "") -> T:
    """Build a dataclass from nested tables. Its `__post_init__` may raise ConfigError too."""
    hints = typing.get_type_hints(kind)
    fields = {field.name: field for field in dataclasses.fields(kind)}  # type: ignore[arg-type]
    for key in table:
        if key not in fields:
            close = difflib.get_close_matches(key, fields, n=1)
            remedy = f"did you mean '{close[0]}'?" if close else f"use {', '.join(fields)}"
            raise ConfigError(f"unknown key '{prefix}{key}'; {remedy}")
    for name, field in fields.items():
        required = field.default is field.default_factory is dataclasses.MISSING
        if required and name not in table:
            raise ConfigError(f"the key '{prefix}{name}' is missing; add it")
    return kind(**{key: _convert(hints[key], value, prefix + key) for key, value in table.items()})


def require(condition: bool, key: str, expectation: str) -> None:
    """Refuse a value that is of the right type but out of range."""
    if not condition:
        raise ConfigError(f"'{key}' must be {expectation}")


def _apply(override: str, table: dict[str, Any]) -> None:
    dotted, equals, written = override.partition("=")
    if not equals:
        raise ConfigError(f"--set {override}: write it as section.key=value")
    *sections, key = dotted.strip().split(".")
    for section in sections:
        table = table.setdefault(section, {})
        if not isinstance(table, dict):
            raise ConfigError(f"--set {override}: '{section}' is not a section; check the key")
    try:
        table[key] = tomllib.loads(f"value = {written}")["value"]
    except tomllib.TOMLDecodeError:
        table[key] = written


def _convert(hint: Any, value: Any, key: str) -> Any:
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if origin in (types.UnionType, typing.Union):
        return None if value is None else _convert(arguments[0], value, key)
    if isinstance(hint, type) and dataclasses.is_dataclass(hint):
        require(isinstance(value, Mapping), key, f"a table: write [{key}]")
        return from_table(hint, value, f"{key}.")
    if origin is Literal:
        require(value in arguments, key, f"one of {', '.join(map(str, arguments))}, not {value!r}")
        return value
    if origin is tuple:
        require(isinstance(value, list | tuple), key, f"a list, not {value!r}")
        return tuple(_convert(arguments[0], item, key) for item in value)
    if origin is dict:
        require(isinstance(value, Mapping), key, f"a table, not {value!r}")
        return {name: _convert(arguments[1], item, f"{key}.{name}") for name, item in value.items()}
    if hint is Any:
        return value
    if hint is float and type(value) is int:
        return float(value)
    names = {int: "a whole number", float: "a number", str: "a string", bool: "true or false"}
    require(type(value) is hint, key, f"{names[hint]}, not {value!r}")
    return value
