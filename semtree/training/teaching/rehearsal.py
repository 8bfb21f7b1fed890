"""Keep a network from forgetting, with no corpus: it rehearses its own earlier trees."""

import random
from collections.abc import Container, Iterator, Sequence
from itertools import islice

import torch
from torch import Tensor

from semtree.chart import Potentials, TreeDistribution
from semtree.core.grammar import CLASSES
from semtree.core.grammar_files import shipped_grammar
from semtree.nn.network import Network
from semtree.nn.prior import WordPrior
from semtree.nn.vectors import shared_vectors
from semtree.training.data.composed import Composer
from semtree.training.data.examples import Sentence

Forms = tuple[str, ...]

_BATCH = 16
_LONGEST = 24  # words
_VOCABULARY = slice(200, 20_000)  # by frequency, past the function words
_DRIFT = 0.3  # the weight of a squared shift in log-odds
_COMMON = 3_000


def made_up_sentences(
    network: Network, corrected: Sequence[Sentence], seed: int
) -> Iterator[Forms]:
    """Yield composed sentences and variants of the corrected ones, with some words replaced.

    A variant has lost its pinned words. So the network learns that a correction is about those
    words, and not about any sentence in the same style.
    """
    grammar, rng = shipped_grammar("wide"), random.Random(seed)
    composer, vocabularies = Composer.from_templates(grammar, seed), _vocabularies(network)

    def varied(forms: Forms, share: float, pinned: Container[int] = ()) -> Forms:
        return tuple(
            rng.choice(rng.choice(vocabularies))
            if at in pinned or (form not in grammar.listed_roles and rng.random() < share)
            else form
            for at, form in enumerate(forms[:_LONGEST])
        )

    while True:
        yield varied(composer.example().sentences[0].forms, rng.choice((0.0, 0.5)))
        for sentence in rng.choices(corrected, k=2) if corrected else ():
            pinned = {at for pin in sentence.pins for at in range(pin.start, pin.end)}
            yield varied(sentence.forms, rng.choice((0.5, 1.0)), pinned)


@torch.no_grad()
def _vocabularies(network: Network) -> list[list[str]]:
    """Return lists of words to draw from evenly, so that the rarer polar words come up often."""
    words = [word for word in shared_vectors().words[_VOCABULARY] if word.isalpha()]
    if not network.prior:
        return [words]
    classes = network.prior([words])[0].argmax(-1).tolist()
    positive, negative = (
        [word for word, at in zip(words, classes, strict=True) if WordPrior.CLASSES[at] == name]
        for name in ("positive", "negative")
    )
    return [own for own in (words, words[:_COMMON], positive, negative) if own]


class Rehearsal:
    """Batches of made-up sentences, each with the network's present distribution over its trees."""

    def __init__(self, network: Network, made_up: Iterator[Forms], batches: int, seed: int) -> None:
        self._network = network
        sentences = sorted(islice(made_up, batches * _BATCH), key=len)
        self._batches = [sentences[at : at + _BATCH] for at in range(0, len(sentences), _BATCH)]
        random.Random(seed).shuffle(self._batches)
        self._earlier = list(map(self._beliefs, self._batches))

    def _beliefs(self, sentences: Sequence[Forms]) -> tuple[Potentials, Tensor]:
        """Return how often each part is expected in a tree, and the scores of the classes."""
        with torch.no_grad():
            trees = TreeDistribution(self._network(sentences).potentials).for_marginals()
        return trees.marginals(), trees.class_scores

    def loss(self, step: int) -> Tensor:
        """The cross-entropy from the earlier distribution over trees, and the verdicts' drift.

        The cross-entropy hardly feels a shift in a verdict that stays certain. But the same shift
        turns the close verdicts of real text, so its square counts too.
        """
        at = step % len(self._batches)
        marginals, class_scores = self._earlier[at]
        trees = TreeDistribution(self._network(self._batches[at]).potentials)
        parts = zip(marginals.parts, trees.potentials.parts, strict=True)
        expected = sum((counts * scores.nan_to_num(neginf=0.0)).sum() for counts, scores in parts)
        shift = trees.class_scores.nan_to_num(neginf=0.0) - class_scores.nan_to_num(neginf=0.0)
        drift = (shift[:, CLASSES.index("positive")] - shift[:, CLASSES.index("negative")]).square()
        return (trees.log_partition.sum() - expected + _DRIFT * drift.sum()) / _BATCH
