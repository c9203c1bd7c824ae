"""Limits that turn a runaway input into a quick refusal."""

from __future__ import annotations

from dataclasses import dataclass

from spanbridge.errors import ConfigError, InputError, located

MAX_CHARACTERS = 5_000_000
_MARKUP_PER_CHARACTER = 50
_LEAST_MARKUP = 1_000_000
_REMEDY = "split it, or raise --max-characters (in Python, Limits.max_characters)"


@dataclass(frozen=True, slots=True)
class Limits:
    """How much one document may hold, after decompression. A file may hold any number of them."""

    max_characters: int = MAX_CHARACTERS

    def __post_init__(self) -> None:
        if self.max_characters < 1:
            raise ConfigError(f"max_characters must be at least 1, not {self.max_characters}")

    @property
    def max_markup(self) -> int:
        """The most characters that a document may take in its file, annotation included."""
        return max(_MARKUP_PER_CHARACTER * self.max_characters, _LEAST_MARKUP)

    def refusal(self, source: str, what: str = "the text") -> InputError:
        message = f"{what} is over the limit of {self.max_characters:,} characters; {_REMEDY}"
        return InputError(located(source, None, message))

    def markup_refusal(self, source: str) -> InputError:
        message = (
            f"text and annotation together are over {self.max_markup:,} characters, the most "
            f"under a limit of {self.max_characters:,}; {_REMEDY}"
        )
        return InputError(located(source, None, message))
