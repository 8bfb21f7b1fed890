"""Build the shared table: python -m semtree.training.data.build_vectors SPACY_MODEL OUTPUT."""

import argparse
import string
from pathlib import Path

import regex
import spacy
import torch
import wordfreq
from torch import Tensor
from tqdm import tqdm

from semtree.nn.encoders.vectors import WordVectors

WORDS = 115_000
STRETCH = 2  # dimensions to a byte
_WORD = regex.compile(r"\p{Latin}{1,24}")


def compress(words: list[str], vectors: Tensor) -> WordVectors:
    """Quantise each stretch of the vectors with k-means."""
    generator = torch.Generator().manual_seed(0)
    books, codes = [], []
    for points in tqdm(vectors.split(STRETCH, dim=1), desc="Quantising", disable=None):
        sample = points[torch.randperm(len(points), generator=generator)[:16_384]]
        centres = sample[:256].clone()
        for _ in range(10):
            nearest = _nearest(sample, centres)[:, None].expand_as(sample)
            centres.scatter_reduce_(0, nearest, sample, "mean", include_self=False)
        books.append(centres)
        codes.append(torch.cat([_nearest(part, centres) for part in points.split(4096)]))
    return WordVectors(words, torch.stack(codes, 1).to(torch.uint8), torch.stack(books))


def _nearest(points: Tensor, centres: Tensor) -> Tensor:
    distances = torch.addmm(centres.square().sum(1), points, centres.T, alpha=-2)
    return torch.from_numpy(distances.numpy().argmin(1))


def common_words(spacy_model: str) -> tuple[list[str], Tensor]:
    """Return the most frequent words in lower case, with that spelling's vector if it has one.

    spaCy's rows are in no useful order, so the frequencies come from wordfreq.
    """
    vocab = spacy.vocab.Vocab().from_disk(Path(spacy_model) / "vocab")
    rows = {vocab.strings[key]: row for key, row in vocab.vectors.key2row.items()}
    marks = ["n't", "'s", *string.punctuation, *"£€¥°", *map(str, [*range(101), 1000])]
    chosen = {"": 0}
    for word in (*marks, *filter(_WORD.fullmatch, wordfreq.iter_wordlist("en", "large"))):
        known = [rows[form] for form in (word, word.title(), word.upper()) if form in rows]
        if known and len(chosen) < WORDS:
            chosen.setdefault(word, known[0])
    return list(chosen), torch.tensor(vocab.vectors.data[list(chosen.values())])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("spacy_model", help="the folder of en_core_web_lg that holds vocab/")
    parser.add_argument("output", type=Path)
    args = parser.parse_args()
    compress(*common_words(args.spacy_model)).save(args.output)


if __name__ == "__main__":
    main()
