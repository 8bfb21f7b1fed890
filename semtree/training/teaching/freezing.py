"""Teach a transformer through its heads alone, so that it encodes each sentence only once."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch
from torch.nn.utils.rnn import pad_sequence

from semtree.nn.encoders.encoding import Encoder, Encoding, Sentences
from semtree.nn.network import Network


class _CachedEncoder(Encoder):
    """Stands in for an encoder, and has no weights."""

    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        self._encode = encoder.eval().__call__  # as an attribute, a module would lend its weights
        self._known: dict[tuple[str, ...], Encoding] = {}

    def forward(self, sentences: Sentences) -> Encoding:
        keys = list(map(tuple, sentences))
        if new := [forms for forms in dict.fromkeys(keys) if forms not in self._known]:
            with torch.no_grad():
                for forms, low, top in zip(new, *self._encode(new), strict=True):
                    self._known[forms] = Encoding(low[: len(forms)], top[: len(forms)])
        lows, tops = zip(*(self._known[forms] for forms in keys), strict=True)
        return Encoding(*(pad_sequence(list(own), batch_first=True) for own in (lows, tops)))


@contextmanager
def pretrained_encoder_frozen(network: Network) -> Iterator[None]:
    """Within this, a network's weights are those outside its transformer. A BiLSTM stays free."""
    encoder = network.encoder
    if encoder.base:
        network.encoder = _CachedEncoder(encoder)
    try:
        yield
    finally:
        network.encoder = encoder
