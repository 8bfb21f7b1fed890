"""Flatten polarity propagation for drawing, as in Figure 4 of the paper."""

from collections.abc import Container
from dataclasses import replace
from itertools import groupby

from semtree.explanation import Node


def fold(node: Node, kept: Container[tuple[int, int]] = ()) -> Node:
    """Merge each chain of propagation into one node, and each run of neutral words into a leaf.

    The result is for display only: a node may have any number of children. Nodes whose
    start and end are in `kept` stay.
    """
    if not node.children:
        return node
    if node.rule != "propagation":
        return replace(node, children=tuple(fold(child, kept) for child in node.children))
    children: list[Node] = []
    flat = [part for child in node.children for part in _parts(child, kept)]
    for plain, group in groupby(flat, key=lambda p: p.role == "O" and (p.start, p.end) not in kept):
        parts = list(group)
        children += [_joined(node, parts)] if plain else (fold(part, kept) for part in parts)
    worded = [child for child in children if child.label != "O" or _has_word(child.text)]
    if len(worded) == 1 and worded[0].children and (worded[0].start, worded[0].end) not in kept:
        # A step that only adds punctuation is not worth a level of its own.
        at = children.index(worded[0])
        children[at : at + 1] = worded[0].children
        return replace(node, rule=worded[0].rule, children=tuple(children))
    return children[0] if len(children) == 1 else replace(node, children=tuple(children))


def _has_word(text: str) -> bool:
    return any(map(str.isalnum, text))


def _parts(node: Node, kept: Container[tuple[int, int]]) -> list[Node]:
    if node.rule != "propagation" or (node.start, node.end) in kept:
        return [node]
    return [part for child in node.children for part in _parts(child, kept)]


def _joined(parent: Node, words: list[Node]) -> Node:
    start, end = words[0].start, words[-1].end
    text = parent.text[start - parent.start : end - parent.start]
    return replace(words[0], end=end, text=text, probability=min(w.probability for w in words))
