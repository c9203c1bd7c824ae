"""Tiny random encoders, and a labelled corpus in which each part follows its whole."""

import json
import random
import string

import pyarrow as pa
import pyarrow.parquet as pq
import torch
import transformers
from tokenizers.pre_tokenizers import ByteLevel

PARTS = {"house": "door", "car": "wheel", "tree": "branch", "book": "pages", "ships": "deck"}
FILLERS = ["we", "saw", "a", "the", "old", "was", "red", "then", "near", "it"]
SHAPE = {
    "hidden_size": 32,
    "num_hidden_layers": 2,
    "num_attention_heads": 2,
    "intermediate_size": 32,
    "max_position_embeddings": 64,
}
CONFIG = """
[encoder]
name = "{encoder}"
[data]
corpus = "{corpus}"
segment_length = 40
shuffle_segments = 12
held_out_share = 0.25
held_out_segments = 24
[masking]
anchor_share = 0.4
[heads]
steps_alone = 2
[training]
steps = 6
batch = 6
micro_batch = 2
warmup_steps = 2
learning_rate = 1e-3
precision = "fp32"
[output]
folder = "unset"
report_every = 4
evaluate_every = 5
checkpoint_every = 3
"""


def word_piece_tokenizer():
    words = [*PARTS, *PARTS.values(), *FILLERS, "page", "ship"]
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "##s", ".", "[", "]"]
    pieces += [word for word in words if word not in ("pages", "ships")]
    return transformers.BertTokenizer(vocab={piece: index for index, piece in enumerate(pieces)})


def byte_tokenizer():
    pieces = ["<s>", "<pad>", "</s>", "<unk>", "<mask>", *sorted(ByteLevel.alphabet())]
    merges = [("Ġ", letter) for letter in string.ascii_lowercase]
    pieces += ["".join(merge) for merge in merges]
    vocabulary = {piece: index for index, piece in enumerate(pieces)}
    return transformers.RobertaTokenizer(vocab=vocabulary, merges=merges)


def write_encoder(folder, architecture="BertModel", **shape):
    tokenizer = byte_tokenizer() if "Roberta" in architecture else word_piece_tokenizer()
    kind = getattr(transformers, architecture)
    torch.manual_seed(0)
    model = kind(kind.config_class(vocab_size=len(tokenizer), **(SHAPE | shape)))
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


def article(number):
    chooser = random.Random(number)
    row = {"id": f"article-{number}", "words": [], "sentence_starts": []}
    row |= {"anaphors": [], "anchors": []}
    for _ in range(chooser.randint(2, 6)):
        whole = chooser.choice(list(PARTS))
        for noun, column in ((whole, "anchors"), (PARTS[whole], "anaphors")):
            row["sentence_starts"].append(len(row["words"]))
            row["words"] += chooser.choices(FILLERS, k=chooser.randint(3, 8))
            row[column].append(len(row["words"]))
            row["words"] += [noun, "."]
    row["spaces"] = [following != "." for following in [*row["words"][1:], "."]]
    return row


def write_corpus(folder, rows, **manifest):
    numbers = pa.list_(pa.int32())
    schema = pa.schema(
        {"id": pa.string(), "words": pa.list_(pa.string()), "spaces": pa.list_(pa.bool_())}
        | dict.fromkeys(["sentence_starts", "anaphors", "anchors"], numbers)
    )
    folder.mkdir(parents=True, exist_ok=True)
    names = [f"part-{index}.parquet" for index in range(3)]
    for index, name in enumerate(names):
        pq.write_table(pa.Table.from_pylist(rows[index::3], schema), folder / name)
    manifest = {"format": 1, "kind": "labels", "shards": names} | manifest
    (folder / "manifest.json").write_text(json.dumps(manifest))
    return folder


def arguments(config, output, *settings):
    options = [part for setting in settings for part in ("--set", setting)]
    return ["pretrain", str(config), "--set", f"output.folder={output}", *options]


def read_log(output, event=None):
    """The log without its timings."""
    lines = (output / "log.jsonl").read_text().splitlines()
    return [
        {key: value for key, value in record.items() if "seconds" not in key}
        for record in map(json.loads, lines)
        if event in (None, record["event"])
    ]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
