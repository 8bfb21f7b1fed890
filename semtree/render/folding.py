"""Flatten polarity propagation for drawing, as in Figure 4 of the paper."""

from collections.abc import Container
from dataclasses import replace
from itertools import groupby

from semtree.core.results.explanation import Node


def fold(node: Node, kept: Container[tuple[int, int]] = ()) -> Node:
    """Merge each chain of propagation into one node, and each run of neutral words into a leaf.

    The result is for display only: a node may have any number of children. Nodes whose
    start and end are in `kept` stay.
    """
    if not node.children:
        return node
    if _drawn(node) == "as one word" and not any(_is_kept(x, kept) for x in list(node.walk())[1:]):
        return replace(node, children=(), role=node.label)
    if not is_flattened(node):
        return replace(node, children=tuple(fold(child, kept) for child in node.children))
    children: list[Node] = []
    flat = [part for child in node.children for part in _parts(child, kept)]
    neutral = node.grammar.neutral
    for plain, group in groupby(flat, key=lambda p: p.role == neutral and not _is_kept(p, kept)):
        parts = list(group)
        children += [_joined(node, parts)] if plain else (fold(part, kept) for part in parts)
    worded = [child for child in children if child.label != neutral or _has_word(child.text)]
    if len(worded) == 1 and worded[0].children and not _is_kept(worded[0], kept):
        # A step that only adds punctuation is not worth a level of its own.
        at = children.index(worded[0])
        children[at : at + 1] = worded[0].children
        return replace(node, rule=worded[0].rule, children=tuple(children))
    return children[0] if len(children) == 1 else replace(node, children=tuple(children))


def is_flattened(node: Node) -> bool:
    """Whether a node only passes a label up, so that a folded tree hides its bracket."""
    return _drawn(node) == "flattened"


def _drawn(node: Node) -> str:
    return node.grammar.kinds[node.rule].drawn if node.children else ""


def _is_kept(node: Node, kept: Container[tuple[int, int]]) -> bool:
    return (node.start, node.end) in kept


def _has_word(text: str) -> bool:
    return any(map(str.isalnum, text))


def _parts(node: Node, kept: Container[tuple[int, int]]) -> list[Node]:
    if not is_flattened(node) or _is_kept(node, kept):
        return [node]
    return [part for child in node.children for part in _parts(child, kept)]


def _joined(parent: Node, words: list[Node]) -> Node:
    start, end = words[0].start, words[-1].end
    text = parent.text[start - parent.start : end - parent.start]
    return replace(words[0], end=end, text=text, probability=min(w.probability for w in words))
