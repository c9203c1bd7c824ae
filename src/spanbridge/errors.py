"""The errors and warnings that users see. Each message is one line: file, place, remedy."""

from __future__ import annotations

import os


class SpanbridgeError(Exception):
    """A fault that the user can put right. The command prints it and exits with `exit_code`."""

    exit_code = 1


class InputError(SpanbridgeError, ValueError):
    """A document, corpus or table that cannot be used."""


class ModelError(SpanbridgeError):
    """A model that is missing, damaged or of a newer format."""


class ConfigError(SpanbridgeError, ValueError):
    """A bad option, argument or configuration key."""

    exit_code = 2


class OutputError(SpanbridgeError):
    """A result that cannot be written."""


class SpanbridgeWarning(UserWarning):
    """Something was guessed or left out; the message says what, and how much."""


def located(source: str | os.PathLike[str], line: int | None, message: str) -> str:
    """Prefix a message with its place: `notes.tsv:12: message`."""
    place = os.fspath(source) if line is None else f"{os.fspath(source)}:{line}"
    return f"{place}: {message}"
