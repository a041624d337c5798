"""A published model as a `Reader`. Only safetensors are read, and no code that comes with a model is run."""

import math
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import torch
import transformers
from safetensors import SafetensorError, safe_open
from torch import Tensor, nn
from transformers.masking_utils import AttentionMaskInterface, eager_mask

from engine.contextual.entries import PretrainEntry
from engine.contextual.models import ModelOutput
from engine.contextual.published.shelf import KINDS, MOST_BYTES, Published
from engine.contextual.reader import Reader
from engine.contextual.records import Piece
from engine.files import MEGABYTE
from engine.messages import InputError, one_line
from engine.nn.attention import Attention
from engine.text.search import NextTokens, Tokens

LONGEST = 46  # tokens: BERT base reads this many in about a fifth of a second
UNREADABLE = (OSError, ValueError, KeyError, TypeError, RuntimeError, SafetensorError)
OPTIONS: dict[str, Any] = {"local_files_only": True, "trust_remote_code": False}


def traced_attention(
    module: nn.Module,
    q: Tensor,
    k: Tensor,
    v: Tensor,
    mask: Tensor | None,
    scaling: float | None = None,
    **_: Any,
) -> tuple[Tensor, Attention]:
    """softmax(qᵀk/√d + mask)·v. The library's own would hand back the weights, but not q and k."""
    scores = q @ k.mT * (scaling or q.shape[-1] ** -0.5)
    weights = (scores if mask is None else scores + mask).softmax(-1)
    return (weights @ v).transpose(1, 2).contiguous(), Attention(q, k, scores, weights)


@lru_cache(maxsize=6)
def open_tokeniser(model: Published) -> Any:
    transformers.logging.set_verbosity_error()
    try:
        tokeniser = transformers.AutoTokenizer.from_pretrained(model.require(weights=False), **OPTIONS)
    except InputError:
        raise
    except UNREADABLE as error:
        raise _unreadable(model, error) from None
    if len(tokeniser) <= len(tokeniser.all_special_ids):  # as the library makes one with no file to read
        raise InputError("The folder of {model} has no tokeniser.", model=model.title)
    return tokeniser


def cut(tokeniser: Any, text: str) -> list[Piece]:
    """Pieces that share one character's bytes each show the whole character, as it was typed."""
    found = tokeniser(text, add_special_tokens=False, return_offsets_mapping=True, split_special_tokens=True)
    pieces, spans = [], found["offset_mapping"]
    for id, token, (start, end) in zip(found["input_ids"], found.tokens(), spans, strict=True):
        is_known, spelled = id != tokeniser.unk_token_id, _spell(tokeniser, id)
        pieces.append(
            Piece(id, spelled if is_known and token.isascii() else text[start:end] or spelled, is_known)
        )
    return pieces


def weight_bytes(model: Published) -> int:
    """In memory, where every weight takes four. Too many are refused."""
    files, size = list(model.require(weights=True).glob("model*.safetensors")), 0
    if not files:
        raise InputError(
            "The folder of {model} has no model.safetensors. No other format is read.", model=model.title
        )
    try:
        for path in files:
            with safe_open(path, "pt") as file:
                size += sum(4 * math.prod(file.get_slice(name).get_shape()) for name in file.keys())  # noqa: SIM118
    except UNREADABLE as error:
        raise _unreadable(model, error) from None
    if size > MOST_BYTES:
        raise InputError(
            "{model} would take {size:,} MB of memory. The limit is {limit:,} MB.",
            model=model.title,
            size=size // MEGABYTE,
            limit=MOST_BYTES // MEGABYTE,
        )
    return size


class PublishedReader(Reader):
    def __init__(self, model: Published) -> None:
        self.title, self.entry = model.title, model.entry
        self.network, missing = _load(model)
        self.tokeniser = tokeniser = open_tokeniser(model)
        self.body, self.is_distilled = self.network.base_model, self.network.config.model_type == "distilbert"
        self.longest = min(LONGEST, self.network.config.max_position_embeddings - 16)
        # The library fills in what a file lacks with random weights, whose answers would mean nothing.
        self.can_judge = hasattr(self.network, "cls") and not any(
            "seq_rel" in n or "pooler" in n for n in missing
        )
        self.can_guess = not any(name.startswith(("cls.predictions", "vocab_")) for name in missing)
        marks = [Piece(id, _spell(tokeniser, id), is_mark=True) for id in _marks(tokeniser, self.entry)]
        self.blank, self.opening, self.closing = marks[0], marks[1:2], marks[2:]

    @cached_property
    def words(self) -> np.ndarray:  # type: ignore[override]
        marked = (id for token, id in self.tokeniser.get_vocab().items() if token.startswith("[unused"))
        return np.setdiff1d(np.arange(len(self.tokeniser)), [*self.tokeniser.all_special_ids, *marked])

    def pieces(self, text: str) -> list[Piece]:
        return cut(self.tokeniser, text)

    def spell(self, ids: Sequence[int]) -> list[str]:
        return [_spell(self.tokeniser, id) for id in ids]

    def join(self, ids: Sequence[int]) -> str:
        return self.tokeniser.decode(
            list(ids), skip_special_tokens=True, clean_up_tokenization_spaces=False
        ).replace("\ufffd", "")

    def forward(self, ids: Tensor, segments: Tensor, is_real: Tensor) -> ModelOutput:
        more = {"use_cache": False} if self.entry.is_causal else {"token_type_ids": segments}
        found = self.body(
            ids,
            attention_mask=is_real,
            output_hidden_states=True,
            output_attentions=True,
            **({} if self.is_distilled else more),
        )
        return ModelOutput(list(found.hidden_states), list(found.attentions))

    def log_p(self, outputs: Tensor) -> Tensor:
        if not self.can_guess:
            raise InputError("{model} was saved without its layer for guessing words.", model=self.title)
        network = self.network
        if self.is_distilled:
            outputs = network.vocab_layer_norm(network.activation(network.vocab_transform(outputs)))
        elif self.entry.is_masked:
            outputs = network.cls.predictions.transform(outputs)
        return network.get_output_embeddings()(outputs).log_softmax(-1)

    def is_next(self, top: Tensor) -> float | None:
        """Google's label 0 means "is next"."""
        if not self.can_judge:
            return None
        return float(self.network.cls.seq_relationship(self.body.pooler(top)).softmax(-1)[0, 0])

    def embeddings(self, ids: Tensor, segments: Tensor) -> dict[str, Tensor]:
        places = torch.arange(ids.shape[1]).expand_as(ids)
        terms = {"token": self.body.get_input_embeddings()(ids)}
        if self.entry.is_causal:
            return terms | {"position": self.body.wpe(places)}
        if not self.is_distilled:
            terms["segment"] = self.body.embeddings.token_type_embeddings(segments)
        return terms | {"position": self.body.embeddings.position_embeddings(places)}

    def next_tokens(self) -> NextTokens:
        """It keeps the keys and values of the last prefixes, so a step reads one new token each."""
        cache, last = None, dict[Tokens, int]()

        @torch.inference_mode()
        def next_tokens(prefixes: list[Tokens]) -> np.ndarray:
            nonlocal cache, last
            ids = torch.tensor(prefixes)
            if cache and all(prefix[:-1] in last for prefix in prefixes):
                cache.reorder_cache(torch.tensor([last[prefix[:-1]] for prefix in prefixes]))
                ids = ids[:, -1:]
            else:
                cache = None
            found = self.body(ids, cache=cache, use_cache=True)
            cache, last = found.past_key_values, {prefix: row for row, prefix in enumerate(prefixes)}
            return self.log_p(found.last_hidden_state[:, -1]).double().numpy()

        return next_tokens


def _load(model: Published) -> tuple[Any, set[str]]:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    transformers.AttentionInterface.register("traced", traced_attention)
    AttentionMaskInterface.register("traced", eager_mask)
    folder = model.require(weights=True)
    try:
        family = transformers.PretrainedConfig.get_config_dict(folder, local_files_only=True)[0].get(
            "model_type"
        )
        if family in KINDS:
            network, report = transformers.AutoModelForPreTraining.from_pretrained(
                folder,
                use_safetensors=True,
                dtype=torch.float32,
                attn_implementation="traced",
                output_loading_info=True,
                **OPTIONS,
            )
    except UNREADABLE as error:
        raise _unreadable(model, error) from None
    if family not in KINDS:
        raise InputError(
            "{model} is of the type {family}. SeqLab reads {known}.",
            model=model.title,
            family=str(family),
            known=", ".join(KINDS),
        )
    missing = set(report["missing_keys"])
    if any("embeddings" in name or ".layer." in name or ".h." in name for name in missing):
        raise InputError("The weights of {model} do not fit its config.json.", model=model.title)
    return network.eval().requires_grad_(False), missing


def _marks(tokeniser: Any, entry: PretrainEntry) -> list[int]:
    """The blank's id, then those that open and close a text. GPT-2 reads its text bare."""
    if entry.is_causal:
        return [tokeniser.eos_token_id]
    return [tokeniser.mask_token_id, tokeniser.cls_token_id, tokeniser.sep_token_id]


def _spell(tokeniser: Any, id: int) -> str:
    """GPT-2's tokens are bytes. One that is only part of a character is shown as an ellipsis."""
    token = tokeniser.convert_ids_to_tokens(id) or ""
    if tokeniser.mask_token_id is not None:
        return token
    return tokeniser.convert_tokens_to_string([token]).replace("\ufffd", "…")


def _unreadable(model: Published, error: Exception) -> InputError:
    return InputError(
        "Cannot open {model}: {cause}.", model=model.title, cause=one_line(str(error), 160).rstrip(".")
    )
