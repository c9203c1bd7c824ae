"""Fixed UD parses from a short notation, and a small table of associations.

`[the old:amod door/NN | nsubj object 7]` is a mention: its words, then its head's relation, its
type and, if it corefers, a name for its entity. The head is the word with a tag and no relation;
it depends on the head of the enclosing mention, else on the sentence's verb, which is the first
plain word. `of:case` depends on the next mention, and any other `word:relation` on the head of
its own. A full stop ends a sentence.
"""

import re

import numpy as np

from spanbridge.document import ROOT, Document, Mention, Syntax
from spanbridge.rules import RuleSet

DETERMINERS = {"the", "a", "an", "another", "this", "that"}
XPOS = {"det": "DT", "amod": "JJ", "compound": "NN", "nummod": "CD", "case": "IN", "punct": "."}
UPOS = {"NNP": "PROPN", "NN": "NOUN", "PRP": "PRON", "CD": "NUM", "JJ": "ADJ", "DT": "DET"}


def parse(notation):
    words, xpos, relations, heads = [], [], [], []
    sentences, spans, markers = [], [], []
    groups = [{"first": 0, "head": None, "members": []}]

    def close(group):
        for member in group["members"]:
            heads[member] = group["head"]

    for piece in re.findall(r"\[|\|[^\]]*\]|[^\s\[]+", notation):
        if piece == "[":
            groups.append({"first": len(words), "head": None, "members": markers})
            markers = []
        elif piece.startswith("|"):
            group = groups.pop()
            relation, kind, *entity = piece[1:-1].split()
            close(group)
            relations[group["head"]] = relation
            groups[-1]["members"].append(group["head"])
            spans.append((group["first"], len(words), kind, *(entity or [str(-len(spans) - 1)])))
        else:
            tagged, _, relation = piece.partition(":")
            word, _, tag = tagged.partition("/")
            group = groups[-1]
            if not tag and not relation:
                relation = "det" if word.lower() in DETERMINERS else "punct" if word == "." else ""
            if relation == "case":
                markers.append(len(words))
            elif relation or group["head"] is not None:
                group["members"].append(len(words))
            else:
                group["head"], relation = len(words), "root"
            words.append(word)
            xpos.append(tag or XPOS.get(relation, "VBD"))
            relations.append(relation or "dep")
            heads.append(ROOT)
            if word == ".":
                close(group)
                sentences.append((group["first"], len(words)))
                groups = [{"first": len(words), "head": None, "members": []}]

    text, tokens, start = " ".join(words), [], 0
    for word in words:
        tokens.append((start, start + len(word)))
        start += len(word) + 1
    mentions = []
    for first, stop, kind, entity in sorted(spans):
        start, end = tokens[first][0], tokens[stop - 1][1]
        mentions.append(Mention(start, end, text[start:end], int(entity), kind))
    upos = [next((UPOS[key] for key in UPOS if tag.startswith(key)), "X") for tag in xpos]
    syntax = Syntax(tuple(upos), tuple(xpos), tuple(heads), tuple(relations))
    return Document("test", text, tuple(tokens), tuple(sentences), tuple(mentions), (), syntax)


class SmallAssociations:
    def __init__(self, scale=1.0):
        ratios = {"husband": 0.9, "resident": 0.55, "result": 0.7, "child": 0.21, "door": 0.17}
        self.ratios = {noun: ratio * scale for noun, ratio in ratios.items()}
        self.strengths = {
            ("door", "house"): 9.0,
            ("door", "garden"): 2.0,
            ("result", "experiment"): 7.0,
            ("price", "ticket"): 8.0,
        }

    def argument_ratio(self, key):
        return self.ratios.get(key)

    def connectivity(self, anaphor_key, antecedent_keys):
        return np.array([self.strengths.get((anaphor_key, key), 0.0) for key in antecedent_keys])


def links(ruleset, document):
    """The texts of the proposals, for a rule set or the name of one rule."""
    if isinstance(ruleset, str):
        ruleset = RuleSet.of([ruleset])
    if isinstance(document, str):
        document = parse(document)
    return [
        (document.mentions[one.anaphor].text, document.mentions[one.antecedent].text)
        for one in ruleset.with_associations(SmallAssociations()).propose(document)
    ]


def pause(sentences):
    """Sentences without mentions, to push an antecedent out of a window."""
    return " Listen ." * sentences + " "
