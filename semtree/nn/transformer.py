"""A Hugging Face encoder with LoRA adapters. Only the adapters are trained and stored."""

import os
import re
import threading
from functools import lru_cache
from typing import Any

import peft
import transformers
from torch import nn

from semtree.errors import SemtreeError
from semtree.nn import int8
from semtree.nn.encoding import Encoder, Encoding, Sentences, pad_rows, pool_pieces
from semtree.nn.packed import PackedBert
from semtree.settings import TransformerSettings
from semtree.text.emoji import spell_out

_MOST_PIECES = 12  # to a word


def _pretrained(base: str) -> tuple[Any, Any]:
    """Load from the cache if possible, so that a model once used needs no network."""
    logging = transformers.utils.logging
    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()  # the report of unused pre-training heads is only noise
    try:
        try:
            return _load(base, local_files_only=True)
        except (OSError, ValueError):
            return _load(base, local_files_only=False)
    except (OSError, ValueError, RuntimeError) as error:
        raise SemtreeError(
            f"cannot load the encoder {base}: connect to the network to download it once, or name "
            "a folder that holds it and its tokenizer with --base or SEMTREE_BASE; "
            "the bilstm models need neither"
        ) from error
    finally:
        logging.set_verbosity(verbosity)


def _load(base: str, *, local_files_only: bool) -> tuple[Any, Any]:
    options = {"local_files_only": local_files_only, "trust_remote_code": False}
    model = transformers.AutoModel.from_pretrained(base, use_safetensors=True, **options)
    tokenizer = transformers.AutoTokenizer.from_pretrained(base, **options)
    if 2 * len(tokenizer) < model.config.vocab_size:  # transformers makes up an empty one
        raise OSError("the tokenizer's files are missing")
    return tokenizer, model.float()


def _adapted_modules(model: nn.Module, frozen_layers: int) -> list[str]:
    """Name the linear maps of the numbered layers above the frozen ones."""
    return [
        name
        for name, module in model.named_modules()
        if isinstance(module, nn.Linear)
        and (depth := re.search(r"\.(\d+)\.", name))
        and int(depth[1]) >= frozen_layers
    ]


class TransformerEncoder(Encoder):
    def __init__(self, settings: TransformerSettings, base: str | None = None) -> None:
        super().__init__()
        self.role_layer = settings.role_layer
        base = base or os.environ.get("SEMTREE_BASE") or settings.base
        self.tokenizer, model = _pretrained(base)
        depth = model.config.num_hidden_layers
        if settings.frozen_layers >= depth or settings.role_layer > depth:
            raise SemtreeError(f"{base} has only {depth} layers")
        adapters = peft.LoraConfig(
            r=settings.rank,
            lora_alpha=2 * settings.rank,
            target_modules=_adapted_modules(model, settings.frozen_layers),
        )
        self.model = peft.inject_adapter_in_model(adapters, model)
        self.low_size = self.top_size = model.config.hidden_size
        self._room = min(self.tokenizer.model_max_length, model.config.max_position_embeddings) - 4
        self._packed: PackedBert | None = None
        self._lock = threading.Lock()  # fast tokenizers are not thread-safe
        self._pieces = lru_cache(maxsize=100_000)(self._split)
        marked = self.tokenizer("a", return_special_tokens_mask=True)
        first, last = marked["special_tokens_mask"].index(0), len(self._split("a"))
        self._opening, self._closing = marked.input_ids[:first], marked.input_ids[first + last :]

    def use_int8(self, *, training: bool) -> None:
        config = self.model.config
        known = config.model_type == "bert" and config.hidden_act == "gelu"
        usable = known and self.model.device.type == "cpu" and int8.suits(training=training)
        self._packed = PackedBert(self.model, merged=not training) if usable else None

    def _split(self, form: str) -> list[int]:
        with self._lock:
            ids = self.tokenizer.encode(
                f" {spell_out(form)}", add_special_tokens=False, split_special_tokens=True
            )
        return ids or [self.tokenizer.unk_token_id]

    def forward(self, sentences: Sentences) -> Encoding:
        rows, owners = [], []
        for forms in sentences:
            words = [self._pieces(form)[:_MOST_PIECES] for form in forms]
            if sum(map(len, words)) > self._room:
                words = [pieces[: max(1, self._room // len(words))] for pieces in words]
            rows.append([*self._opening, *(p for pieces in words for p in pieces), *self._closing])
            inner = [i for i, pieces in enumerate(words) for _ in pieces]
            owners.append([-1] * len(self._opening) + inner + [-1] * len(self._closing))
        if self._packed:
            return pool_pieces(*self._packed(rows, self.role_layer), owners)
        ids = pad_rows(rows, -1).to(self.model.device)
        output = self.model(
            input_ids=ids.masked_fill(ids < 0, self.tokenizer.pad_token_id or 0),
            attention_mask=(ids >= 0).long(),
            output_hidden_states=True,
        )
        return pool_pieces(output.hidden_states[self.role_layer], output.last_hidden_state, owners)
