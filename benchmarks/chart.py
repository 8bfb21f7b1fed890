"""The inside pass and its backward pass, against torch-struct's CKY with as many symbols."""

import warnings

import timing
import torch
import torch_struct
from torch import Tensor

from semtree import Grammar, read_grammar
from semtree.chart import Potentials, TreeDistribution
from semtree.nn.runtime.devices import choose_device

BATCH = 32


def random_potentials(grammar: Grammar, words: int, device: torch.device) -> Potentials:
    blank = Potentials.zeros(grammar, torch.full((BATCH,), words, device=device), words)
    return blank.with_parts(*map(torch.randn_like, blank.parts))


def gradients(potentials: Potentials) -> tuple[Tensor, ...]:
    parts = [part.detach().requires_grad_() for part in potentials.parts]
    total = TreeDistribution(potentials.with_parts(*parts)).log_partition.sum()
    return torch.autograd.grad(total, parts)


def ratio(grammar: Grammar, words: int, device: torch.device, repeats: int) -> float:
    potentials = random_potentials(grammar, words, device)
    labels, roles = len(grammar.labels), len(grammar.roles)
    shapes = (words, roles), (labels, labels + roles, labels + roles), (labels,)
    scores = [torch.randn(BATCH, *shape, device=device, requires_grad=True) for shape in shapes]

    def ours(_: None) -> list[Tensor]:
        return [found.cpu() for found in gradients(potentials)]

    def peer(_: None) -> list[Tensor]:
        total = torch_struct.CKY(torch_struct.LogSemiring).sum(scores).sum()
        return [found.cpu() for found in torch.autograd.grad(total, scores)]

    own, theirs = timing.seconds(
        {f"ours, {words} words": ours, "torch-struct": peer}, None, [None] * repeats
    ).values()
    return theirs / own


def main() -> None:
    parser = timing.arguments(__doc__, repeats=5)
    parser.add_argument("--device", default="cpu", help="of both charts")
    parser.add_argument("--grammar", default="wide", help="a shipped grammar or a file")
    args = parser.parse_args()
    warnings.simplefilter("ignore")
    grammar, device = read_grammar(args.grammar), choose_device(args.device)
    lengths = (20,) if args.quick else (20, 40)
    ratios = [ratio(grammar, words, device, timing.repeats(args)) for words in lengths]
    timing.report({"vs_torch_struct": min(ratios)}, as_json=args.json)


if __name__ == "__main__":
    main()
