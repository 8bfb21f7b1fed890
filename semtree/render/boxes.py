"""What a drawing shows: trees of boxes, made from semantic trees and from parses."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from semtree.explanation import Node
from semtree.grammar import NAMES
from semtree.parse import Parse, Span
from semtree.render.folding import fold
from semtree.syntax.explanation import FIVE_CLASSES

Marks = Mapping[tuple[int, int], str]  # a note for some nodes, by their start and end
CHANGED = "changed"
SHADES = dict(zip(FIVE_CLASSES, ("NN", "N", "O", "P", "PP"), strict=True))


@dataclass(frozen=True)
class Box:
    start: int
    end: int
    title: str  # a leaf's words, or a phrase's label
    note: str
    label: str  # which gives its colour
    children: tuple["Box", ...] = ()
    tip: str = ""  # never holds a user's text
    mark: str = ""
    dashed: bool = False
    edge: float | None = None  # a share, to show on the line to its parent

    def walk(self) -> Iterator["Box"]:
        yield self
        for child in self.children:
            yield from child.walk()


def tree_boxes(tree: Node, *, full: bool, marks: Marks | None = None) -> Box:
    marks = marks or {}

    def box(node: Node) -> Box:
        return Box(
            node.start,
            node.end,
            title=NAMES[node.label] if node.children else node.text,
            note=node.rule if node.children else leaf_note(node),
            label=node.label,
            children=tuple(map(box, node.children)),
            tip=_tip(node, joined=(node.start, node.end) not in words and not node.children),
            mark=marks.get((node.start, node.end), ""),
            dashed=node.rule == "cancelled",
        )

    words = {(leaf.start, leaf.end) for leaf in tree.leaves()}
    kept = {span for span, mark in marks.items() if mark != CHANGED or span in words}
    return box(tree if full else fold(tree, kept))


def changes(tree: Node, before: Node, *, full: bool) -> Marks:
    """Mark the differences. A folded tree hides how propagation is bracketed, so that is none."""
    old = {(node.start, node.end) for node in before.walk()}
    return {
        (node.start, node.end): CHANGED
        for node in tree.differences(before)
        if full or node.rule != "propagation" or (node.start, node.end) in old
    }


def parse_boxes(parse: Parse, marks: Marks | None = None, *, sentiment: bool = False) -> Box:
    """Places count words. With `sentiment`, the labels are SST's five."""

    def box(span: Span) -> Box:
        name, label = " ".join(parse.labels[span]), "O"
        if sentiment:
            label = SHADES[name := FIVE_CLASSES[int(parse.spans[span])]]
        children = tuple(map(box, parse.children(span)))
        title, note = (name, "") if children else (parse.words[span[0]], name)
        note = "" if note == "neutral" else note
        return Box(*span, title, note, label, children, mark=(marks or {}).get(span, ""))

    return box(parse.root)


def leaf_note(leaf: Node) -> str:
    """Name a word's role, unless it is plainly neutral."""
    if leaf.rule == "cancelled" and leaf.role:
        return f"idle {NAMES[leaf.role]}"
    return "" if leaf.label == "O" else NAMES[leaf.label]


def _tip(node: Node, *, joined: bool) -> str:
    if joined:
        return f"Neutral words. Probability of each: at least {node.probability:.0%}"
    if node.children:
        plain = len(node.children) > 2
        labels = [child.label for child in node.children if not plain or child.label != "O"]
        rule = f"{node.rule}: {' '.join(labels)} → {node.label}"
    else:
        rule = f"word: {leaf_note(node) or 'neutral'}"
    return f"{rule[0].upper()}{rule[1:]}. Probability {node.probability:.0%}"
