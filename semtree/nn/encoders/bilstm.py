"""A bidirectional LSTM over the shared word vectors."""

import torch
from torch import Tensor, nn

from semtree.core.settings import BiLSTMSettings
from semtree.nn.dropout import Dropout
from semtree.nn.encoders.encoding import Encoder, Encoding, Sentences, pad_rows, pool_pieces
from semtree.nn.encoders.spelling import Spelling
from semtree.nn.encoders.vectors import UNKNOWN, shared_vectors


class BiLSTMLayer(nn.Module):
    """Two LSTMs on padded input, which on a CPU is much quicker than packed sequences."""

    def __init__(self, size: int, hidden: int) -> None:
        super().__init__()
        self.onward = nn.LSTM(size, hidden, batch_first=True)
        self.backward = nn.LSTM(size, hidden, batch_first=True)

    def forward(self, states: Tensor, mirror: Tensor) -> Tensor:
        rows = torch.arange(states.shape[0], device=states.device)[:, None]
        backward = self.backward(states[rows, mirror])[0][rows, mirror]
        return torch.cat([self.onward(states)[0], backward], -1)


def mirrored(lengths: Tensor, width: int) -> Tensor:
    """Return the positions [batch, width] that reverse each sentence and leave its padding last."""
    return (lengths[:, None] - 1 - torch.arange(width, device=lengths.device)) % width


class BiLSTMEncoder(Encoder):
    def __init__(self, settings: BiLSTMSettings, dropout: float) -> None:
        super().__init__()
        self.settings = settings
        self.vectors = shared_vectors()
        sizes = [self.vectors.size + settings.spelling] + [2 * settings.hidden] * settings.layers
        self.spelling = Spelling(settings.spelling) if settings.spelling else None
        self.role_layer = min(settings.role_layer, settings.layers)
        self.low_size, self.top_size = sizes[self.role_layer], sizes[-1]
        self.layers = nn.ModuleList(BiLSTMLayer(size, settings.hidden) for size in sizes[:-1])
        self.dropouts = nn.ModuleList(
            Dropout(dropout if depth else settings.vector_dropout)
            for depth in range(settings.layers)
        )

    def forward(self, sentences: Sentences) -> Encoding:
        device = next(self.parameters()).device
        pieces = [[self.vectors.pieces(form) for form in forms] for forms in sentences]
        owners = [[i for i, rows in enumerate(words) for _ in rows] for words in pieces]
        rows = pad_rows([[row for rows in words for row in rows] for words in pieces], UNKNOWN)
        states = [self.vectors.lookup(rows).to(device)]
        top = states[0]
        if self.training and self.settings.word_dropout:
            top = top * (torch.rand_like(top[..., :1]) >= self.settings.word_dropout)
        if self.spelling:
            sentence = torch.arange(len(rows), device=device)[:, None]
            spelled = self.spelling(sentences)[sentence, pad_rows(owners, 0).to(device)]
            states[0], top = torch.cat([states[0], spelled], -1), torch.cat([top, spelled], -1)
        lengths = torch.tensor([len(row) for row in owners], device=device)
        mirror = mirrored(lengths, rows.shape[1])
        for layer, dropout in zip(self.layers, self.dropouts, strict=True):
            top = layer(dropout(top), mirror)
            states.append(top)
        return pool_pieces(states[self.role_layer], top, owners)
