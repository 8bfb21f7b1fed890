"""Keep a network from forgetting, with no corpus: it rehearses its own earlier trees."""

import random
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, cycle, islice
from typing import NamedTuple

import torch
from torch import Tensor

from semtree.chart import Potentials, TreeDistribution
from semtree.core.grammar.definition import CLASSES
from semtree.models.semantic.edits import with_pins
from semtree.models.semantic.model import Model
from semtree.nn.network import Network
from semtree.training.data.examples import Sentence, sentences_of
from semtree.training.teaching.counterexamples import (
    context_alone,
    counterexamples_of,
    disagreements,
)
from semtree.training.teaching.everyday import plain_negations, texts_to_rehearse
from semtree.training.teaching.fillers import NOUNS, Fillers
from semtree.training.teaching.lessons import Lesson
from semtree.training.teaching.new_words import Carrier, placements, read_carriers

_BATCH = 16
_DRIFT = 0.3  # the weight of a squared shift in log-odds


def sentences_to_rehearse(
    model: Model, lessons: Sequence[Lesson], new_words: Mapping[str, str], seed: int
) -> Iterator[Sentence]:
    """Yield everyday sentences, plain negations and the counterexamples of what is to be taught.

    `new_words` are those that the grammar has only now listed, with their roles. No sentence holds
    the model to its old view of a corrected one, or of words that are pinned as polar.
    """
    rng = random.Random(seed)
    fillers = Fillers(model.grammar, rng)
    found = model.explain_many([lesson.correction.text for lesson in lessons])
    disputes = list(chain.from_iterable(map(disagreements, lessons, found)))
    cases = [case for own in disputes for case in counterexamples_of(own, fillers)]
    everyday = _shuffled_sentences(texts_to_rehearse(), rng)
    negations = _shuffled_sentences(_sound_negations(model), rng)
    streams: list[Iterator[Sentence]] = [
        map(Sentence, cycle(everyday)),
        map(Sentence, cycle(negations)),
        (Sentence(fillers.varied(forms, 0.5)) for forms in cycle(everyday[::-1])),
        (context_alone(own, fillers) for own in cycle(disputes)),
        (case() for case in cycle(cases)),
    ]
    pinned = {w: x for own in disputes for w, x in own.new_operators.items()}
    if new_words or pinned:
        carriers = read_carriers(model, everyday, rng)
        streams += [placements(Carrier.with_idle, pinned | dict(new_words), carriers, rng)] * 2
        streams.append(placements(Carrier.with_acting, new_words, carriers, rng))
    redefined = {f" {words} " for own in disputes for words in own.redefined}
    corrected = {own.forms for own in disputes}
    for stream in cycle(streams):
        sentence = next(stream, None)
        if not sentence or sentence.forms in corrected:
            continue
        text = f" {' '.join(sentence.forms)} "
        if sentence.pins or not any(words in text for words in redefined):
            yield sentence


def _sound_negations(model: Model) -> Iterator[str]:
    """Yield the pairs that the model tells apart. Any other may be what it is to learn."""
    pairs = list(plain_negations(NOUNS))
    verdicts = iter(model.predict_many(chain.from_iterable(pairs)))
    for pair in pairs:
        if next(verdicts).label != next(verdicts).label:
            yield from pair


def _shuffled_sentences(texts: Iterable[str], rng: random.Random) -> list[tuple[str, ...]]:
    found = [sentence.forms for text in texts for sentence in sentences_of(text)]
    return rng.sample(found, len(found))


class _Posterior(NamedTuple):
    marginals: Potentials  # how often each part is expected in a tree
    log_odds: Tensor  # [batch], of a positive verdict against a negative one
    has_trees: Tensor  # [batch]


class Rehearsal:
    """Batches of sentences, each with the network's present distribution over its trees.

    A sentence's pins hold in that distribution, and the network learns to do without them.
    """

    def __init__(
        self, network: Network, sentences: Iterator[Sentence], batches: int, seed: int
    ) -> None:
        self._network = network
        ordered = sorted(islice(sentences, batches * _BATCH), key=lambda s: len(s.forms))
        self._batches = [ordered[at : at + _BATCH] for at in range(0, len(ordered), _BATCH)]
        random.Random(seed).shuffle(self._batches)
        self._earlier = list(map(self._posterior, self._batches))

    def _potentials(self, batch: Sequence[Sentence]) -> Potentials:
        return self._network([sentence.forms for sentence in batch]).potentials

    def _posterior(self, batch: Sequence[Sentence]) -> _Posterior:
        with torch.no_grad():
            pinned = with_pins(self._potentials(batch), [sentence.pins for sentence in batch])
            trees = TreeDistribution(pinned).for_marginals()
        return _Posterior(trees.marginals(), _log_odds(trees), trees.log_partition.isfinite())

    def loss(self, step: int) -> Tensor:
        """The cross-entropy from the earlier distribution over trees, and the verdicts' drift.

        The cross-entropy hardly feels a shift in a verdict that stays certain. But the same shift
        turns the close verdicts of real text, so its square counts too.
        """
        at = step % len(self._batches)
        batch, (marginals, log_odds, has_trees) = self._batches[at], self._earlier[at]
        trees = TreeDistribution(self._potentials(batch))
        parts = zip(marginals.parts, trees.potentials.parts, strict=True)
        expected = sum((counts * scores.nan_to_num(neginf=0.0)).sum() for counts, scores in parts)
        unpinned = log_odds.new_tensor([not sentence.pins for sentence in batch])
        drift = (_log_odds(trees) - log_odds).square() * unpinned
        return (trees.log_partition[has_trees].sum() - expected + _DRIFT * drift.sum()) / _BATCH


def _log_odds(trees: TreeDistribution) -> Tensor:
    scores = trees.class_scores.nan_to_num(neginf=0.0)
    return scores[:, CLASSES.index("positive")] - scores[:, CLASSES.index("negative")]
