"""Words a second from raw text, beside bare encoders on the same text and cores.

The reference encoders have random weights, which take the same time as trained ones. They run
once; the spanbridge rows are the best of several interleaved rounds. It needs the train extra.
"""

import argparse
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import spanbridge
from spanbridge.encoding.windows import prepare
from spanbridge.formats import read_documents
from spanbridge.runtime.model import Model, open_model

PAPER = "SpanBERT-large's shape, fp32"
FASTCOREF = "distilroberta-base's shape, fp32"


def read_texts(paths: list[Path], words: int) -> list[str]:
    texts: list[str] = []
    for document in read_documents(paths):
        texts.append(document.text)
        if (words := words - len(document.text.split())) <= 0:
            break
    return texts


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def time_reference(
    texts: list[str], vocabulary: Model, layers: int, width: int, segment: int, threads: int
) -> float:
    import torch
    from transformers import BertConfig, BertModel

    torch.set_num_threads(threads)
    shape = BertConfig(
        vocab_size=60_000,
        num_hidden_layers=layers,
        hidden_size=width,
        intermediate_size=4 * width,
        num_attention_heads=width // 64,
    )
    encoder = BertModel(shape, add_pooling_layer=False).eval()
    prepared = (prepare(spanbridge.Passage(text), vocabulary.pieces, segment) for text in texts)
    segments = [torch.from_numpy(window.pieces) for each in prepared for window in each.windows]
    with torch.inference_mode():
        encoder(segments[0])
        return seconds(lambda: [len(encoder(pieces)) for pieces in segments])


def own_encoder(model: Model, texts: list[str], threads: int) -> Callable[[], object]:
    windows = [w for text in texts for w in model.prepare(spanbridge.Passage(text)).windows]

    def encode() -> None:
        with ThreadPoolExecutor(threads) as pool:
            list(pool.map(lambda w: len(model.graphs["encoder"](pieces=w.pieces)), windows))

    return encode


def resolve_all(resolver: spanbridge.Resolver, texts: list[str]) -> int:
    return sum(len(document.links) for document in resolver.pipe(texts))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", nargs="+", type=Path, help="documents in any format")
    parser.add_argument("--words", type=int, default=15_000)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    texts, threads = read_texts(options.inputs, options.words), options.threads
    words = sum(len(text.split()) for text in texts)

    models = {name: open_model(name) for name in ("small", "base")}
    jobs = {}
    for name, model in models.items():
        jobs[name, "encoder"] = own_encoder(model, texts, threads)
        for kind in ("neural", "hybrid"):
            resolver = spanbridge.Resolver(model, resolver=kind, threads=threads)
            resolver("We walked up to the house. The door was open.")
            jobs[name, kind] = partial(resolve_all, resolver, texts)
    rounds = [{key: seconds(job) for key, job in jobs.items()} for _ in range(options.rounds)]
    best = {key: min(times[key] for times in rounds) for key in jobs}
    paper = time_reference(texts, models["small"], 24, 1024, 384, threads)
    fastcoref = time_reference(texts, models["base"], 6, 768, 512, threads)

    print(f"{words:,} words in {len(texts)} documents, {threads} threads")
    print(f"{PAPER}: {words / paper:,.0f} words/s\n{FASTCOREF}: {words / fastcoref:,.0f} words/s")
    for name, model in models.items():
        whole = best[name, model.manifest.resolver]
        print(
            f"{name}: {words / whole:,.0f} words/s; {paper / whole:.1f}x SpanBERT-large; "
            f"{fastcoref / whole:.1f}x distilroberta; "
            f"{best[name, 'encoder'] / whole:.0%} of its own encoder; "
            f"rules add {best[name, 'hybrid'] / best[name, 'neural'] - 1:.0%}"
        )


if __name__ == "__main__":
    main()
