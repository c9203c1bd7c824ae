"""The second pass's features: syntax, entities, salience and what is known of noun pairs."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from spanbridge.document import ROOT, Syntax
from spanbridge.encoding.arrays import Array, Floats, Ints, bucket, multi_hot, numbered
from spanbridge.encoding.candidates import (
    MENTION_DISTANCES,
    NONE,
    SENTENCE_DISTANCES,
    MentionTable,
)
from spanbridge.encoding.windows import stem
from spanbridge.lexicon.associations import Associations, head_key


def _groups(*groups: str) -> dict[str, int]:
    """Numbers the words of each group from 1; 0 is for all others."""
    return {word: number for number, group in enumerate(groups, 1) for word in group.split()}


_ROLES = _groups(
    "nsubj",
    "nsubj:pass",
    "obj iobj",
    "obl obl:agent",
    "nmod",
    "nmod:poss",
    "compound",
    "conj",
    "appos",
    "root",
    "obl:unmarked nmod:unmarked obl:tmod obl:npmod",
    "xcomp ccomp advcl acl acl:relcl parataxis",
)
_TAGS = _groups("NN", "NNS", "NNP", "NNPS", "PRP PRP$", "CD", "DT", "JJ JJR JJS", "RB")
_OPENERS = _groups(
    "the",
    "a an",
    "this that these those",
    "my your his her its our their",
    "another other others",
    "some many most all each any no both several few one two three",
)
_DEPENDENTS = _groups("nmod:poss", "nmod", "amod", "compound", "acl acl:relcl", "nummod", "conj")
_MARKERS = _groups(
    "other another others else different similar same such additional further more less",
    "next previous last following first second third final new old former latter later earlier",
    "of",
)
_SPEAKERS = _groups("i me my mine we us our ours", "you your yours")
_COUNTS = (1, 2, 3, 5, 9, 20)
_LENGTHS = (2, 3, 4, 6, 10)
_OPENING = (4, 12, 40)
_RECENCY = (1, 2, 3, 5, 8, 13, 21)

MENTION_FEATURES = 13 + 10 + 7 + 3 + 2 * 7 + 6 + 4 + 7 + 3 + 4
PAIR_FEATURES = 10 + 6 + 8 + 7 + 23


class EntityFeatures:
    """Built once a document; `mentions` is [mention, feature]."""

    def __init__(
        self,
        words: Sequence[str],
        syntax: Syntax,
        table: MentionTable,
        entities: Ints,
        values: dict[str, Array],
        known: Associations,
    ) -> None:
        self.table, self.entities, self.known = table, entities, known
        self.heads = heads = values["heads"]
        self.vectors = values["likeness"]
        self.types = values["types"].argmax(axis=1)
        places = heads.tolist()
        lowered = [word.lower() for word in words]
        self.stems = numbered(map(stem, lowered))
        self.governors = np.array(syntax.heads)
        self.roles = _coded(_ROLES, [syntax.relations[at] for at in places])
        self.tags = _coded(_TAGS, [syntax.xpos[at] for at in places])
        self.keys = known.ids([head_key(words[at], "NOUN", None) for at in places])
        content = np.array([tag in ("NOUN", "PROPN", "ADJ") for tag in syntax.upos])
        self.bags = _bags(self.stems, content, table.spans)
        self.earlier = _earlier_mentions(entities)
        self.mentions = self._mention_features(lowered, syntax, values["logit"])

    def _mention_features(self, lowered: list[str], syntax: Syntax, logits: Floats) -> Floats:
        first, stop = self.table.spans.T
        dependents = np.zeros((len(lowered) + 1, max(_DEPENDENTS.values()) + 1), dtype=bool)
        dependents[self.governors, _coded(_DEPENDENTS, syntax.relations)] = True
        markers = _coded(_MARKERS, lowered)[:, None] == np.arange(1, 4)
        marked = np.vstack([np.zeros((1, 3)), markers.cumsum(axis=0)])
        named = np.bincount(self.entities, (self.tags == 3) | (self.tags == 4)) > 0
        depth = np.cumsum(np.bincount(first, minlength=len(lowered) + 1)) - np.cumsum(
            np.bincount(stop, minlength=len(lowered) + 1)
        )
        ratios = np.where(self.keys == NONE, np.nan, self.known.ratios[self.keys])
        firsts = np.unique(self.entities, return_index=True)[1]
        choices = [
            (self.roles, 13),
            (self.tags, 10),
            (_coded(_OPENERS, [lowered[at] for at in first.tolist()]), 7),
            (_coded(_SPEAKERS, [lowered[at] for at in self.heads.tolist()]), 3),
            (bucket(self.earlier, _COUNTS), 7),
            (bucket(np.bincount(self.entities)[self.entities] - 1, _COUNTS), 7),
            (bucket(stop - first, _LENGTHS), 6),
            (bucket(firsts[self.entities], _OPENING), 4),
        ]
        values = [
            *dependents[self.heads, 1:].T,
            *(marked[stop] > marked[first]).T,
            named[self.entities],
            depth[self.heads] > 1,
            np.nan_to_num(ratios, nan=0.3),
            logits < 1,
        ]
        return multi_hot(choices, values)

    def pairs(self, rows: Ints, candidates: Ints) -> Floats:
        """[row, candidate, feature]; each row's candidates come nearest first."""
        table, own, other = self.table, rows[:, None], np.maximum(candidates, 0)
        first, stop = table.spans.T
        entities = np.where(candidates == NONE, NONE, self.entities[other]).astype(np.int32)
        together = entities[:, :, None] == entities[:, None, :]
        nearest = together.argmax(axis=2)
        is_nearest = nearest == np.arange(candidates.shape[1])
        recency = np.take_along_axis(is_nearest.cumsum(axis=1) - 1, nearest, axis=1)
        head, other_head = self.heads[own], self.heads[other]
        governor, other_governor = self.governors[head], self.governors[other_head]
        governed = (governor != ROOT) & (other_governor != ROOT)
        same_head = self.stems[head] == self.stems[other_head]
        forward = self.known.pair_table(self.keys[own], self.keys[other])
        likeness = np.einsum("rvw,rcvw->vrc", self.vectors[rows], self.vectors[other], optimize=True)
        choices = [
            (bucket(own - other - 1, MENTION_DISTANCES), 10),
            (bucket(table.sentences[own] - table.sentences[other], SENTENCE_DISTANCES), 6),
            (bucket(recency, _RECENCY), 8),
            (bucket(together.sum(axis=2) - 1, _COUNTS), 7),
        ]
        values = [
            is_nearest,
            same_head,
            (self.bags[own] & self.bags[other]) != 0,
            (self.bags[own] & _bit(self.stems[other_head])) != 0,
            (self.bags[other] & _bit(self.stems[head])) != 0,
            stop[other] >= stop[own],
            first[other] == first[own],
            self.types[own] == self.types[other],
            self.roles[own] == self.roles[other],
            self.tags[own] == self.tags[other],
            governor == other_head,
            governed & (governor == other_governor),
            governed & (self.stems[governor] == self.stems[other_governor]),
            (governor != ROOT) & (self.governors[governor] == other_head),
            governed & (self.governors[governor] == other_governor),
            np.log1p(np.maximum(forward.connectivity, 0)),
            2 * np.nan_to_num(forward.similarity),
            forward.mined,
            forward.conceptnet,
            np.isnan(forward.similarity),
            *(3 * likeness),
        ]
        return multi_hot(choices, values)


def _coded(codes: dict[str, int], labels: Sequence[str]) -> Ints:
    return np.array([codes.get(label, 0) for label in labels], dtype=np.int64)


def _bit(stems: Ints) -> Ints:
    result: Ints = np.left_shift(1, stems % 63)
    return result


def _bags(stems: Ints, content: Array, spans: Ints) -> Ints:
    """[mention]: the mention's content words as a 63-bit set, so overlap is one AND."""
    bits = np.append(_bit(stems) * content, 0)
    result: Ints = np.bitwise_or.reduceat(bits, spans.ravel())[::2]
    return result


def _earlier_mentions(entities: Ints) -> Ints:
    order = np.argsort(entities, kind="stable")
    earlier = np.empty_like(entities)
    earlier[order] = np.arange(len(order)) - np.searchsorted(entities[order], entities[order])
    return earlier
