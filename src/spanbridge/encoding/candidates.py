"""Each mention's candidate antecedents, and the features of each pair."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from spanbridge.encoding.arrays import Array, Flags, Floats, Ints, bucket, multi_hot, numbered
from spanbridge.encoding.windows import stem

NONE = -1
MENTION_DISTANCES = (1, 2, 3, 4, 5, 8, 16, 32, 64)
SENTENCE_DISTANCES = (1, 2, 3, 5, 10)
SIMILARITY_THRESHOLDS = (-0.8, -0.6, -0.4, -0.2, 0.0, 0.2, 0.4, 0.6, 0.8)
PAIR_FEATURES = len(MENTION_DISTANCES) + len(SENTENCE_DISTANCES) + 2 + 8

_PRONOUN_GROUPS = (
    "i me my mine myself",
    "we us our ours ourselves",
    "you your yours yourself yourselves",
    "he him his himself",
    "she her hers herself",
    "it its itself",
    "they them their theirs themselves",
    "this that these those there here",
)
PRONOUNS = {word: group.split()[0] for group in _PRONOUN_GROUPS for word in group.split()}
_AFTER_HEAD = frozenset(
    """of in on at for from to with by about as than between into over under like without near
    that which who whom whose where when i you he she we they , ( [ : ; — –""".split()  # noqa: SIM905
)
_NEVER_HEAD = frozenset(["'s", "'", '"', ")", "]", ".", "!", "?"])
_DETERMINERS = frozenset(["the", "a", "an", "this", "that", "these", "those"])


@dataclass(frozen=True)
class MentionTable:
    """What is known of a document's mentions from their words alone; each array is [mention]."""

    spans: Ints
    """[mention, 2]: token ranges."""
    sentences: Ints
    heads: Ints
    """The token that is probably the head. No parse is needed, as a corpus may have none."""
    strings: Ints
    head_stems: Ints
    pronouns: Flags
    previous_same_head: Ints

    def __len__(self) -> int:
        return len(self.spans)


def describe_mentions(words: Sequence[str], starts: Flags, spans: Ints) -> MentionTable:
    """`starts` [word] marks sentence starts; `spans` are token ranges in (start, end) order."""
    lowered = [word.lower() for word in words]
    ranges = spans.tolist()
    heads = [_surface_head(lowered, first, stop) for first, stop in ranges]
    stems = numbered(PRONOUNS.get(lowered[head]) or stem(lowered[head]) for head in heads)
    latest: dict[int, int] = {}
    previous = []
    for mention, key in enumerate(stems.tolist()):
        previous.append(latest.get(key, NONE))
        latest[key] = mention
    return MentionTable(
        spans=spans,
        sentences=np.cumsum(starts, dtype=np.int64)[spans[:, 0]],
        heads=np.array(heads, dtype=np.int64),
        strings=numbered(
            tuple(lowered[first + (stop - first > 1 and lowered[first] in _DETERMINERS) : stop])
            for first, stop in ranges
        ),
        head_stems=stems,
        pronouns=np.array([lowered[head] in PRONOUNS for head in heads], dtype=bool),
        previous_same_head=np.array(previous, dtype=np.int64),
    )


def find_candidates(table: MentionTable, nearest: int, distant: int) -> Ints:
    """[mention, candidate]: the `nearest` preceding mentions, then up to `distant` earlier ones
    with the same head word. NONE pads."""
    rows = np.arange(len(table))
    near = np.maximum(rows[:, None] - np.arange(1, nearest + 1), NONE)
    previous = np.append(table.previous_same_head, NONE)  # so that NONE leads to NONE
    reached = previous[:-1].copy()
    while (close := (reached != NONE) & (reached >= rows - nearest)).any():
        reached[close] = previous[reached[close]]
    columns = [near]
    for _ in range(distant):
        columns.append(reached[:, None])
        reached = previous[reached]
    return np.concatenate(columns, axis=1)


def pair_features(
    table: MentionTable, rows: Ints, candidates: Ints, similarity: Array | None = None
) -> Floats:
    """[row, candidate, feature]. `similarity` [row, candidate] adds its nine threshold features."""
    own, other = rows[:, None], np.maximum(candidates, 0)
    first, stop = table.spans[:, 0], table.spans[:, 1]
    same_head = table.head_stems[own] == table.head_stems[other]
    pronoun = table.pronouns[own]
    sentences = table.sentences[own] - table.sentences[other]
    values = [
        (table.strings[own] == table.strings[other]) & ~pronoun,
        same_head & ~pronoun,
        same_head & pronoun,
        table.previous_same_head[own] == other,
        table.pronouns[other],
        stop[other] >= stop[own],
        first[other] == first[own],
        (first[own] - stop[other] >= 0) & (first[own] - stop[other] <= 1),
    ]
    if similarity is not None:
        values += [similarity > threshold for threshold in SIMILARITY_THRESHOLDS]
    choices = [
        (bucket(own - other - 1, MENTION_DISTANCES), len(MENTION_DISTANCES) + 1),
        (bucket(sentences, SENTENCE_DISTANCES), len(SENTENCE_DISTANCES) + 1),
    ]
    return multi_hot(choices, values)


def compact(candidates: Ints) -> tuple[Ints, Ints]:
    """The distinct mentions among `candidates`, and each candidate's place among them."""
    real = np.maximum(candidates, 0)
    present = np.zeros(real.max() + 1, dtype=bool)
    present[real] = True
    used = np.flatnonzero(present)
    places = np.empty(len(present), dtype=np.int64)
    places[used] = np.arange(len(used))
    return used, places[real]


def _surface_head(lowered: Sequence[str], first: int, stop: int) -> int:
    head = first
    for at in range(first + 1, stop):
        if lowered[at] in _AFTER_HEAD and lowered[at - 1] != "-":
            break
        if lowered[at] not in _NEVER_HEAD:
            head = at
    return head
