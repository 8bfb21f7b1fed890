"""The opinions in a tree, and the polar words that it sets aside. Nothing else reads them off."""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Annotated, Any, NamedTuple

from pydantic import Field

from semtree.core.grammar.definition import OpinionKind
from semtree.core.parse import Span
from semtree.core.results.schema import Stored
from semtree.core.results.tree import FlatTree, Node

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
    node: int  # its position in the `FlatTree`
    label: str  # that node's polarity
    kind: OpinionKind = "opinion"
    scalings: tuple[Scaling, ...] = ()

    def own_words(self, tree: FlatTree) -> list[int]:
        """Return the positions of its polar words or parts, without its operators."""
        every, operators = range(self.start, self.end), tree.grammar.operators
        own = [at for at in telling_words(tree, every) if tree.word_labels[at] not in operators]
        return own or list(every)

    def reaching(self, operator: Span) -> "OpinionSpan":
        return self._replace(start=min(self.start, operator[0]), end=max(self.end, operator[1]))


def telling_words(tree: FlatTree, words: Iterable[int]) -> tuple[int, ...]:
    """Return those of an opinion's words from which its target is found: all but neutral ones."""
    return tuple(at for at in words if tree.word_labels[at] != tree.grammar.neutral)


FindTargets = Callable[[FlatTree, OpinionSpan], Iterable[Span]]


def read_opinions(
    tree: FlatTree, find_targets: FindTargets, word_strengths: Sequence[float] | None = None
) -> tuple[Opinion, ...]:
    """The losing side of a contrast is still an opinion, but what a rule sets aside is not."""
    opinions = []
    for span in _spans(tree)[0]:
        place, node = tree.characters(*_whole_words(tree, span)), tree.node(span.node)
        base = PLAIN_STRENGTH
        if word_strengths is not None:
            base = round(fmean([word_strengths[at] for at in span.own_words(tree)]), 2)
        targets = [Target(*tree.characters(*own)) for own in find_targets(tree, span)]
        opinions += [
            Opinion(*place, span.label, node, target, span.kind, base, span.scalings)
            for target in targets or (None,)
        ]
    return tuple(opinions)


def read_asides(tree: FlatTree) -> tuple[Aside, ...]:
    asides = []
    for span, at in sorted(_spans(tree)[1], key=lambda pair: pair[0].start):
        place, rule = tree.characters(*_whole_words(tree, span)), tree.rules[at]
        reason = tree.grammar.kinds[rule].title or rule
        asides.append(Aside(*place, span.label, tree.node(at), reason))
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


def _spans(tree: FlatTree) -> tuple[list[OpinionSpan], list[tuple[OpinionSpan, int]]]:
    """Return a tree's opinions, and those that a rule sets aside, each with that rule's node."""
    grammar = tree.grammar
    polarities = [grammar.labels[label].polarity for label in tree.labels]
    found: list[OpinionSpan] = []  # of the subtrees so far, so those of a node's children are last
    asides: list[tuple[OpinionSpan, int]] = []
    for at, ((start, end), polarity) in enumerate(zip(tree.spans, polarities, strict=True)):
        if end - start == 1:
            if polarity != "neutral":
                is_part = tree.roles[start] in grammar.parts
                kind = grammar.kinds[tree.rules[at]].opinion if is_part else None
                found.append(OpinionSpan(start, end, at, polarity, kind or "opinion"))
            continue
        left, right = tree.children(at)
        if polarities[left] == polarities[right] == "neutral":
            if polarity != "neutral":
                kind = grammar.kinds[tree.rules[at]].opinion
                found.append(OpinionSpan(start, end, at, polarity, kind or "opinion"))
            continue
        operator, operand = (left, right) if polarities[left] == "neutral" else (right, left)
        first = bisect_left(found, start, key=lambda span: span.start)
        if polarity == "neutral":
            asides += [(span.reaching(tree.spans[operator]), at) for span in found[first:]]
            del found[first:]
        elif polarity not in (polarities[left], polarities[right]):
            found[first:] = [
                span if span.label == polarity else _acted_on(span, tree, at, operator, operand)
                for span in found[first:]
            ]
        elif grammar.labels[tree.labels[operator]].scale is not None:
            nearest = first if operator == left else -1
            found[nearest] = _acted_on(found[nearest], tree, at, operator, operand)
    return found, asides


def _acted_on(
    span: OpinionSpan, tree: FlatTree, node: int, operator: int, operand: int
) -> OpinionSpan:
    """Take an operator into an opinion. Its rule may change the kind, and it the strength."""
    grammar, rule, words = tree.grammar, tree.rules[node], tree.spans[operator]
    *_, text = tree.characters(*words)
    factor = grammar.labels[tree.labels[operator]].scale_of(text)
    span = span.reaching(words)._replace(
        kind=grammar.kinds[rule].opinion or span.kind,
        scalings=span.scalings + ((Scaling(text, rule, factor),) if factor != 1 else ()),
    )
    polarity = grammar.polarity(tree.labels[node])
    keeps_polarity = polarity == grammar.polarity(tree.labels[operand]) != span.label
    return span if keeps_polarity else span._replace(node=node, label=polarity)


def _whole_words(tree: FlatTree, span: OpinionSpan) -> Span:
    """Take in the rest of a contraction, and of the words that a lexicon entry matched."""
    start, end = span.start, span.end
    while start and _same_entry(tree, start - 1, start, end - 1):
        start -= 1
    while end < len(tree.starts) and _same_entry(tree, end, end - 1, start):
        end += 1
    if start and tree.ends[start - 1] == tree.starts[start]:
        can_be_clitic = tree.word_labels[start] in (*tree.grammar.operators, *tree.grammar.parts)
        start -= can_be_clitic and tree.characters(start - 1, start)[2].isalpha()
    return start, end


def _same_entry(tree: FlatTree, candidate: int, edge: int, far_edge: int) -> bool:
    """Whether a word beside the edge of an opinion belongs to the entry that the edge does."""
    entry = tree.entries[edge]
    if not entry or tree.entries[candidate] != entry:
        return False
    first, last = sorted((candidate, far_edge if tree.entries[far_edge] == entry else edge))
    return tree.ends[last] - tree.starts[first] <= len(entry)
