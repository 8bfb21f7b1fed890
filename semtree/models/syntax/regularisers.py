"""The linguistic regularisers: how a word may move a reader's distribution over classes."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding, one_hot, pad

from semtree.core.syntax_settings import REGULARISERS, SequentialSettings
from semtree.nn.encoders.encoding import Sentences, pad_rows

# A model's matrices are in the order of these lists.
_NEGATORS = "not n't no never nothing none neither nor without hardly barely scarcely"
_INTENSIFIERS = """very too so really quite rather pretty fairly more most much extremely highly
    completely entirely utterly truly absolutely especially particularly deeply terribly"""
NEGATORS, INTENSIFIERS = tuple(_NEGATORS.split()), tuple(_INTENSIFIERS.split())
_MATRIX = {word: at for at, word in enumerate(NEGATORS + INTENSIFIERS)}
_PLAIN, _POLAR, _NEGATOR, _INTENSIFIER = range(len(REGULARISERS))
_FLOOR = 0.01  # a shifted probability stays above this
_SHARPNESS = 4.0  # of a new matrix: the softmax of probabilities alone would be nearly flat


class Regularisers(nn.Module):
    def __init__(self, settings: SequentialSettings, classes: int) -> None:
        super().__init__()
        self.settings = settings
        # For strongly and weakly negative words, then weakly and strongly positive ones.
        towards = torch.tensor([0, 1, 3, 4] if classes == 5 else [0, 0, 1, 1])
        self.shifts = nn.Parameter(0.3 * (one_hot(towards) - 1 / classes))
        same = _SHARPNESS * torch.eye(classes)
        matrices = [same.flip(0)] * len(NEGATORS) + [same] * len(INTENSIFIERS)
        self.matrices = nn.Parameter(torch.stack(matrices))

    def forward(
        self, readers: Tensor, sentences: Sentences, strengths: Mapping[str, int]
    ) -> Tensor:
        """Return the mean loss of a word.

        `readers` [direction, batch, word, class] has the probabilities after each word, for the
        reader from the right and then any from the left. `strengths` gives polar words a shift.
        """
        device, classes = readers.device, readers.shape[-1]
        matrix, shift = (
            pad_rows([[known.get(form, -1) for form in s] for s in sentences], -1).to(device)
            for known in (_MATRIX, strengths)
        )
        real = pad_rows([[1] * len(s) for s in sentences], 0).to(device).bool()
        kinds = torch.where(matrix < len(NEGATORS), _NEGATOR, _INTENSIFIER)
        kinds = torch.where(matrix >= 0, kinds, torch.where(shift >= 0, _POLAR, _PLAIN))
        flat = embedding(matrix.clamp(min=0), self.matrices.flatten(1))
        matrices = flat.unflatten(-1, (classes, -1))
        shifts = embedding(shift.clamp(min=0), self.shifts)
        # Before its first word, a reader's distribution is uniform.
        uniform = 1 / classes
        around = pad(readers.masked_fill(~real[..., None], uniform), (0, 0, 1, 1), value=uniform)

        def hinge(reader: Tensor, neighbour: Tensor) -> Tensor:
            shifted = (neighbour + shifts).clamp(min=_FLOOR)
            shifted = shifted / shifted.sum(-1, keepdim=True)
            expected = torch.where((shift >= 0)[..., None], shifted, neighbour)
            transformed = (matrices * neighbour.unsqueeze(-2)).sum(-1).softmax(-1)
            expected = torch.where((matrix >= 0)[..., None], transformed, expected)
            return (_divergence(reader, expected) - self.settings.margin).relu()

        losses = hinge(readers[0], around[0, :, 2:])
        other = hinge(readers[-1], around[-1, :, :-2])
        # With one reader, only a negator or an intensifier may act on either side.
        losses = torch.where((matrix >= 0) | (len(readers) == 2), losses.minimum(other), losses)
        used = torch.tensor(
            [name in self.settings.regularisers for name in REGULARISERS], device=device
        )
        return (losses * (real & used[kinds])).sum() / real.sum()

    def transitions(self) -> dict[str, list[list[float]]]:
        """Return what each word makes of a certain class, as probabilities [before][after]."""
        used = self.settings.regularisers
        words = NEGATORS * ("negation" in used) + INTENSIFIERS * ("intensity" in used)
        return {word: self.matrices[_MATRIX[word]].T.softmax(-1).tolist() for word in words}


def _divergence(p: Tensor, q: Tensor) -> Tensor:
    """The symmetric Kullback-Leibler divergence."""
    return ((p - q) * ((p + 1e-8).log() - (q + 1e-8).log())).sum(-1) / 2
