"""Rebuilds the tables that come from WordNet."""

from __future__ import annotations

from contextlib import ExitStack
from pathlib import Path

from spanbridge.errors import ModelError
from spanbridge.files import atomic_file
from spanbridge.lexicon.lemmas import PLURALS_FILE, strip_plural
from spanbridge.lexicon.meronymy import MERONYMY_FILE, Vectors
from spanbridge.lexicon.meronymy_training import HeldOut, train_meronymy
from spanbridge.lexicon.places import PLACES_FILE
from spanbridge.lexicon.plurals import plural_exceptions
from spanbridge.lexicon.tables import write_rows
from spanbridge.lexicon.wordnet import PART_OF, WordNet, read_wordnet

NOTICE_FILE = "WORDNET-LICENSE.txt"
_EMBEDDINGS = "word_embeddings.weight"


def build_lexicon(wordnet_folder: Path, encoder: str, output: Path) -> HeldOut:
    """Write the tables into `output`, leaving its other files alone."""
    wordnet = read_wordnet(wordnet_folder)
    plurals = plural_exceptions(wordnet)
    vocabulary, embeddings = _read_embeddings(encoder)
    lemmas = dict(plurals)
    words = [
        word
        for word in sorted(vocabulary)
        if len(word) > 2
        and word.isalpha()
        and lemmas.get(word, strip_plural(word)) == word
        and wordnet.common_senses(word)
    ]
    rows = [vocabulary[word] for word in words]
    meronymy, held_out = train_meronymy(wordnet, words, embeddings[rows])
    with ExitStack() as stack:
        paths = {
            name: stack.enter_context(atomic_file(output / name))
            for name in (PLURALS_FILE, PLACES_FILE, MERONYMY_FILE, NOTICE_FILE)
        }
        write_rows(paths[PLURALS_FILE], plurals)
        write_rows(paths[PLACES_FILE], place_rows(wordnet))
        meronymy.save(paths[MERONYMY_FILE])
        paths[NOTICE_FILE].write_text(wordnet.notice, encoding="utf-8")
    return held_out


def place_rows(wordnet: WordNet) -> list[list[str]]:
    """Each name, then the names of all that it is part of."""
    wholes: dict[str, set[str]] = {}
    for offset, synset in wordnet.synsets.items():
        for name in _names(synset.words):
            for whole in wordnet.closure(offset, PART_OF):
                wholes.setdefault(name, set()).update(_names(wordnet.synsets[whole].words))
    return [
        [name, *sorted(names - {name})] for name, names in sorted(wholes.items()) if names - {name}
    ]


def _names(words: tuple[str, ...]) -> list[str]:
    # Postal codes (IN, OR, ME) would match ordinary words once lower-cased.
    return [
        word.lower()
        for word in words
        if word[0].isupper() and (len(word) > 2 or word in ("UK", "US"))
    ]


def _read_embeddings(encoder: str) -> tuple[dict[str, int], Vectors]:
    """The vocabulary and input embeddings of an encoder, from a folder or the Hugging Face hub."""
    from huggingface_hub import hf_hub_download
    from safetensors import safe_open
    from tokenizers import Tokenizer

    def fetch(name: str) -> str:
        folder = Path(encoder)
        return str(folder / name) if folder.is_dir() else hf_hub_download(encoder, name)

    try:
        vocabulary = Tokenizer.from_file(fetch("tokenizer.json")).get_vocab()
        with safe_open(fetch("model.safetensors"), "np") as tensors:
            [key] = [key for key in list(tensors.keys()) if key.endswith(_EMBEDDINGS)]
            return vocabulary, tensors.get_tensor(key).astype("float32")
    except Exception as error:  # these three libraries share no narrower class
        reason = str(error).partition("\n")[0]
        raise ModelError(
            f"{encoder}: cannot read its word embeddings ({reason}); give a folder or hub name "
            "with tokenizer.json and model.safetensors, and check the network"
        ) from None
