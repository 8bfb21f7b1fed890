"""The frozen table of word vectors that all small models share."""

import hashlib
import string
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
import regex
import safetensors.torch
import torch
from torch import Tensor

from semtree.text.emoji import spell_out
from semtree.text.vector_file import read_array, words_by_frequency
from semtree.util.errors import SemtreeError
from semtree.util.files import write_atomically

FORMAT = 1
UNKNOWN = 0
_PIECE = regex.compile(r"n't|'s\b|\p{L}+|\d+(?:[.,:]\d+)*|\S")
_SUFFIXES = ("s", "es", "ed", "d", "ing", "ly", "er", "est", "ness", "y", "ish")
_MOST_PIECES = 8


class WordVectors:
    """Product-quantised vectors: a word is one byte for each short stretch of its vector.

    Words are in order of frequency. Row 0 stands for unknown words, and is all zeros.
    """

    def __init__(self, words: list[str], codes: Tensor, codebook: Tensor) -> None:
        self.words = words
        self.codes = codes  # [word, stretch]
        self.codebook = codebook.float()  # [stretch, code, dimension]
        self.size = codebook.shape[0] * codebook.shape[2]
        self.rows = {word: row for row, word in enumerate(words)}
        self.pieces = lru_cache(maxsize=100_000)(self._pieces)

    @property
    def fingerprint(self) -> str:
        """Identifies the table, so that no model is run on vectors it was not trained on."""
        content = self.codes.numpy().tobytes() + self.codebook.numpy().tobytes()
        return hashlib.sha256(content).hexdigest()[:16]

    def __reduce__(self) -> tuple[object, ...]:
        """A pickle or a copy names the shared table, and does not hold it."""
        return _shared_if_same, (self.fingerprint,)

    def lookup(self, rows: Tensor) -> Tensor:
        """Return the vectors [..., size] of rows [...]."""
        distinct, places = np.unique(rows.numpy(), return_inverse=True)
        stretches, codes, width = self.codebook.shape
        entries = self.codes.numpy()[distinct] + np.arange(stretches) * codes
        vectors = self.codebook.numpy().reshape(-1, width).take(entries, 0).reshape(-1, self.size)
        vectors[distinct == UNKNOWN] = 0
        return torch.from_numpy(vectors.take(places.reshape(rows.shape), 0))

    def means(self, words: Sequence[Sequence[int]]) -> Tensor:
        """Return the mean vector [word, size] of each word's rows."""
        counts = torch.tensor(list(map(len, words)))
        vectors = self.lookup(torch.tensor([row for rows in words for row in rows]))
        totals = vectors.new_zeros(len(words), self.size)
        return totals.index_add_(0, torch.repeat_interleave(counts), vectors) / counts[:, None]

    def _pieces(self, form: str) -> tuple[int, ...]:
        """Return the rows that spell a word: "well-made" has three."""
        pieces = _PIECE.findall(spell_out(form))[:_MOST_PIECES]
        return tuple(map(self._row, pieces)) or (UNKNOWN,)

    def _row(self, piece: str) -> int:
        if piece in self.rows:
            return self.rows[piece]
        if piece[0].isdigit():
            return self.rows.get("1" + "0" * min(len(piece) - 1, 3), UNKNOWN)
        for guesses in _guesses(piece):
            if known := [self.rows[guess] for guess in guesses if guess in self.rows]:
                return min(known)
        return UNKNOWN

    def save(self, path: Path) -> None:
        spelling = torch.frombuffer(bytearray("\n".join(self.words).encode()), dtype=torch.uint8)
        tensors = {"words": spelling, "codes": self.codes, "codebook": self.codebook.half()}
        write_atomically(path, safetensors.torch.save(tensors, {"format": str(FORMAT)}))


def _guesses(word: str) -> Iterator[list[str]]:
    """Yield what an unknown word may stand for, the likeliest kind of guess first."""
    yield [regex.sub(r"(.)\1{2,}", kept, word) for kept in (r"\1", r"\1\1")]
    yield [word.removesuffix(s) for s in _SUFFIXES if len(word) - len(s) >= 4]
    if 5 <= len(word) <= 20 and word.isascii():
        cuts = [(word[:at], word[at:]) for at in range(1, len(word) + 1)]
        yield [
            *(head + tail[1:] for head, tail in cuts),
            *(head + tail[1::-1] + tail[2:] for head, tail in cuts),
            *(
                head + letter + tail[dropped:]
                for head, tail in cuts
                for letter in string.ascii_lowercase
                for dropped in (0, 1)
            ),
        ]


@cache
def shared_vectors() -> WordVectors:
    codes, codebook = (torch.from_numpy(read_array(name)) for name in ("codes", "codebook"))
    return WordVectors(words_by_frequency(), codes, codebook)


def _shared_if_same(fingerprint: str) -> WordVectors:
    if shared_vectors().fingerprint != fingerprint:
        raise SemtreeError("the model was pickled with other word vectors than this semtree has")
    return shared_vectors()
