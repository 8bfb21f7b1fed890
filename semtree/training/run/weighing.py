"""Fit the weighing of a review's sentences to writers' ratings, with the rest of a network fixed.

Each review is read only once, so this can afford far longer ones than training does.
"""

from collections.abc import Iterator, Sequence
from itertools import chain, islice

import torch
from torch import Tensor

from semtree.core.grammar.definition import CLASSES
from semtree.corpora.reading import Corpora
from semtree.nn.network import Network
from semtree.training.data.examples import Example, sentences_of
from semtree.training.data.held_out import HeldOut
from semtree.training.data.labelled_sources import RATED, stars_of
from semtree.training.data.ordering import in_mixed_order, round_robin
from semtree.training.objectives.losses import verdict_terms, weighted_mean
from semtree.training.run.development import Development
from semtree.util.errors import SemtreeError

_FILES = (*(f"text/{domain}" for domain in RATED), "extra/imdb_counterfactual_train")
_WORDS = range(25, 220)
_PULL = 1e-2  # on the squared distance of the weights from where training left them


def rated_reviews(corpora: Corpora, count: int, held_out: HeldOut) -> list[Example]:
    """Return reviews of several sentences, from each domain and each side in turn.

    Where there are stars, those of two and four are taken, since they mix praise and blame.
    """

    def of_side(file: str, label: str) -> Iterator[Example]:
        stars = 2 if label == "negative" else 4
        rows = corpora.records(file, "text")
        texts = {row["text"] for row in rows if row.get("label") == label or stars_of(row) == stars}
        for text in in_mixed_order(texts):
            if len(text.split()) in _WORDS:
                example = Example(sentences_of(text), CLASSES.index(label), maybe_neutral=True)
                if len(example.sentences) > 1 and not held_out.overlaps(example.forms):
                    yield example

    pairs = (zip(of_side(x, "negative"), of_side(x, "positive"), strict=False) for x in _FILES)
    if reviews := list(islice(chain.from_iterable(round_robin(pairs)), count)):
        return reviews
    raise SemtreeError("the corpora hold no rated reviews of several sentences for weighed_reviews")


def fit_weighing(network: Network, reviews: Sequence[Example]) -> None:
    read, weights = Development(network, reviews), list(network.pooling.parameters())
    before = [weight.detach().clone() for weight in weights]
    optimizer = torch.optim.LBFGS(weights, max_iter=100, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimizer.zero_grad()
        moved = sum((new - old).square().sum() for new, old in zip(weights, before, strict=True))
        total = weighted_mean([verdict_terms(read.verdicts(), reviews)]) + _PULL * moved
        total.backward()
        return total.detach()

    optimizer.step(loss)
