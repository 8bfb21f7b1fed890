"""BERT's or RoBERTa's layers on tokens without padding, in integers or, to train, in floats.

In integers there is no dropout, and no step mixes sentences or depends on their number, so a
sentence gets the same bits in any batch. Rounding would turn the least difference into a visible
one.
"""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from itertools import groupby
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.autograd.function import once_differentiable
from torch.nn.functional import dropout, gelu, scaled_dot_product_attention
from torch.nn.utils.rnn import pad_sequence

from semtree.nn.runtime import int8
from semtree.nn.runtime.int16 import Int16Map

LinearMap = Callable[[Tensor], Tensor]

_TOKENS_AT_ONCE = 510  # in the widest maps, whose values then stay in the processor's cache


def _integer_map(weight: Tensor, bias: Tensor | None = None, *, fine: bool = False) -> LinearMap:
    """Without VNNI, 8 bits are hardly quicker than 16, and one of them is lost to overflow."""
    return int8.Int8Map(weight, bias, fine=fine) if int8.has_vnni() else Int16Map(weight, bias)


class _Projection:
    """Linear maps of one input, side by side. Their adapters are merged in, or else added."""

    def __init__(self, *modules: Any, merged: bool, fine: bool) -> None:
        self.modules = modules
        self.adapted = [] if merged else [m for m in modules if _has_adapter(m)]
        weights = [
            m.weight + m.get_delta_weight("default") if merged and _has_adapter(m) else m.weight
            for m in modules
        ]
        biases = [m.bias for m in modules]
        self.frozen = _integer_map(torch.cat(weights), torch.cat(biases), fine=fine)

    @cached_property
    def transposed(self) -> LinearMap:
        return _integer_map(torch.cat([m.weight for m in self.modules]).T)

    def __call__(self, values: Tensor) -> Tensor:
        result = _Frozen.apply(values, self) if values.requires_grad else self.frozen(values)
        if not self.adapted:
            return result
        down = torch.cat([m.lora_A.default.weight * m.scaling["default"] for m in self.adapted])
        up = torch.block_diag(*(m.lora_B.default.weight for m in self.adapted))
        return result.addmm_(values @ down.T, up.T)


def _has_adapter(module: Any) -> bool:
    return hasattr(module, "lora_A") and not module.merged


class _Frozen(torch.autograd.Function):
    """The gradient for a projection's input is computed in integers too. Its weights need none."""

    @staticmethod
    def forward(ctx: Any, values: Tensor, projection: _Projection) -> Tensor:
        ctx.projection = projection
        return projection.frozen(values).detach()

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None]:
        return ctx.projection.transposed(gradient), None


def _float_projection(*modules: Any) -> LinearMap:
    """The modules themselves, side by side, so that any of their weights can learn."""
    if len(modules) == 1:
        return modules[0]
    return lambda values: torch.cat([module(values) for module in modules], -1)


class _Dropout(NamedTuple):
    """The shares of the hidden states and of the attention weights that are dropped."""

    hidden: float = 0.0
    attention: float = 0.0


class _Layer:
    def __init__(self, layer: Any, projection: Callable[..., LinearMap], rates: _Dropout) -> None:
        attention, self.rates = layer.attention.self, rates
        self.heads = attention.num_attention_heads
        self.query_key_value = projection(attention.query, attention.key, attention.value)
        self.attention_output = projection(layer.attention.output.dense)
        self.intermediate = projection(layer.intermediate.dense)
        self.output = projection(layer.output.dense)
        self.norms = layer.attention.output.LayerNorm, layer.output.LayerNorm

    def __call__(self, states: Tensor, groups: Sequence[tuple[int, int]]) -> Tensor:
        """`groups` has the number and the length of each run of equally long sentences."""
        attended = []
        parts = self.query_key_value(states).split([count * length for count, length in groups])
        for part, shape in zip(parts, groups, strict=True):
            three = part.view(*shape, 3, self.heads, -1).unbind(2)
            query, key, value = (values.transpose(1, 2) for values in three)
            found = scaled_dot_product_attention(query, key, value, dropout_p=self.rates.attention)
            attended.append(found.transpose(1, 2).reshape(len(part), -1))
        change = dropout(self.attention_output(torch.cat(attended)), self.rates.hidden)
        states = self.norms[0](change.add_(states))
        return torch.cat([self._feed_forward(part) for part in states.split(_TOKENS_AT_ONCE)])

    def _feed_forward(self, states: Tensor) -> Tensor:
        change = dropout(self.output(gelu(self.intermediate(states))), self.rates.hidden)
        return self.norms[1](change.add_(states))


def can_pack(model: Any) -> bool:
    """Whether it is a known kind of encoder, on a processor where integers are quicker."""
    known = model.config.model_type in ("bert", "roberta") and model.config.hidden_act == "gelu"
    vectors = torch.backends.cpu.get_cpu_capability() in ("AVX2", "AVX512")
    return known and vectors and model.device.type == "cpu"


class PackedBert:
    def __init__(self, model: Any, projection: Callable[..., LinearMap], rates: _Dropout) -> None:
        self.embeddings, self.rates = model.embeddings, rates
        roberta = model.config.model_type == "roberta"
        self.first_position = model.config.pad_token_id + 1 if roberta else 0
        self.layers = [_Layer(layer, projection, rates) for layer in model.encoder.layer]

    @classmethod
    @torch.no_grad()
    def in_integers(cls, model: Any, *, merged: bool) -> "PackedBert":
        """Round a copy of the weights. Adapters that are not `merged` into it can still learn."""
        fine = merged or model.config.model_type == "roberta"
        return cls(model, partial(_Projection, merged=merged, fine=fine), _Dropout())

    @classmethod
    def training_in_floats(cls, model: Any) -> "PackedBert":
        """Use the model's own weights, with its dropout. Nothing is copied."""
        config = model.config
        rates = _Dropout(config.hidden_dropout_prob, config.attention_probs_dropout_prob)
        return cls(model, _float_projection, rates)

    def __call__(self, rows: Sequence[Sequence[int]], low: int) -> tuple[Tensor, Tensor]:
        """Return the padded states [sentence, token, size] after `low` layers, and after all."""
        order = sorted(range(len(rows)), key=lambda row: len(rows[row]))
        lengths = [len(rows[row]) for row in order]
        groups = [(len(list(run)), length) for length, run in groupby(lengths)]
        ids = torch.tensor([token for row in order for token in rows[row]])
        positions = torch.cat([torch.arange(length) for length in lengths]) + self.first_position
        tables = self.embeddings
        states = tables.word_embeddings(ids) + tables.token_type_embeddings.weight[0]
        states = tables.LayerNorm(states + tables.position_embeddings(positions))
        states = kept = dropout(states, self.rates.hidden)
        for depth, layer in enumerate(self.layers, 1):
            states = layer(states, groups)
            kept = states if depth == low else kept

        def padded(values: Tensor) -> Tensor:
            found = dict(zip(order, values.split(lengths), strict=True))
            return pad_sequence([found[row] for row in range(len(rows))], batch_first=True)

        return padded(kept), padded(states)
