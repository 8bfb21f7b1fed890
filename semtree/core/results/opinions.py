"""The opinions in a tree, and the polar words that it sets aside. Nothing else reads them off."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Annotated, Any, NamedTuple

from pydantic import Field

from semtree.core.grammar.definition import OpinionKind
from semtree.core.parse import Span
from semtree.core.results.schema import Stored
from semtree.core.results.tree import Node

STRONGEST = 3.0
PLAIN_STRENGTH = 2.0  # of any polar word, in a model that has no head for strength
_GROWTH = 0.15  # a text's strength grows with this power of its number of opinions


@dataclass(frozen=True)
class Target(Stored):
    """What an opinion is about. `text` is `original[start:end]`."""

    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Scaling(Stored):
    """An operator that makes an opinion stronger or weaker, such as "very" or "not"."""

    text: str
    rule: str
    factor: float


@dataclass(frozen=True)
class _PolarWords(Stored):
    start: int
    end: int
    text: str
    label: Annotated[str, Field(pattern="^(negative|positive)$")]
    node: Node

    def json_value(self, key: str, value: Any) -> Any:
        """The JSON form holds the whole node in its tree, so here it is only named."""
        if key == "node":
            return {name: getattr(value, name) for name in ("start", "end", "label", "rule")}
        return super().json_value(key, value)


@dataclass(frozen=True)
class Opinion(_PolarWords):
    """Praise, a complaint or a request. One with two targets occurs twice, once with each.

    `label` is "negative" or "positive", and a request is negative. `node` is where the tree gives
    the words that polarity.
    """

    target: Target | None = None
    kind: OpinionKind = "opinion"
    base_strength: float = PLAIN_STRENGTH  # of its words without their operators, unsigned
    scalings: tuple[Scaling, ...] = ()  # innermost first

    EXTRA_KEYS = ["target", "strength"]

    @property
    def strength(self) -> float:
        """From −3 to 3: the strength of its words, times the factor of each operator."""
        size = min(STRONGEST, self.base_strength * math.prod(s.factor for s in self.scalings))
        return round(size if self.label == "positive" else -size, 2)


@dataclass(frozen=True)
class Aside(_PolarWords):
    """Polar words that are not the writer's view, with the words that show it.

    `label` is the polarity that they have by themselves, and `node` the rule that sets them aside.
    """

    reason: str  # such as "hearsay"


class OpinionSpan(NamedTuple):
    """An opinion before its target is known. It covers words `start` to `end` - 1."""

    start: int
    end: int
    node: Node
    kind: OpinionKind = "opinion"
    scalings: tuple[Scaling, ...] = ()

    def own_words(self, leaves: Sequence[Node]) -> list[int]:
        """Return the positions of its polar words or parts, without its operators."""
        every, neutral = range(self.start, self.end), self.node.grammar.neutral
        own = [at for at in every if leaves[at].label != neutral and not leaves[at].is_operator]
        return own or list(every)

    def reaching(self, operator: Span) -> "OpinionSpan":
        return self._replace(start=min(self.start, operator[0]), end=max(self.end, operator[1]))


FindTargets = Callable[[Sequence[Node], OpinionSpan], Iterable[Span]]  # given the tree's leaves


def read_opinions(
    tree: Node, find_targets: FindTargets, word_strengths: Sequence[float] | None = None
) -> tuple[Opinion, ...]:
    """The losing side of a contrast is still an opinion, but what a rule sets aside is not."""
    leaves, opinions = tree.leaves(), []
    for span in _spans(tree, 0, [])[0]:
        place = _characters(tree, leaves, *_whole_words(leaves, span))
        base = PLAIN_STRENGTH
        if word_strengths is not None:
            base = round(fmean(word_strengths[at] for at in span.own_words(leaves)), 2)
        targets = [Target(*_characters(tree, leaves, *own)) for own in find_targets(leaves, span)]
        opinions += [
            Opinion(*place, span.node.polarity, span.node, target, span.kind, base, span.scalings)
            for target in targets or (None,)
        ]
    return tuple(opinions)


def read_asides(tree: Node) -> tuple[Aside, ...]:
    found: list[tuple[OpinionSpan, Node]] = []
    _spans(tree, 0, found)
    leaves, asides = tree.leaves(), []
    for span, node in sorted(found, key=lambda pair: pair[0].start):
        place = _characters(tree, leaves, *_whole_words(leaves, span))
        reason = tree.grammar.kinds[node.rule].title or node.rule
        asides.append(Aside(*place, span.node.polarity, node, reason))
    return tuple(asides)


def overall_strength(label: str, opinions: Iterable[Opinion]) -> float:
    """Return the strength of a text with this verdict, from −3 to 3.

    It starts midway between the mean and the greatest strength of the opinions that share the
    verdict. It grows slowly with their number, and shrinks with the strength of the others.
    """
    if label == "neutral":
        return 0.0
    sign = 1 if label == "positive" else -1
    sizes = list({(o.start, o.end): sign * o.strength for o in opinions}.values())
    agreeing = [size for size in sizes if size > 0] or [1.0]
    against = -sum(size for size in sizes if size < 0)
    share = sum(agreeing) / (sum(agreeing) + against)
    size = (fmean(agreeing) + max(agreeing)) / 2 * len(agreeing) ** _GROWTH * math.sqrt(share)
    return round(sign * min(size, STRONGEST), 2)


def _spans(
    node: Node, start: int, asides: list[tuple[OpinionSpan, Node]]
) -> tuple[list[OpinionSpan], int]:
    """Return the opinions below a node whose first word is `start`, and the end of its words.

    Those that a rule sets aside are added to `asides`, each with that rule's node.
    """
    polarity, grammar = node.polarity, node.grammar
    if not node.children:
        if polarity == "neutral":
            return [], start + 1
        kind = grammar.kinds[node.rule].opinion if node.role in grammar.parts else None
        return [OpinionSpan(start, start + 1, node, kind or "opinion")], start + 1
    left, right = node.children
    on_the_left, middle = _spans(left, start, asides)
    on_the_right, end = _spans(right, middle, asides)
    if left.polarity == right.polarity == "neutral":
        if polarity == "neutral":
            return [], end
        return [OpinionSpan(start, end, node, grammar.kinds[node.rule].opinion or "opinion")], end
    found = on_the_left + on_the_right
    forwards = left.polarity == "neutral"
    operator, words = (left, (start, middle)) if forwards else (right, (middle, end))
    if polarity == "neutral":
        asides += [(span.reaching(words), node) for span in found]
        return [], end
    if polarity not in (left.polarity, right.polarity):
        return [
            span if span.node.polarity == polarity else _acted_on(span, node, operator, words)
            for span in found
        ], end
    if grammar.labels[operator.label].scale is not None:
        nearest = 0 if forwards else -1
        found[nearest] = _acted_on(found[nearest], node, operator, words)
    return found, end


def _acted_on(span: OpinionSpan, node: Node, operator: Node, words: Span) -> OpinionSpan:
    """Take an operator into an opinion. Its rule may change the kind, and it the strength."""
    grammar = node.grammar
    factor = grammar.labels[operator.label].scale_of(operator.text)
    scaling = (Scaling(operator.text, node.rule, factor),) if factor != 1 else ()
    operand = node.children[node.children[0] is operator]
    keeps_polarity = node.polarity == operand.polarity != span.node.polarity
    return span.reaching(words)._replace(
        node=span.node if keeps_polarity else node,
        kind=grammar.kinds[node.rule].opinion or span.kind,
        scalings=span.scalings + scaling,
    )


def _characters(tree: Node, leaves: Sequence[Node], start: int, end: int) -> tuple[int, int, str]:
    first, last = leaves[start].start, leaves[end - 1].end
    return first, last, tree.text[first - tree.start : last - tree.start]


def _whole_words(leaves: Sequence[Node], span: OpinionSpan) -> Span:
    """Take in the rest of a contraction, and of the words that a lexicon entry matched."""
    start, end = span.start, span.end
    while start and _same_entry(leaves[start - 1], leaves[start], leaves[end - 1]):
        start -= 1
    while end < len(leaves) and _same_entry(leaves[end], leaves[end - 1], leaves[start]):
        end += 1
    before = leaves[start - 1] if start else None
    if before and before.end == leaves[start].start and before.text.isalpha():
        start -= leaves[start].is_operator or leaves[start].label in span.node.grammar.parts
    return start, end


def _same_entry(candidate: Node, edge: Node, far_edge: Node) -> bool:
    if not edge.entry or candidate.entry != edge.entry:
        return False
    extent = max(candidate.end, edge.end) - min(candidate.start, edge.start)
    if far_edge.entry == edge.entry:
        extent = max(candidate.end, far_edge.end) - min(candidate.start, far_edge.start)
    return extent <= len(edge.entry)
