"""A Hugging Face encoder. Only what is trained is stored: usually its LoRA adapters."""

import re
import threading
from functools import lru_cache
from typing import Any

import peft
from peft.tuners.lora import LoraLayer
from torch import nn

from semtree.core.settings import TransformerSettings
from semtree.nn.encoders.encoding import Encoder, Encoding, Sentences, pad_rows, pool_pieces
from semtree.nn.encoders.packed import PackedBert, can_pack
from semtree.nn.encoders.pretrained import load_base
from semtree.store import BaseIdentity
from semtree.text.emoji import spell_out
from semtree.util.errors import SemtreeError

_MOST_PIECES = 12  # to a word
_ATTACHED = re.compile(r"n't|'(?:s|re|ve|ll|d|m)|[.,;:!?)%]+")


def _depth(name: str) -> int:
    """Return the number of a weight's layer. The embeddings count as the lowest."""
    return int(number[1]) if (number := re.search(r"\.(\d+)\.", name)) else 0


def _adapted_modules(model: nn.Module, frozen_layers: int) -> list[str]:
    """Name the linear maps of the numbered layers above the frozen ones."""
    return [
        name
        for name, module in model.named_modules()
        if isinstance(module, nn.Linear)
        and (depth := re.search(r"\.(\d+)\.", name))
        and int(depth[1]) >= frozen_layers
    ]


def _make_trainable(model: Any, settings: TransformerSettings) -> None:
    """Add adapters above the frozen layers, or with a rank of 0 free those layers' own weights."""
    if settings.rank:
        modules = _adapted_modules(model, settings.frozen_layers)
        adapters = peft.LoraConfig(
            r=settings.rank, lora_alpha=2 * settings.rank, target_modules=modules
        )
        peft.inject_adapter_in_model(adapters, model)
        return
    for name, weight in model.named_parameters():
        weight.requires_grad_("pooler" not in name and _depth(name) >= settings.frozen_layers)


def merge_lora(model: nn.Module) -> None:
    """Add each adapter into the weight that it changes, which spares two products."""
    for module in model.modules():
        if isinstance(module, LoraLayer) and not module.merged:
            module.merge()


class TransformerEncoder(Encoder):
    def __init__(
        self,
        settings: TransformerSettings,
        base: str | None = None,
        expected: BaseIdentity | None = None,
    ) -> None:
        super().__init__()
        self.role_layer, self._natural_spacing = settings.role_layer, settings.natural_spacing
        self._made_from = settings, base
        source, self.tokenizer, model, self.base = load_base(settings.base, base, expected)
        depth = getattr(model.config, "num_hidden_layers", 0)
        if model.config.is_encoder_decoder or not _adapted_modules(model, depth - 1):
            raise SemtreeError(
                f"{source} ({model.config.model_type}) is not supported: semtree needs an encoder "
                "whose layers each have weights of their own, such as BERT or RoBERTa"
            )
        if settings.frozen_layers >= depth or settings.role_layer > depth:
            raise SemtreeError(f"{source} has only {depth} layers")
        _make_trainable(model, settings)
        self.model, self._has_adapters = model, settings.rank > 0
        self.low_size = self.top_size = model.config.hidden_size
        self._room = min(self.tokenizer.model_max_length, model.config.max_position_embeddings) - 4
        self._packed: PackedBert | None = None
        self._merged = False
        self._lock = threading.Lock()  # fast tokenizers are not thread-safe
        self._pieces = lru_cache(maxsize=100_000)(self._split)
        marked = self.tokenizer("a", return_special_tokens_mask=True)
        first, last = marked["special_tokens_mask"].index(0), len(self._split("a"))
        self._opening, self._closing = marked.input_ids[:first], marked.input_ids[first + last :]

    def __reduce__(self) -> tuple[object, ...]:
        """A pickle or a copy holds the adapters, and loads the pretrained encoder again."""
        adapters = {name: w.detach() for name, w in self.named_parameters() if w.requires_grad}
        state = adapters, self.model.device, self.training, self._packed is not None, self._merged
        return type(self), (*self._made_from, self.base), state

    def __setstate__(self, state: Any) -> None:
        adapters, device, training, packed, merged = state
        self.load_state_dict(adapters, strict=False)
        self.to(device).train(training)
        if packed:
            self.use_int8(training=training)
        if merged:
            self.merge_adapters()

    def use_int8(self, *, training: bool) -> None:
        learns_weights = training and not self._has_adapters  # integers get no gradient
        usable = can_pack(self.model) and not learns_weights
        self._packed = PackedBert.in_integers(self.model, merged=not training) if usable else None

    def merge_adapters(self) -> None:
        self._merged = True
        if self._packed is None:
            merge_lora(self.model)

    def _split(self, form: str) -> list[int]:
        space = "" if self._natural_spacing and _ATTACHED.fullmatch(form) else " "
        with self._lock:
            ids = self.tokenizer.encode(
                space + spell_out(form), add_special_tokens=False, split_special_tokens=True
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
        packed = self._packed
        if packed is None and self.training and can_pack(self.model):
            packed = PackedBert.training_in_floats(self.model)
        if packed:
            return pool_pieces(*packed(rows, self.role_layer), owners)
        ids = pad_rows(rows, -1).to(self.model.device)
        output = self.model(
            input_ids=ids.masked_fill(ids < 0, self.tokenizer.pad_token_id or 0),
            attention_mask=(ids >= 0).long(),
            output_hidden_states=True,
        )
        return pool_pieces(output.hidden_states[self.role_layer], output.last_hidden_state, owners)
