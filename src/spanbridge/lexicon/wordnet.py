"""Reads the nouns of WordNet's database files, from which the lexicon's tables are built."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from spanbridge.errors import InputError, located

T = TypeVar("T")

HYPONYM = "~"
PART_OF = "#p"
MEMBER_OF = "#m"
SUBSTANCE_OF = "#s"

_REMEDY = "give the folder of WordNet 3's database (Debian: apt install wordnet-base)"


@dataclass(frozen=True, slots=True)
class Synset:
    words: tuple[str, ...]
    """In WordNet's own case, with spaces inside compounds."""
    pointers: tuple[tuple[str, int], ...]

    def related(self, *symbols: str) -> list[int]:
        return [target for symbol, target in self.pointers if symbol in symbols]


@dataclass(frozen=True)
class WordNet:
    synsets: dict[int, Synset]
    senses: dict[str, tuple[int, ...]]
    """The synsets of each lower-case noun, commonest first."""
    irregular: dict[str, tuple[str, ...]]
    """The singulars of each irregular plural."""
    notice: str
    """The licence, which heads each database file."""

    def common_senses(self, noun: str) -> list[int]:
        """The senses in which it is not a name."""
        return [at for at in self.senses.get(noun, ()) if noun in self.synsets[at].words]

    def closure(self, start: int, *symbols: str) -> list[int]:
        """The synsets reached by following these pointers, nearest first."""
        reached, seen = [start], {start}
        for offset in reached:
            for target in self.synsets[offset].related(*symbols):
                if target not in seen:
                    seen.add(target)
                    reached.append(target)
        return reached[1:]


def read_wordnet(folder: Path) -> WordNet:
    data = folder / "data.noun"
    wordnet = WordNet(
        synsets=dict(_records(data, _synset)),
        senses=dict(_records(folder / "index.noun", _senses)),
        irregular=dict(_records(folder / "noun.exc", _irregular)),
        notice="".join(
            line.strip().partition(" ")[2].strip() + "\n"
            for line in _lines(data)
            if line.startswith(" ")
        ),
    )
    wanted = {target for synset in wordnet.synsets.values() for _, target in synset.pointers}
    wanted.update(*wordnet.senses.values())
    if not wordnet.synsets or not wordnet.senses or not wanted <= wordnet.synsets.keys():
        raise InputError(f"{data}: lacks synsets, so it may be cut short; {_REMEDY}")
    return wordnet


def _lines(path: Path) -> list[str]:
    try:
        return path.read_text(encoding="utf-8").splitlines()
    except (OSError, UnicodeDecodeError):
        raise InputError(f"{path}: is missing or not text; {_REMEDY}") from None


def _records(path: Path, parse: Callable[[list[str]], T]) -> Iterator[T]:
    for number, line in enumerate(_lines(path), 1):
        if line and not line.startswith(" "):
            try:
                yield parse(line.partition("|")[0].split())
            except (ValueError, IndexError):
                raise InputError(located(path, number, f"not a WordNet line; {_REMEDY}")) from None


def _synset(fields: list[str]) -> tuple[int, Synset]:
    count_at = 4 + 2 * int(fields[3], 16)
    words = tuple(word.replace("_", " ") for word in fields[4:count_at:2])
    starts = range(count_at + 1, count_at + 1 + 4 * int(fields[count_at]), 4)
    pointers = tuple((fields[at], int(fields[at + 1])) for at in starts if fields[at + 2] == "n")
    return int(fields[0]), Synset(words, pointers)


def _senses(fields: list[str]) -> tuple[str, tuple[int, ...]]:
    return fields[0].replace("_", " "), tuple(map(int, fields[-int(fields[2]) :]))


def _irregular(fields: list[str]) -> tuple[str, tuple[str, ...]]:
    return fields[0], (fields[1], *fields[2:])
