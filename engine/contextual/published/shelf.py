"""Which published models there are: a short list on the Hugging Face Hub, and any in a named folder."""

import json
import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from engine.contextual.entries import MODELS, PretrainEntry
from engine.messages import N_, InputError

KINDS = {"bert": "bert", "distilbert": "bert", "gpt2": "gpt"}  # by the `model_type` of a config.json
WEIGHTS = "model.safetensors"
MOST_BYTES = 800_000_000  # of the weights that are in memory together
WORDPIECE = ("config.json", "vocab.txt", "tokenizer_config.json")


@dataclass(frozen=True)
class Published:
    title: str
    kind: str  # "bert" or "gpt"
    place: str  # a repository, or a folder
    revision: str = ""  # a repository's commit, so that its files cannot change
    light_files: tuple[str, ...] = ()  # all but the weights
    megabytes: tuple[float, float] = (0, 0)  # of those, and of the weights
    credit: str = ""
    knows_chinese: bool = False

    @property
    def entry(self) -> PretrainEntry:
        return MODELS[self.kind]

    def files(self, *, weights: bool) -> tuple[str, ...]:
        return (*self.light_files, *([WEIGHTS] if weights else []))

    def size(self, *, weights: bool) -> float:
        return self.megabytes[0] + weights * self.megabytes[1]

    def folder(self, *, weights: bool) -> Path | None:
        """Where its files are, if they are on this computer. This never uses the network."""
        if not self.revision:
            return Path(self.place)
        from huggingface_hub import try_to_load_from_cache

        found = [
            try_to_load_from_cache(self.place, f, revision=self.revision) for f in self.files(weights=weights)
        ]
        return Path(str(found[0])).parent if all(isinstance(path, str) for path in found) else None

    def require(self, *, weights: bool) -> Path:
        if not (folder := self.folder(weights=weights)):
            raise InputError("{model} is not on this computer yet.", model=self.title)
        return folder


GOOGLE, HUGGING_FACE = N_("By Google. Apache 2.0."), N_("By Hugging Face. Apache 2.0.")
LISTED = {
    "bert-base": Published(
        N_("BERT base"), "bert", "google-bert/bert-base-uncased",
        "86b5e0934494bd15c9632b12f734a8a67f723594", WORDPIECE, (0.23, 440), GOOGLE,
    ),
    "distilbert": Published(
        N_("DistilBERT"), "bert", "distilbert/distilbert-base-uncased",
        "12040accade4e8a0f71eabdb258fecc2e7e948be", WORDPIECE, (0.23, 268), HUGGING_FACE,
    ),
    "tiny-bert": Published(
        N_("Tiny BERT"), "bert", "google/bert_uncased_L-2_H-128_A-2",
        "30b0a37ccaaa32f332884b96992754e246e48c5f", WORDPIECE[:2], (0.23, 17.7), GOOGLE,
    ),
    "multilingual-bert": Published(
        N_("Multilingual BERT"), "bert", "google-bert/bert-base-multilingual-cased",
        "3f076fdb1ab68d5b2880cb87a0886f315b8146f8", WORDPIECE, (1.0, 714), GOOGLE, knows_chinese=True,
    ),
    "distilgpt2": Published(
        N_("DistilGPT-2"), "gpt", "distilbert/distilgpt2", "2290a62682d06624634c1f46a6ad5be0f47f38aa",
        ("config.json", "tokenizer.json", "tokenizer_config.json"), (1.4, 353), HUGGING_FACE,
    ),
}  # fmt: skip


def shelf() -> dict[str, Published]:
    """By name. `SEQLAB_MODELS_DIR` is a model's folder, or a folder of such folders. Those come first."""
    own = {}
    if root := os.environ.get("SEQLAB_MODELS_DIR"):
        for config in [*Path(root).glob("config.json"), *sorted(Path(root).glob("*/config.json"))]:
            name, kind = config.absolute().parent.name, "bert"
            with suppress(OSError, ValueError, AttributeError, TypeError):  # opening it will name the fault
                kind = KINDS.get(json.loads(config.read_bytes()).get("model_type"), kind)
            own[f"folder/{name}"] = Published(name, kind, str(config.parent.absolute()))
    return own | LISTED
