"""What a back end is given: labels as numbers, and the unary step already taken."""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

from torch import Tensor


@dataclass(frozen=True)
class RuleTable:
    """Binary rules as (left, right, parent) label numbers."""

    rules: tuple[tuple[int, int, int], ...]
    labels: int


class Problem(NamedTuple):
    """A batch of CKY problems. The diagonal of `node` holds each leaf's whole score."""

    table: RuleTable
    lengths: Tensor  # [batch]
    node: Tensor  # [batch, first, last, label]
    side: Tensor  # [batch, word, 2, label]
    binary: Tensor  # [batch, rule]


class Backend(Protocol):
    def inside(self, problem: Problem) -> Tensor:
        """Return differentiable log inside values [batch, first, last, label], -inf in padding."""

    def viterbi(self, problem: Problem, root: Tensor) -> Tensor:
        """Return the best tree's labels [batch, first, last], with -1 where it has no node.

        `root` [batch, label] is added to the score of the root.
        """
