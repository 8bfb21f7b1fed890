"""From the class scores of sentences to calibrated verdicts on sentences and documents."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from semtree.chart.logspace import IMPOSSIBLE, allow, log_normalise

FLOOR = 0.01  # added to every probability before pooling, so that no sentence has a veto


class Pooled(NamedTuple):
    log_probabilities: Tensor  # [document, class]
    weights: Tensor  # [sentence], summing to 1 in each document


class Pooling(nn.Module):
    """Attention over sentences. Untrained, it weighs each by how unlikely it is to be neutral."""

    calibration: Tensor  # log sharpness of sentences, neutral bias, log sharpness of documents

    def __init__(self, size: int) -> None:
        super().__init__()
        self.summary_size = size
        self.by_summary = nn.Parameter(torch.zeros(size))
        self.by_verdict = nn.Parameter(torch.zeros(4))
        self.log_sharpness = nn.Parameter(torch.zeros(()))
        self.register_buffer("calibration", torch.zeros(3))

    def sentences(self, class_scores: Tensor) -> Tensor:
        """Return log probabilities [sentence, class]."""
        possible = class_scores > IMPOSSIBLE
        neutral = torch.tensor([0.0, 1.0, 0.0], device=class_scores.device)
        calibration = self.calibration.to(class_scores.device)
        scaled = class_scores.masked_fill(~possible, 0.0) * calibration[0].exp()
        return log_normalise(scaled + calibration[1] * neutral + allow(possible))

    def _by_content(self, summaries: Tensor, sizes: Tensor) -> Tensor:
        """Return the attention [sentence] that does not depend on the verdicts."""
        return summaries @ self.by_summary / len(self.by_summary) ** 0.5

    def _by_neutrality(self, neutral: Tensor, in_document: Tensor) -> Tensor:
        """Return the attention from how neutral a sentence is, and the sum over its document."""
        return torch.zeros_like(neutral)

    def forward(self, log_probabilities: Tensor, summaries: Tensor, sizes: Tensor) -> Pooled:
        """Pool consecutive sentences into documents that hold `sizes` [document] of them."""
        if len(sizes) == len(log_probabilities):
            return Pooled(log_probabilities, torch.ones_like(log_probabilities[:, 0]))
        owner = torch.repeat_interleave(sizes)
        last = sizes.cumsum(0) - 1

        def total(values: Tensor) -> Tensor:
            return values.new_zeros(len(sizes), *values.shape[1:]).index_add(0, owner, values)

        probabilities = log_probabilities.exp()
        negative, neutral, positive = probabilities.detach().unbind(-1)
        polar = (negative + positive + FLOOR).log()
        closes = torch.zeros_like(polar).index_fill(0, last, 1.0)
        features = torch.stack([polar, (positive - negative).abs(), negative, closes], -1)
        attention = 2 * polar + features @ self.by_verdict
        attention = attention + self._by_content(summaries, sizes)
        attention = attention + self._by_neutrality(neutral, total(neutral)[owner])
        weights = attention.clamp(-30, 30).exp()
        weights = weights / total(weights)[owner]
        pooled = total(weights[:, None] * (probabilities + FLOOR).log())
        pooled = pooled * (self.log_sharpness + self.calibration[2]).exp()
        pooled = log_normalise(pooled + allow(total((log_probabilities > IMPOSSIBLE).float()) > 0))
        return Pooled(torch.where(sizes[:, None] == 1, log_probabilities[last], pooled), weights)


class DiscoursePooling(Pooling):
    """Also weighs a sentence by its place, and by whether it opens with a word such as "however".

    That is the last value of its summary.
    """

    def __init__(self, size: int) -> None:
        super().__init__(size + 1)
        # Opens with a turn; is just before one; is before one at all; is first; how late it comes.
        self.by_discourse = nn.Parameter(torch.tensor([0.4, -0.4, 0.0, 0.0, 0.2]))

    def _by_content(self, summaries: Tensor, sizes: Tensor) -> Tensor:
        owner, ends = torch.repeat_interleave(sizes), sizes.cumsum(0)
        place = torch.arange(len(owner), device=owner.device) - (ends - sizes)[owner]
        turns = summaries[:, -1]
        closes = place == sizes[owner] - 1
        later = turns.cumsum(0)[ends - 1][owner] - turns.cumsum(0)
        features = turns, turns.roll(-1) * ~closes, later > 0, place == 0, place / sizes[owner]
        by_place = torch.stack([f.to(turns.dtype) for f in features], -1) @ self.by_discourse
        return super()._by_content(summaries, sizes) + by_place

    def _by_neutrality(self, neutral: Tensor, in_document: Tensor) -> Tensor:
        """Facts share about one sentence's weight, so that no number of them drowns an opinion."""
        return -neutral * in_document.log1p()
