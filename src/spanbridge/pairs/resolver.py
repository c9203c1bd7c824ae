"""Rules(H) of Kobayashi et al. (2023): links paired nouns whose role vectors are similar."""

from __future__ import annotations

import numpy as np

from spanbridge.document import Document, Link
from spanbridge.lexicon.associations import Associations
from spanbridge.pairs.extraction import WINDOW, extract, mentions_by_head

SOURCE = "rule:pairs"
THRESHOLD = 0.2
_MAX_CANDIDATES = 150  # keeps the cost linear where sentences are endless
_ANAPHORS_AT_ONCE = 256


def pair_links(
    document: Document, associations: Associations, threshold: float = THRESHOLD
) -> tuple[Link, ...]:
    """Link each noun to the most similar paired noun at most two sentences before it.

    The document needs syntax and mentions. A link's score is that similarity, which must exceed
    `threshold`; it is not a probability.
    """
    if not document.mentions:
        return ()
    by_head = mentions_by_head(document)
    nouns = [noun for noun in extract(document)[0] if noun.word in by_head]
    mentions = [by_head[noun.word] for noun in nouns]
    ids = associations.ids(noun.key for noun in nouns)
    sentences = np.array([document.sentence_of_token[noun.word] for noun in nouns])
    starts, ends = np.array([mention.span for mention in mentions]).reshape(-1, 2).T
    reach = np.searchsorted(sentences, sentences - WINDOW)
    links = []
    for first in range(1, len(nouns), _ANAPHORS_AT_ONCE):
        anaphors = np.arange(first, min(first + _ANAPHORS_AT_ONCE, len(nouns)))[:, None]
        width = int(np.clip((anaphors - reach[anaphors]).max(), 1, _MAX_CANDIDATES))
        # Nearest first, so that it wins a tie.
        candidates = np.maximum(anaphors - np.arange(1, width + 1), 0)
        values = associations.pair_table(ids[anaphors], ids[candidates])
        allowed = (
            (values.mined | values.conceptnet)
            & (values.similarity > threshold)
            & (candidates >= reach[anaphors])
            & (ids[candidates] != ids[anaphors])
            # In "Japan's minister" the relation is stated, so it is not bridging.
            & (ends[candidates] <= starts[anaphors])
        )
        best = np.where(allowed, values.similarity, -np.inf).argmax(axis=1)
        for row in np.flatnonzero(allowed.any(axis=1)):
            anaphor, antecedent = mentions[first + row], mentions[candidates[row, best[row]]]
            score = max(0.0, float(values.similarity[row, best[row]]))
            links.append(Link(anaphor, antecedent, score, source=SOURCE))
    return tuple(sorted(links, key=lambda link: link.anaphor.span))
