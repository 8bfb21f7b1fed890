"""The losses of one batch of examples."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, nll_loss, smooth_l1_loss

from semtree.chart import Potentials, SpanDistribution, TreeDistribution
from semtree.chart.logspace import IMPOSSIBLE, allow, log_normalise
from semtree.core.grammar.definition import CLASSES, Grammar
from semtree.core.results.opinions import STRONGEST
from semtree.models.semantic.edits import with_entries
from semtree.nn.network import Network, Reading
from semtree.nn.runtime.batching import by_length
from semtree.training.data.examples import Example, Sentence
from semtree.training.objectives.rule_bias import rule_offsets
from semtree.training.objectives.tree_losses import (
    WeightedLosses,
    lexicon_roles,
    pinned_roles,
    role_terms,
    tree_terms,
)
from semtree.training.recipe import Recipe

_POLAR_WEIGHT = 2.0  # polar words and phrases are the rarer ones, and the ones that matter
_MOST_GPU_CELLS = 800_000  # sentences × words²


class Charted(NamedTuple):
    """Sentences of similar length, with all that a network says of them."""

    sentences: list[Sentence]
    labels: list[int | None]  # a sentence has its example's only if it stands alone
    reading: Reading
    trees: TreeDistribution


def chart_of(network: Network, batch: Sequence[Sentence]) -> tuple[Reading, TreeDistribution]:
    """Read sentences of similar length, under the lexicon entries that they carry."""
    reading = network([sentence.forms for sentence in batch])
    return reading, TreeDistribution(with_entries(reading.potentials, [s.matches for s in batch]))


def forward(network: Network, examples: Sequence[Example]) -> tuple[list[Charted], Tensor]:
    """Return the charts of all sentences, and each example's pooled log probabilities."""
    sentences = [sentence for example in examples for sentence in example.sentences]
    labels = [e.label if len(e.sentences) == 1 else None for e in examples for _ in e.sentences]
    batches, charts = _batches([len(sentence.forms) for sentence in sentences], network), []
    for rows in batches:
        batch = [sentences[row] for row in rows]
        charts.append(Charted(batch, [labels[row] for row in rows], *chart_of(network, batch)))
    order = torch.tensor([row for rows in batches for row in rows]).argsort()
    scores = torch.cat([chart.trees.class_scores for chart in charts])[order]
    summaries = torch.cat([chart.reading.summaries for chart in charts])[order]
    sizes = torch.tensor([len(e.sentences) for e in examples], device=scores.device)
    return charts, network.pooling(network.pooling.sentences(scores), summaries, sizes)[0]


def _batches(lengths: Sequence[int], network: Network) -> list[list[int]]:
    """On a GPU, padding costs less than starting another batch."""
    on_gpu = network.binary.device.type == "cuda"
    if on_gpu and len(lengths) * max(lengths) ** 2 <= _MOST_GPU_CELLS:
        return [list(range(len(lengths)))]
    return by_length(lengths)


class Objective:
    """The sum of a recipe's losses. `roles` is the lexicon that the role loss teaches."""

    def __init__(self, recipe: Recipe, grammar: Grammar, roles: dict[str, str]) -> None:
        self.recipe, self.grammar = recipe, grammar
        self.weights = recipe.losses
        self._margins = rule_offsets(grammar, expression=recipe.expression_margin)
        if recipe.losses.pinned_roles:  # the marks teach the other words, in their context
            roles = {w: r for w, r in grammar.usual_roles.items() if r in grammar.operators}
        self.lexicon = {word: role for word, role in roles.items() if role in grammar.roles}

    def decay(self, done: float) -> None:
        """Set the weights for the point where this share of the steps is done."""
        first = self.recipe.losses
        now = {
            name: getattr(first, name) ** (1 - done) * final**done
            for name, final in self.recipe.final_losses.items()
        }
        self.weights = first.model_copy(update={str(name): value for name, value in now.items()})

    def __call__(self, network: Network, examples: Sequence[Example]) -> Tensor:
        charts, verdicts = forward(network, examples)
        terms: defaultdict[str, list[WeightedLosses]] = defaultdict(list)
        for chart in charts:
            for name, term in self._terms(chart):
                terms[name].append(term)
        terms["verdict"].append(verdict_terms(verdicts, examples))
        return torch.stack(
            [getattr(self.weights, name) * weighted_mean(parts) for name, parts in terms.items()]
        ).sum()

    def _terms(self, chart: Charted) -> Iterator[tuple[str, WeightedLosses]]:
        """Yield the losses on sentences, each with the name of its weight in the recipe."""
        batch, labels, reading, trees = chart
        weights, grammar, potentials = self.weights, self.grammar, reading.potentials
        if weights.roles:
            pins = weights.pinned_roles > 0
            listed = (lexicon_roles(s, grammar, self.lexicon, yield_to_pins=pins) for s in batch)
            yield "roles", role_terms(potentials, listed)
        if weights.pinned_roles:
            yield "pinned_roles", role_terms(potentials, (pinned_roles(s, grammar) for s in batch))
        if weights.trees or weights.guidance:
            known = list(map(self._ablated, batch))
            losses, annotated = tree_terms(self._with_margin(trees, batch), known, labels)
            yield "trees", (losses, annotated.float())
            yield "guidance", (losses, (~annotated).float())
        if weights.structure:
            yield "structure", _structure(reading, batch)
        if weights.words or weights.phrases:
            yield from zip(("words", "phrases"), _phrases(trees, batch), strict=True)
        if weights.targets and reading.targets is not None:
            yield "targets", _targets(reading.targets, batch)
        if weights.strength and reading.strengths is not None:
            yield "strength", _strengths(reading.strengths, batch)
        if weights.bypass:
            yield "bypass", _bypass(potentials)

    def _with_margin(self, trees: TreeDistribution, batch: Sequence[Sentence]) -> TreeDistribution:
        """Handicap the expressions of annotated sentences, so that they learn to win by a margin.

        The other losses see the rules as they will be used, so verdicts stay calibrated.
        """
        if not self.recipe.expression_margin:
            return trees
        own = trees.potentials
        annotated = torch.tensor([[sentence.annotated] for sentence in batch])
        unary, binary = ((annotated * offsets).to(own.unary) for offsets in self._margins)
        return TreeDistribution(replace(own, unary=own.unary - unary, binary=own.binary - binary))

    def _ablated(self, sentence: Sentence) -> Sentence:
        """Keep from the guidance loss what the recipe leaves out."""
        if not (self.recipe.operator_pins or sentence.annotated):
            sentence = replace(sentence, pins=())
        return sentence if self.weights.phrases else replace(sentence, phrases={})


def weighted_mean(parts: Sequence[WeightedLosses]) -> Tensor:
    """Average losses, leaving out those whose target the grammar cannot reach."""
    losses, weights = (torch.cat([t.flatten() for t in side]) for side in zip(*parts, strict=True))
    weights = weights * losses.isfinite()
    return (torch.where(weights > 0, losses, 0.0) * weights).sum() / weights.sum().clamp(min=1)


def verdict_terms(log_probabilities: Tensor, examples: Sequence[Example]) -> WeightedLosses:
    """Equation 14, as a cross-entropy, so that it takes a teacher's probabilities too."""
    device = log_probabilities.device
    wanted = torch.tensor(
        [e.shares or [float(e.label == at) for at in range(len(CLASSES))] for e in examples],
        device=device,
    )
    classes = torch.tensor([[True, not e.maybe_neutral, True] for e in examples], device=device)
    found = log_normalise(log_probabilities + allow(classes))
    return -(wanted * found.masked_fill(wanted == 0, 0.0)).sum(-1), wanted.sum(-1)


def _structure(reading: Reading, batch: Sequence[Sentence]) -> WeightedLosses:
    """Equation 16, summed over the bracketings that cross no known constituent."""
    rows = [row for row, sentence in enumerate(batch) if sentence.brackets]
    spans, lengths = reading.spans[rows], reading.potentials.lengths[rows]
    if not rows:
        return spans.flatten(), spans.flatten().detach()
    crossing = np.zeros(spans.shape, dtype=bool)
    for own, sentence in zip(crossing, (batch[row] for row in rows), strict=True):
        own[: len(sentence.forms), : len(sentence.forms)] = sentence.crossing
    agreeing = spans.masked_fill(torch.from_numpy(crossing).to(spans.device), IMPOSSIBLE)
    both = SpanDistribution(torch.cat([spans, agreeing]), lengths.repeat(2))
    every, right = both.log_partition.chunk(2)
    return every - right, torch.ones_like(every)


def _phrases(
    trees: TreeDistribution, batch: Sequence[Sentence]
) -> tuple[WeightedLosses, WeightedLosses]:
    """A cell's inside values classify its phrase. Return the terms for words and for phrases."""
    known = [(row, i, j - 1, c) for row, s in enumerate(batch) for (i, j), c in s.phrases.items()]
    if not known:
        nothing = trees.class_scores[:0, 0]
        return (nothing, nothing.detach()), (nothing, nothing.detach())
    table = torch.tensor(known, dtype=torch.long, device=trees.inside.device)
    row, first, last, wanted = table.unbind(1)
    found = log_normalise(trees.by_class(trees.inside[row, first, last]))
    losses = nll_loss(found, wanted, reduction="none")
    weights = torch.where(wanted == 1, 1.0, _POLAR_WEIGHT)
    return (losses, weights * (first == last)), (losses, weights * (first < last))


def _targets(logits: Tensor, batch: Sequence[Sentence]) -> WeightedLosses:
    """Each word belongs to an opinion's target, or does not. `logits` is [batch, word, word]."""
    known = [(row, o) for row, s in enumerate(batch) for o in s.opinions if o.target is not None]
    shares, wanted, real = np.zeros((3, len(known), logits.shape[1]), dtype=np.float32)
    for at, (row, (words, target, _)) in enumerate(known):
        shares[at, list(words)] = 1 / len(words)
        wanted[at, list(target or ())] = 1
        real[at, : len(batch[row].forms)] = 1
    share, truth, weights = (torch.from_numpy(x).to(logits.device) for x in (shares, wanted, real))
    odds = (share[..., None] * logits[[row for row, _ in known]]).sum(1)
    losses = (binary_cross_entropy_with_logits(odds, truth, reduction="none") * weights).sum(1)
    return losses, torch.ones_like(losses)


def _strengths(strengths: Tensor, batch: Sequence[Sentence]) -> WeightedLosses:
    """Each word of an opinion has its strength. `strengths` is [batch, word]."""
    wanted, shares = np.zeros((2, *strengths.shape), dtype=np.float32)
    for row, sentence in enumerate(batch):
        for words, _, strength in sentence.opinions:
            if strength:
                wanted[row, list(words)] = min(strength, STRONGEST)
                shares[row, list(words)] = 1 / len(words)
    truth, weights = (torch.from_numpy(x).to(strengths.device) for x in (wanted, shares))
    return smooth_l1_loss(strengths, truth, reduction="none"), weights


def _bypass(potentials: Potentials) -> WeightedLosses:
    """A phrase's label scores say little about its polarity, so that words and rules must."""
    node, grammar = potentials.node.nan_to_num(neginf=0.0), potentials.grammar
    labels = grammar.family(grammar.plain["positive"])
    positive = [grammar.index[label] for label in labels]
    negative = [grammar.index[grammar.mirror(label)] for label in labels]
    lean = (node[..., positive] - node[..., negative]).square().mean(-1)
    position = torch.arange(node.shape[1], device=node.device)
    lengths = potentials.lengths[:, None, None]
    return lean, ((position[:, None] < position) & (position < lengths)) / lengths.square()
