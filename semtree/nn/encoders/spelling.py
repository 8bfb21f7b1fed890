"""Learned vectors of a word's spelling, so that no word is a blank to a small model."""

import zlib
from functools import lru_cache
from itertools import accumulate, chain

import torch
from torch import Tensor, nn

from semtree.nn.encoders.encoding import Sentences, pad_rows

_BUCKETS = 8_192
_LONGEST = 24  # characters of a word that are read


@lru_cache(maxsize=100_000)
def _buckets(form: str) -> tuple[int, ...]:
    """Hash each run of three or four characters, with the word's two ends marked."""
    marked = f"<{form[:_LONGEST]}>"
    runs = (marked[at : at + size] for size in (3, 4) for at in range(len(marked) - size + 1))
    return tuple(zlib.crc32(run.encode(errors="replace")) % _BUCKETS for run in runs)


class Spelling(nn.Module):
    def __init__(self, size: int) -> None:
        super().__init__()
        self.runs = nn.EmbeddingBag(_BUCKETS, size)
        nn.init.normal_(self.runs.weight, std=0.1)

    def forward(self, sentences: Sentences) -> Tensor:
        """Return the mean over each word's runs of characters [batch, word, size]."""
        device = self.runs.weight.device
        distinct = {form: at for at, form in enumerate(dict.fromkeys(chain(*sentences)))}
        buckets = list(map(_buckets, distinct))
        starts = torch.tensor([0, *accumulate(map(len, buckets[:-1]))], device=device)
        vectors = self.runs(torch.tensor(list(chain(*buckets)), device=device), starts)
        return vectors[pad_rows([[distinct[form] for form in s] for s in sentences], 0).to(device)]
