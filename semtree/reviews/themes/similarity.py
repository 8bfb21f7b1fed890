"""How nearly terms mean the same."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from semtree.reviews.themes.topics import Words

if TYPE_CHECKING:
    from semtree.nn.vectors import WordVectors

Vectors = NDArray[np.floating]

# The weights were chosen by reading the themes of reviews from eight domains.
_OPINION_WEIGHT, _STEM_WEIGHT, _DOMAIN_WEIGHT = 0.9, 0.15, 0.5
_STEM_LETTERS, _FEW_OPINIONS, _FEW_TERMS, _COMMON_WORDS = 5, 3, 50, 20_000


@dataclass(eq=False)
class Term:
    """A word or compound that opinions are about, and how it is used."""

    key: str
    rows: set[int] = field(default_factory=set)
    spellings: Counter[Words] = field(default_factory=Counter)
    said_of_it: Counter[str] = field(default_factory=Counter)  # where it is the target
    uses: Counter[str] = field(default_factory=Counter)  # target, opinion or negated complaint

    @property
    def words(self) -> Words:
        return self.spellings.most_common(1)[0][0]


class Similarities(NamedTuple):
    """Both are [term, term]."""

    overall: Vectors
    of_opinions: Vectors  # from -1 to 1; about 0 where little is said of either term


def similarities(terms: Sequence[Term]) -> Similarities:
    """Combine three signs of a synonym: near vectors, like opinions, and one stem.

    Vectors alone put "flight" nearer to "airport" than "staff" to "crew". But only staff and crew
    are both called friendly or rude.
    """
    vectors = _unit(np.stack([_vector_of(term) for term in terms]))
    # What all of a file's terms have in common, such as being about flying, sets none apart.
    domain = np.average(vectors, 0, np.sqrt([len(term.rows) for term in terms]))
    domain *= _DOMAIN_WEIGHT * len(terms) / (len(terms) + _FEW_TERMS)
    meanings = _unit(vectors - domain) * vectors.any(-1, keepdims=True)
    related, profiles = meanings @ meanings.T, _opinion_profiles(terms)
    stems = np.array([t.key[:_STEM_LETTERS] if len(t.words) == 1 else t.key for t in terms])
    alike = profiles @ profiles.T
    overall = related * (1 + _OPINION_WEIGHT * alike) + _STEM_WEIGHT * (stems[:, None] == stems)
    return Similarities(overall, alike)


def group_similarities(
    groups: Sequence[Sequence[Term]], words: Sequence[str], nearness: Vectors
) -> Vectors:
    """Return [group, group]: the mean of how near their vectors are, and their neighbours' are.

    `nearness` [group, word] weighs the neighbours. They tell which sense a file means: "freezes"
    stands where "crashes" does.
    """
    sums = [np.sum([_unit(_vector_of(t)) * len(t.rows) for t in group], 0) for group in groups]
    own, near = _unit(np.stack(sums)), _unit(nearness @ _vectors(words))
    own, near = _unit(own - _DOMAIN_WEIGHT * own.mean(0)), _unit(near - near.mean(0))
    return (own @ own.T + near @ near.T) / 2


def _vector_of(term: Term) -> Vectors:
    """A compound's last word counts double, unless the compound is also written as one word."""
    joined = "".join(term.words)
    vectors = _vectors((joined,) if joined in _table().rows else term.words)
    return vectors.sum(0) + vectors[-1]


def _opinion_profiles(terms: Sequence[Term]) -> Vectors:
    """Return how the words said of each term differ from the usual ones, shrunk if they are few."""
    words = sorted({word for term in terms for word in term.said_of_it})
    if not words:
        return np.zeros((len(terms), 1), np.float32)
    vectors, position = _vectors(words), {word: at for at, word in enumerate(words)}
    sums = np.zeros((len(terms), vectors.shape[1]), np.float32)
    for at, term in enumerate(terms):
        counts = np.array(list(term.said_of_it.values()), np.float32)
        sums[at] = counts @ vectors[[position[word] for word in term.said_of_it]]
    sizes = np.array([term.said_of_it.total() for term in terms], np.float32)[:, None]
    usual = sums.sum(0) / (sizes.sum() + _FEW_TERMS)
    return _unit(sums - sizes * usual) * sizes / (sizes + _FEW_OPINIONS)


def _vectors(words: Sequence[str]) -> Vectors:
    """Return a unit vector for each word, without what all words share; zeros if it is unknown."""
    table = _table()
    vectors = table.means([table.pieces(word) for word in words]).numpy()
    return _unit(vectors - _mean_vector()) * vectors.any(-1, keepdims=True)


@cache
def _mean_vector() -> Vectors:
    import torch

    return _table().lookup(torch.arange(1, _COMMON_WORDS, 4)).numpy().mean(0)


def _table() -> "WordVectors":
    from semtree.nn.vectors import shared_vectors  # PyTorch would delay the empty Reviews page

    return shared_vectors()


def _unit(vectors: Vectors) -> Vectors:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-4)
