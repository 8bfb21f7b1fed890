"""What a back end is given: labels as numbers, and the unary step already taken."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from torch import Tensor


@dataclass(frozen=True)
class RuleTable:
    """Binary rules as (left, right, parent) label numbers."""

    rules: tuple[tuple[int, int, int], ...]
    labels: int


class Problem(NamedTuple):
    """A batch of CKY problems. A word scores its `leaf` and its `node`."""

    table: RuleTable
    lengths: Tensor  # [batch]
    leaf: Tensor  # [batch, word, label]
    node: Tensor  # [batch, first, last, label]
    side: Tensor  # [batch, word, 2, label]
    binary: Tensor  # [batch, rule]


class Inside(NamedTuple):
    """Differentiable log inside values. Most callers need only those of whole sentences."""

    roots: Tensor  # [batch, label]
    spans: Callable[[], Tensor]  # [batch, first, last, label], -inf in padding


class Backend(Protocol):
    def inside(self, problem: Problem) -> Inside: ...

    def viterbi(self, problem: Problem, root: Tensor) -> Tensor:
        """Return the best tree's labels [batch, first, last], with -1 where it has no node.

        `root` [batch, label] is added to the score of the root.
        """
