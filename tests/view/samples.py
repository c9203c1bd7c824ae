"""Documents for the viewer's tests."""

import random

from spanbridge import Alternative, Document, Link, Mention

TEXT = (
    "🏠🚪 We walked up to the house. The door was open, and the porch light was on.\n\n"
    "A dog slept by the house. Its owner had two cats, and one hissed. Another dog barked."
)


def document(text, entities, links, id="walk"):
    """`entities` are lists of phrases or (phrase, occurrence); a link starts with two of them."""
    mentions = {}
    for entity, phrases in enumerate(entities):
        for key in phrases:
            phrase, occurrence = (key, 0) if isinstance(key, str) else key
            start = -1
            for _ in range(occurrence + 1):
                start = text.index(phrase, start + 1)
            mentions[key] = Mention(start, start + len(phrase), phrase, entity, "object")

    def link(anaphor, antecedent, score=1.0, types=(), source="gold", *others):
        alternatives = tuple(Alternative(mentions[key], chance) for key, chance in others)
        return Link(mentions[anaphor], mentions[antecedent], score, types, source, alternatives)

    ordered = sorted(mentions.values(), key=lambda mention: mention.span)
    return Document(id, text, mentions=tuple(ordered), links=tuple(link(*row) for row in links))


HOUSE = ["the house", ("the house", 1)]
OTHERS = ["We", "The door", "the porch", "the porch light", "A dog", "two cats", "Another dog"]
PREDICTED = document(
    TEXT,
    [HOUSE, *([phrase] for phrase in OTHERS), ["Its"], ["Its owner"]],
    [
        ("The door", "the house", 0.9, ("entity-meronomy",), "rule:building-part", ("We", 0.04)),
        ("the porch light", "the porch", 0.3, ("entity-associative",), "model"),
        ("Its owner", "A dog", 0.2, (), "model"),
        ("Another dog", "A dog", 0.6, ("comparison-relative",), "model"),
    ],
)
# Tokenised, so that no offset is the prediction's.
GOLD = document(
    " ".join(TEXT.replace(".", " .").replace(",", " ,").split()),
    [HOUSE, *([phrase] for phrase in OTHERS), ["one"]],
    [
        ("The door", ("the house", 1)),
        ("the porch light", "the house"),
        ("one", "two cats", 1.0, ("set-member",)),
        ("Another dog", "A dog"),
    ],
)


def long_document(seed=0):
    """1,000 words in paragraphs, with nested mentions and 25 links, near and far."""
    chance = random.Random(seed)
    nouns = ["harbour", "ship", "mast", "crew", "cargo", "lighthouse", "map", "rope", "storm"]
    text, spans = "", []
    for number in range(125):
        first, second = (f"the {chance.choice(nouns)}" for _ in range(2))
        start = len(text) + len("Then ")
        text += f"Then {first} of {second} drifted past."
        end = len(text) - len(" drifted past.")
        spans += [(start, end), (end - len(second), end)]
        text += "\n\n" if number % 12 == 11 else " "
    mentions = [Mention(a, b, text[a:b], entity) for entity, (a, b) in enumerate(spans)]
    links = [
        Link(mentions[at], mentions[max(0, at - chance.choice([1, 1, 2, 4, 9, 20, 70]))], 0.5)
        for at in sorted(chance.sample(range(1, len(mentions)), 25))
    ]
    return Document("harbour", text, mentions=tuple(mentions), links=tuple(links))
