"""What the rules know from mined counts: which nouns take arguments, and which go together."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from statistics import median

from spanbridge.lexicon.associations import Associations, head_key, load_associations
from spanbridge.lexicon.wordlists import ARGUMENT_TAKERS, STAND_ALONE_NOUNS
from spanbridge.rules.phrases import Phrase

PUBLISHED_RATIO = 0.5


class Knowledge:
    """Reads a table of associations; the packaged one, by default, on first use."""

    def __init__(self, associations: Associations | None = None) -> None:
        self._given = associations

    @property
    def associations(self) -> Associations:
        return _packaged() if self._given is None else self._given

    @cached_property
    def ratio_threshold(self) -> float:
        """Midway between nouns that need an argument and nouns that do not.

        Mined ratios are on another scale than the published ones, and it moves with the corpus.
        """
        high, low = self._ratios(ARGUMENT_TAKERS), self._ratios(STAND_ALONE_NOUNS)
        return (median(high) + median(low)) / 2 if high and low else PUBLISHED_RATIO

    def takes_arguments(self, lemma: str, *, unknown: bool = False) -> bool:
        ratio = self.associations.argument_ratio(lemma)
        return unknown if ratio is None else ratio > self.ratio_threshold

    def connectivity(self, anaphor: Phrase, candidates: Sequence[Phrase]) -> list[float]:
        """How strongly "anaphor preposition candidate" is attested; 0 if it is not."""
        keys = [head_key(phrase.lemma, phrase.upos, phrase.type) for phrase in candidates]
        scores: list[float] = self.associations.connectivity(anaphor.lemma, keys).tolist()
        return scores

    def _ratios(self, lemmas: Iterable[str]) -> list[float]:
        ratios = map(self.associations.argument_ratio, lemmas)
        return [ratio for ratio in ratios if ratio is not None]


@cache
def _packaged() -> Associations:
    return load_associations()
