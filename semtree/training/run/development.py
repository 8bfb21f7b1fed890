"""Validate a network on development examples, and calibrate its probabilities on them."""

from collections.abc import Sequence
from statistics import fmean

import torch
from torch import Tensor

from semtree.evaluation.metrics import is_right
from semtree.nn.network import Network
from semtree.nn.runtime.batching import by_length
from semtree.training import processes
from semtree.training.data.examples import Example
from semtree.training.objectives.losses import chart_of, verdict_terms, weighted_mean


class Development:
    """A network's class scores on labelled examples, computed once."""

    @torch.no_grad()
    def __init__(self, network: Network, examples: Sequence[Example]) -> None:
        network.eval()
        self.pooling, self.examples = network.pooling, examples
        sentences = [sentence for example in examples for sentence in example.sentences]
        device = network.binary.device
        self.scores = torch.zeros(len(sentences), 3, device=device)
        self.summaries = torch.zeros(len(sentences), self.pooling.summary_size, device=device)
        self.sizes = torch.tensor([len(example.sentences) for example in examples], device=device)
        for rows in processes.own_share(by_length([len(s.forms) for s in sentences])):
            reading, trees = chart_of(network, [sentences[row] for row in rows])
            self.scores[rows] = trees.class_scores
            self.summaries[rows] = reading.summaries
        processes.add_up(self.scores)
        processes.add_up(self.summaries)

    def verdicts(self) -> Tensor:
        return self.pooling(self.pooling.sentences(self.scores), self.summaries, self.sizes)[0]

    @torch.no_grad()
    def hits(self) -> list[bool]:
        """Which verdicts are right. As in SST-2, a polar example need only lean the right way."""
        pairs = zip(self.verdicts().tolist(), self.examples, strict=True)
        return [is_right(scores, e.label, two_way=e.label != 1) for scores, e in pairs]

    def accuracy(self) -> float:
        return 100 * fmean(self.hits())

    def calibrate(self, neutral_share: float = 0.15, *, keep_neutral: bool = False) -> None:
        """Fit the pooling's three calibration values by maximum likelihood, or all but its bias."""
        values = self.pooling.calibration.requires_grad_()
        optimizer = torch.optim.LBFGS([values], max_iter=50, line_search_fn="strong_wolfe")

        neutral = torch.tensor([e.label == 1 for e in self.examples], device=values.device)
        boost = neutral_share / (1 - neutral_share) * (~neutral).sum() / neutral.sum().clamp(min=1)

        def loss() -> Tensor:
            losses, _ = verdict_terms(self.verdicts(), self.examples)
            misfit = weighted_mean([(losses, torch.where(neutral, boost, 1.0))])
            # The prior keeps the values finite when a small set is classified without error.
            misfit = misfit + values.square().sum() / len(self.examples)
            (values.grad,) = torch.autograd.grad(misfit, values)
            values.grad[1] *= not keep_neutral
            return misfit.detach()

        optimizer.step(loss)
        values.requires_grad_(False)
