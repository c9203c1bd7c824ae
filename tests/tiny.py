"""A tiny random encoder, and stories simple enough for it to learn in seconds."""

import random

from spanbridge.document import ROOT, Document, Link, Mention, Syntax
from spanbridge.formats import write_documents

PARTS = {"house": "door", "car": "wheel", "tree": "branch", "ship": "deck"}
# Each word with its tag, its head within the sentence and its relation.
SEEING = "We/PRON/2/nsubj saw/VERB/0/root a/DET/4/det {}/NOUN/2/obj near/ADP/7/case a/DET/7/det {}/NOUN/2/obl ./PUNCT/2/punct"  # noqa: E501
BEING = "The/DET/2/det {}/NOUN/4/nsubj was/AUX/4/cop old/ADJ/0/root ./PUNCT/4/punct"
LEAVING = "We/PRON/2/nsubj left/VERB/0/root the/DET/4/det {}/NOUN/2/obj ./PUNCT/2/punct"
CONFIG = """
output = "unset"
[data]
train = ["{corpus}"]
dev = ["{corpus}"]
[encoder]
name = "{encoder}"
window = 32
dropout = 0.0
[network]
width = 32
mention_width = 32
product_width = 32
shared_width = 32
task_width = 16
candidates = 6
distant_candidates = 1
dropout = 0.01
[optimiser]
epochs = 2
patience = 100
batch_words = 36
learning_rate = 3e-3
encoder_learning_rate = 1e-3
warmup_steps = 4
precision = "fp32"
"""


def story(number):
    """ "We saw a house near a car. The wheel was old. We left the house." """
    chance = random.Random(number)
    first, second = chance.sample(sorted(PARTS), 2)
    whole, left = (chance.choice([first, second]) for _ in range(2))
    lines = [SEEING.format(first, second), BEING.format(PARTS[whole]), LEAVING.format(left)]
    text, tokens, sentences, rows = "", [], [], []
    for line in lines:
        start = len(tokens)
        for word, tag, head, relation in (cell.split("/") for cell in line.split()):
            text += " " * bool(text and word != ".") + word
            tokens.append((len(text) - len(word), len(text)))
            rows.append((tag, tag, start + int(head) - 1 if int(head) else ROOT, relation))
        sentences.append((start, len(tokens)))
    entities = {first: 1, second: 2}
    places = [(0, 0, 0), (2, 3, 1), (5, 6, 2), (8, 9, 3), (13, 13, 0), (15, 16, entities[left])]
    mentions = []
    for opening, closing, entity in places:
        start, end = tokens[opening][0], tokens[closing][1]
        kind = "object" if entity else "person"
        mentions.append(Mention(start, end, text[start:end], entity, kind))
    link = Link(mentions[3], mentions[entities[whole]], types=("entity-meronomy",))
    syntax = Syntax(*zip(*rows, strict=True))
    parts = (tuple(tokens), tuple(sentences), tuple(mentions), (link,))
    return Document(f"story-{number}", text, *parts, syntax)


def write_stories(path, documents=None):
    write_documents(documents or [story(number) for number in range(20)], "json", path)
    return path


def write_encoder(folder, kind="Bert"):
    import torch
    import transformers

    from tests.pretraining.fixtures import byte_tokenizer

    words = [*PARTS, *PARTS.values(), "we", "saw", "a", "near", "the", "was", "old", "left", "."]
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words]
    tokenizer = transformers.BertTokenizer(vocab={piece: n for n, piece in enumerate(pieces)})
    tokenizer = byte_tokenizer() if kind == "Roberta" else tokenizer
    shape = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2}
    shape |= {"intermediate_size": 64, "max_position_embeddings": 64, "initializer_range": 0.1}
    torch.manual_seed(0)
    model = getattr(transformers, f"{kind}Model")
    model(model.config_class(vocab_size=len(tokenizer), **shape)).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


def write_config(folder):
    corpus, encoder = write_stories(folder / "stories.jsonl"), write_encoder(folder / "encoder")
    path = folder / "tiny.toml"
    path.write_text(CONFIG.format(corpus=corpus.as_posix(), encoder=encoder.as_posix()))
    return path


def settings(*pairs):
    return [part for pair in pairs for part in ("--set", pair)]


def links_of(document):
    return [(link.anaphor.text, link.antecedent.text) for link in document.links]


def assert_one_line(outcome, code, *phrases):
    assert (outcome.code, outcome.out) == (code, "")
    [line] = [line for line in outcome.err.splitlines() if line.startswith("error: ")]
    assert outcome.err.endswith(line + "\n")
    for phrase in phrases:
        assert str(phrase) in line
