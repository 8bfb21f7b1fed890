"""A span parser's network: a tag for each word, and labels for each span."""

import zlib
from functools import lru_cache
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu, pad

from semtree.chart import SpanDistribution
from semtree.core.settings import ParserSettings
from semtree.nn.dropout import Dropout
from semtree.nn.encoders.bilstm import BiLSTMLayer, mirrored
from semtree.nn.encoders.encoding import Sentences, pad_rows
from semtree.nn.encoders.vectors import UNKNOWN, shared_vectors
from semtree.nn.weights import StoredModule

_SPELLINGS = 12_000  # rows of the table that words and their affixes are hashed into
_SPELLING_SIZE = 48


class ParseScores(NamedTuple):
    lengths: Tensor  # [batch]
    tag: Tensor  # [batch, word, tag]
    label: Tensor  # [batch, first, last, label]: against 0 for being no constituent

    @property
    def span(self) -> Tensor:
        """[batch, first, last], summed over having each label and having none."""
        return pad(self.label, (1, 0)).logsumexp(-1)

    @property
    def bracketings(self) -> SpanDistribution:
        return SpanDistribution(self.span, self.lengths)


@lru_cache(maxsize=100_000)
def _spellings(form: str) -> list[int]:
    """The word itself comes first."""
    shape = "0" * any(map(str.isdigit, form)) + "-" * ("-" in form)
    parts = (form, form[-1:] + shape, form[-2:], form[-3:], form[:2])
    return [
        zlib.crc32(f"{at}{part}".encode(errors="replace")) % _SPELLINGS
        for at, part in enumerate(parts)
    ]


class ParserNetwork(StoredModule):
    def __init__(self, settings: ParserSettings, tags: int, labels: int) -> None:
        super().__init__()
        self.vectors = shared_vectors()
        self.spelling = nn.Embedding(_SPELLINGS, _SPELLING_SIZE)
        nn.init.normal_(self.spelling.weight, std=0.05)
        size, width = 2 * settings.hidden, settings.head_width
        sizes = [self.vectors.size + 2 * _SPELLING_SIZE] + [size] * (settings.layers - 1)
        self.layers = nn.ModuleList(BiLSTMLayer(inputs, settings.hidden) for inputs in sizes)
        self.dropout = Dropout(settings.dropout)
        self.tag = nn.Linear(2 * size, tags)
        self.ends = nn.Linear(size, 4 * width)
        self.label = nn.Linear(width, labels)

    def _embed(self, sentences: Sentences) -> Tensor:
        device = self.spelling.weight.device
        # A hyphenated word mostly behaves as its last part does.
        rows = pad_rows([[self.vectors.pieces(f)[-1] for f in s] for s in sentences], UNKNOWN)
        hashes = pad_rows([[row for f in s for row in _spellings(f)] for s in sentences], 0)
        spelt = self.spelling(hashes.view(*rows.shape, -1).to(device))
        views = self.vectors.lookup(rows).to(device), spelt[:, :, 0], spelt[:, :, 1:].sum(2)
        if self.training:  # each view must do without the others at times
            shares = (0.08, 0.3, 0.08)
            pairs = zip(views, shares, strict=True)
            return torch.cat([v * (torch.rand_like(v[..., :1]) >= p) for v, p in pairs], -1)
        return torch.cat(views, -1)

    def forward(self, sentences: Sentences) -> ParseScores:
        states = [self._embed(sentences)]
        lengths = torch.tensor(list(map(len, sentences)), device=states[0].device)
        mirror = mirrored(lengths, states[0].shape[1])
        real = torch.arange(mirror.shape[1], device=mirror.device) < lengths[:, None]
        states[0] = self.dropout(states[0])
        for layer in self.layers:
            states.append(self.dropout(layer(states[-1], mirror)) * real[..., None])
        # The gap between two words is seen from the left by one LSTM, from the right by the other.
        onward, backward = pad(states[-1], (0, 0, 1, 1)).chunk(2, -1)
        gaps = self.ends(torch.cat([onward[:, :-1], backward[:, 1:]], -1))
        opens, closes, first, last = gaps.chunk(4, -1)
        fit = gelu(first[:, :-1]) @ gelu(last[:, 1:]).transpose(1, 2) / first.shape[-1] ** 0.5
        label = self.label((opens[:, :-1, None] + closes[:, None, 1:]).relu()) + fit[..., None]
        return ParseScores(lengths, self.tag(torch.cat([states[1], states[-1]], -1)), label)
