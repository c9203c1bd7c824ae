"""A stand-in for a loaded model. "a X" and "the X" are mentions, and corefer if X is the same.
A new "the X" bridges to the mention before it."""

import os
import re

from spanbridge import Alternative, Document, Link, Mention


class FakeResolver:
    def __init__(self, model="small", **settings):
        self.model, self.settings = model, settings
        self.process = os.getpid()
        self.batches = []

    def __reduce__(self):
        raise AssertionError("a loaded model was pickled")

    def pipe(self, passages):
        assert self.process == os.getpid(), "a model loaded before a fork was used after it"
        self.batches.append(list(passages))
        return map(self.resolve, self.batches[-1])

    def resolve(self, passage):
        entities, mentions, links = {}, [], []
        for match in re.finditer(r"\b(a|the)\s+(\w+)", passage.text, re.IGNORECASE):
            new = match[2] not in entities
            entity = entities.setdefault(match[2], len(entities))
            mention = Mention(*match.span(), match[0], entity, "object")
            if new and mentions and match[1].lower() == "the":
                others = tuple(Alternative(other, 0.125) for other in mentions[:-1])
                links.append(Link(mention, mentions[-1], 0.75, ("set-member",), "model", others))
            mentions.append(mention)
        return Document(passage.id, passage.text, mentions=tuple(mentions), links=tuple(links))
