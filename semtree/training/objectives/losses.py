"""The losses of one batch of examples."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor

from semtree.chart import Potentials, SpanDistribution, TreeDistribution
from semtree.chart.logspace import IMPOSSIBLE, allow, log_normalise
from semtree.core.grammar.definition import CLASSES, Grammar
from semtree.models.semantic.edits import with_entries, with_pins
from semtree.nn.encoders.encoding import pad_rows
from semtree.nn.network import Network, Reading
from semtree.nn.runtime.batching import by_length
from semtree.training.data.examples import Example, Sentence
from semtree.training.objectives.tree_losses import (
    WeightedLosses,
    pinned_role_terms,
    strength_terms,
    target_terms,
    tree_terms,
)
from semtree.training.recipe import Recipe

_CROSSING_COST = 1.5  # in the guidance loss, for a node that crosses the parse
_DISAGREEMENT_COSTS = (3.0, 1.5, 3.0)  # and for one that is not of its phrase's class, by class
_POLAR_WEIGHT = 2.0  # polar words and phrases are the rarer ones, and the ones that matter
_MOST_GPU_CELLS = 800_000  # sentences × words²


class Objective:
    def __init__(self, recipe: Recipe, grammar: Grammar, roles: dict[str, str]) -> None:
        self.recipe = recipe
        self.weights = recipe.losses
        if recipe.losses.pinned_roles:  # the marks teach the other words, in their context
            roles = {w: r for w, r in grammar.usual_roles.items() if r in grammar.operators}
        self.roles = {w: grammar.role_index[r] for w, r in roles.items() if r in grammar.roles}

    def decay(self, done: float) -> None:
        """Set the weights for the point where this share of the steps is done."""
        first = self.recipe.losses
        now = {
            name: getattr(first, name) ** (1 - done) * final**done
            for name, final in self.recipe.final_losses.items()
        }
        self.weights = first.model_copy(update={str(name): value for name, value in now.items()})

    def __call__(self, network: Network, examples: Sequence[Example]) -> Tensor:
        sentences = [sentence for example in examples for sentence in example.sentences]
        labels = [e.label if len(e.sentences) == 1 else None for e in examples for _ in e.sentences]
        terms: defaultdict[str, list[WeightedLosses]] = defaultdict(list)
        batches = _batches([len(sentence.forms) for sentence in sentences], network)
        scores, summaries = [], []
        readings = network.read_batches([[sentences[row].forms for row in x] for x in batches])
        for rows, reading in zip(batches, readings, strict=True):
            batch = [sentences[row] for row in rows]
            trees = TreeDistribution(with_entries(reading.potentials, [s.matches for s in batch]))
            scores.append(trees.class_scores)
            summaries.append(reading.summaries)
            if self.weights.roles:
                terms["roles"].append(self._roles(reading.potentials, batch))
            if self.weights.structure:
                terms["structure"].append(_structure(reading, batch))
            if self.weights.words or self.weights.phrases:
                words, phrases = _phrases(trees, batch)
                terms["words"].append(words)
                terms["phrases"].append(phrases)
            if self.weights.guidance:
                terms["guidance"].append(
                    _guidance(trees, list(map(self._guide, batch)), [labels[row] for row in rows])
                )
            if self.weights.trees:
                terms["trees"].append(tree_terms(trees, batch, [labels[row] for row in rows]))
            if self.weights.pinned_roles:
                terms["pinned_roles"].append(pinned_role_terms(reading.potentials, batch))
            if self.weights.targets and reading.targets is not None:
                terms["targets"].append(target_terms(reading.targets, batch))
            if self.weights.strength and reading.strengths is not None:
                terms["strength"].append(strength_terms(reading.strengths, batch))
            if self.weights.bypass:
                terms["bypass"].append(_bypass(reading.potentials))
        pooled = pooled_verdicts(network, examples, batches, scores, summaries)
        terms["verdict"].append(verdict_terms(pooled, examples))
        return torch.stack(
            [getattr(self.weights, name) * weighted_mean(parts) for name, parts in terms.items()]
        ).sum()

    def _guide(self, sentence: Sentence) -> Sentence:
        """Keep from the guidance loss what the recipe leaves out."""
        if not self.recipe.operator_pins:
            sentence = replace(sentence, pins=())
        return sentence if self.weights.phrases else replace(sentence, phrases={})

    def _roles(self, potentials: Potentials, batch: Sequence[Sentence]) -> WeightedLosses:
        """Equation 15: a word in the lexicon has its listed role."""
        wanted = pad_rows([[self.roles.get(form, -1) for form in s.forms] for s in batch], -1)
        for row, sentence in enumerate(batch if self.weights.pinned_roles else ()):
            neutral = potentials.grammar.neutral
            words = (pin for pin in sentence.pins if pin.end == pin.start + 1)
            wanted[row, [pin.start for pin in words if neutral not in pin.labels[:1]]] = -1
        return cross_entropy(potentials.word, wanted.to(potentials.word.device))


def _batches(lengths: Sequence[int], network: Network) -> list[list[int]]:
    """On a GPU, padding costs less than starting another batch."""
    on_gpu = network.binary.device.type == "cuda"
    if on_gpu and len(lengths) * max(lengths) ** 2 <= _MOST_GPU_CELLS:
        return [list(range(len(lengths)))]
    return by_length(lengths)


def pooled_verdicts(
    network: Network,
    examples: Sequence[Example],
    batches: list[list[int]],
    scores: list[Tensor],
    summaries: list[Tensor],
) -> Tensor:
    """Return each example's log probabilities, from the class scores of batches of sentences."""
    order = torch.tensor([row for rows in batches for row in rows]).argsort()
    sizes = torch.tensor([len(e.sentences) for e in examples], device=network.binary.device)
    verdicts = network.pooling.sentences(torch.cat(scores)[order])
    return network.pooling(verdicts, torch.cat(summaries)[order], sizes)[0]


def weighted_mean(parts: Sequence[WeightedLosses]) -> Tensor:
    """Average losses, leaving out those whose target the grammar cannot reach."""
    losses, weights = (torch.cat([t.flatten() for t in side]) for side in zip(*parts, strict=True))
    weights = weights * losses.isfinite()
    return (torch.where(weights > 0, losses, 0.0) * weights).sum() / weights.sum().clamp(min=1)


def cross_entropy(log_probabilities: Tensor, wanted: Tensor) -> WeightedLosses:
    """A `wanted` of -1 means unknown."""
    chosen = log_probabilities.gather(-1, wanted.clamp(min=0).unsqueeze(-1)).squeeze(-1)
    return -chosen, (wanted >= 0).float()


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


def _crossings(batch: Sequence[Sentence], chart: Tensor) -> Tensor:
    """Return which spans [batch, first, last] cross a known constituent."""
    masks = np.zeros(chart.shape[:3], dtype=bool)
    for mask, sentence in zip(masks, batch, strict=True):
        mask[: len(sentence.forms), : len(sentence.forms)] = sentence.crossing
    return torch.from_numpy(masks).to(chart.device)


def _structure(reading: Reading, batch: Sequence[Sentence]) -> WeightedLosses:
    """Equation 16, summed over the bracketings that cross no known constituent."""
    rows = [row for row, sentence in enumerate(batch) if sentence.brackets]
    spans, lengths = reading.spans[rows], reading.potentials.lengths[rows]
    if not rows:
        return spans.flatten(), spans.flatten().detach()
    agreeing = spans.masked_fill(_crossings([batch[row] for row in rows], spans), IMPOSSIBLE)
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
    losses, _ = cross_entropy(log_normalise(trees.by_class(trees.inside[row, first, last])), wanted)
    weights = torch.where(wanted == 1, 1.0, _POLAR_WEIGHT)
    return (losses, weights * (first == last)), (losses, weights * (first < last))


def _guidance(
    trees: TreeDistribution, batch: Sequence[Sentence], labels: Sequence[int | None]
) -> WeightedLosses:
    """Given the right verdict, the tree has the pinned nodes and follows the parse and phrases."""
    rows = [
        row
        for row, sentence in enumerate(batch)
        if labels[row] is not None and (sentence.pins or sentence.brackets)
        if not sentence.annotated
    ]
    free = trees.class_scores[rows]
    if not rows:
        return free.flatten(), free.flatten().detach()
    potentials = with_pins(trees.potentials.select(rows), [batch[row].pins for row in rows])
    grammar = potentials.grammar
    label_classes = np.array([CLASSES.index(grammar.polarity(x)) for x in grammar.symbols])
    costs = np.zeros(potentials.node.shape, dtype=np.float32)
    for cost, row in zip(costs, rows, strict=True):
        for (start, end), wanted in batch[row].phrases.items():
            cost[start, end - 1, wanted != label_classes] += _DISAGREEMENT_COSTS[wanted]
    node = potentials.node - torch.from_numpy(costs).to(free.device)
    node = node - _CROSSING_COST * _crossings([batch[row] for row in rows], node)[..., None]
    guided = TreeDistribution(replace(potentials, node=node)).class_scores
    classes = torch.tensor([labels[row] for row in rows], device=free.device)
    return cross_entropy(guided - free, classes)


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
