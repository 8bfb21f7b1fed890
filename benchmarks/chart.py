"""The inside pass and its backward pass, against torch-struct's CKY with as many symbols."""

import warnings

import timing
import torch
import torch_struct
from torch import Tensor

from semtree.chart import Potentials, TreeDistribution
from semtree.devices import choose_device
from semtree.grammar import LABELS, ROLES, SENTIMENT

BATCH = 32


def random_potentials(words: int) -> Potentials:
    blank = Potentials.zeros(SENTIMENT, torch.full((BATCH,), words), words)
    return blank.with_parts(*map(torch.randn_like, blank.parts))


def gradients(potentials: Potentials, device: torch.device) -> tuple[Tensor, ...]:
    parts = [part.detach().to(device).requires_grad_() for part in potentials.parts]
    placed = Potentials(SENTIMENT, potentials.lengths.to(device), *parts)
    total = TreeDistribution(placed).log_partition.sum()
    return tuple(found.cpu() for found in torch.autograd.grad(total, parts))


def ratio(words: int, device: torch.device, repeats: int) -> float:
    potentials, symbols = random_potentials(words), len(LABELS) + len(ROLES)
    if device.type != "cpu":
        on_cpu = gradients(potentials, torch.device("cpu"))
        torch.testing.assert_close(gradients(potentials, device), on_cpu, atol=1e-3, rtol=1e-3)
    shapes = (words, len(ROLES)), (len(LABELS), symbols, symbols), (len(LABELS),)
    scores = [torch.randn(BATCH, *shape, device=device, requires_grad=True) for shape in shapes]

    def peer(_: None) -> list[Tensor]:
        total = torch_struct.CKY(torch_struct.LogSemiring).sum(scores).sum()
        return [found.cpu() for found in torch.autograd.grad(total, scores)]

    work = {f"ours, {words} words": lambda _: gradients(potentials, device), "torch-struct": peer}
    ours, theirs = timing.seconds(work, None, [None] * repeats).values()
    return theirs / ours


def main() -> None:
    parser = timing.arguments(__doc__, repeats=5)
    parser.add_argument("--device", default="cpu", help="cuda is first checked against the CPU")
    args = parser.parse_args()
    warnings.simplefilter("ignore")
    ratios = [ratio(words, choose_device(args.device), args.repeats) for words in (20, 40)]
    timing.report({"vs_torch_struct": min(ratios)}, as_json=args.json)


if __name__ == "__main__":
    main()
