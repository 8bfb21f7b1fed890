"""Check the chart's tensor back end against the processor's kernels, and time both."""

import sys
from collections.abc import Callable
from functools import partial

import timing
import torch
from torch import Tensor

from semtree.chart import Potentials, TreeDistribution, numba_backend, torch_backend
from semtree.chart.problem import Backend
from semtree.core.grammar.files import read_grammar

_NEVER = -1e9  # a forbidden rule's score in the dense chart, whose gradient -inf would spoil


def dense_log_partition(potentials: Potentials) -> Tensor:
    """The textbook CKY, in which every triple of labels is a rule. No sentence may be padded."""
    grammar, (word, unary, node, side, binary) = potentials.grammar, potentials.parts
    batch, words, _, labels = node.shape
    index = grammar.index
    left, right, parent = zip(*([index[x] for x in r.symbols] for r in grammar.binary), strict=True)
    rules = node.new_full((batch, labels, labels, labels), _NEVER)
    rules[:, parent, left, right] = binary
    steps = node.new_full((batch, labels, len(grammar.roles)), _NEVER)
    above = [index[rule.parent] for rule in grammar.unary]
    steps[:, above, [grammar.role_index[rule.role] for rule in grammar.unary]] = unary
    leaves = (word[:, :, None] + steps[:, None]).logsumexp(-1) + node.diagonal(0, 1, 2).mT
    lefts, rights = [leaves + side[:, :, 0]], [leaves + side[:, :, 1]]  # by width
    for width in range(1, words):
        firsts = torch.stack([cells[:, : words - width] for cells in lefts], 2)
        seconds = torch.stack([rights[width - 1 - k][:, k + 1 :] for k in range(width)], 2)
        pairs = (firsts[..., None] + seconds[..., None, :]).logsumexp(2)
        cells = (pairs[:, :, None] + rules[:, None]).flatten(-2).logsumexp(-1)
        lefts.append(cells + node.diagonal(width, 1, 2).mT)
        rights.append(lefts[-1])
    return lefts[-1][:, 0, [index[root] for root in grammar.roots]].logsumexp(-1)


def log_partition(backend: Backend, potentials: Potentials) -> Tensor:
    return TreeDistribution(potentials, backend).log_partition


def with_gradients(score: Callable[[Potentials], Tensor], given: Potentials) -> list[Tensor]:
    """Return the values and their gradients on the processor, which waits for a GPU to finish."""
    parts = [part.detach().requires_grad_() for part in given.parts]
    values = score(given.with_parts(*parts))
    return [x.cpu() for x in (values.detach(), *torch.autograd.grad(values.sum(), parts))]


def placed(given: Potentials, device: str, dtype: torch.dtype) -> Potentials:
    parts = (part.to(device, dtype) for part in given.parts)
    return Potentials(given.grammar, given.lengths.to(device), *parts)


def compare(batch: int, words: int, device: str, repeats: int) -> dict[str, float]:
    """Stop if the three charts disagree. Otherwise, return the ratios of their times."""
    blank = Potentials.zeros(read_grammar("wide"), torch.full((batch,), words), words)
    here = blank.with_parts(*map(torch.randn_like, blank.parts))
    there = placed(here, device, torch.float32)
    charts: dict[str, Callable[[None], list[Tensor]]] = {
        "kernels": lambda _: with_gradients(partial(log_partition, numba_backend), here),
        "tensors": lambda _: with_gradients(partial(log_partition, torch_backend), there),
        "dense": lambda _: with_gradients(dense_log_partition, there),
    }
    wanted = charts["kernels"](None)
    for name in ("tensors", "dense"):
        torch.testing.assert_close(charts[name](None), wanted, atol=2e-3, rtol=2e-3)
    # In double precision, so that rounding does not choose between two nearly equal trees.
    ours = TreeDistribution(placed(here, device, torch.float64), torch_backend)
    if ours.best_trees() != TreeDistribution(placed(here, "cpu", torch.float64)).best_trees():
        raise SystemExit(f"the best trees of {words} words differ between the back ends")
    seconds = timing.seconds(charts, None, [None] * repeats)
    return {
        f"tensors_vs_dense_{words}": seconds["dense"] / seconds["tensors"],
        f"tensors_vs_kernels_{words}": seconds["kernels"] / seconds["tensors"],
    }


def main() -> None:
    parser = timing.arguments(__doc__, repeats=5)
    parser.add_argument("--device", default="cuda", help="of the tensor back end and the dense CKY")
    args = parser.parse_args()
    if args.device.startswith("cuda"):
        if not torch.cuda.is_available():
            raise SystemExit("PyTorch finds no CUDA device; --device cpu runs the same checks")
        print(torch.cuda.get_device_name(args.device), file=sys.stderr)
    torch.manual_seed(0)
    shapes = [(4, 12)] if args.quick else [(96, 20), (36, 40), (9, 80)]  # as the models batch
    ratios: dict[str, float] = {}
    for batch, words in shapes:
        ratios |= compare(batch, words, args.device, timing.repeats(args))
    timing.report(ratios, as_json=args.json)


if __name__ == "__main__":
    main()
