"""What a drawing shows: trees of boxes, made from semantic trees and from parses."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from semtree.core.grammar.definition import CANCELLED
from semtree.core.parse import Parse, Span
from semtree.core.results.explanation import Explanation, Node
from semtree.core.results.syntax_explanation import FIVE_CLASSES
from semtree.core.results.whatif import PinLabel
from semtree.render.folding import fold, is_flattened
from semtree.render.palette import LINE, Colour, class_colour, label_colour
from semtree.util.errors import SemtreeError

Marks = Mapping[tuple[int, int], str]  # a note for some nodes, by their start and end
CHANGED = "changed"


@dataclass(frozen=True)
class Box:
    start: int
    end: int
    title: str  # a leaf's words, or a phrase's label
    note: str
    colour: Colour
    children: tuple["Box", ...] = ()
    tip: str = ""  # never holds a user's text
    mark: str = ""
    dashed: bool = False
    edge: float | None = None  # a share, to show on the line to its parent
    lines: str = LINE  # the colour of the lines to its children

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
            title=node.grammar.labels[node.label].name if node.children else node.text,
            note=node.rule if node.children else leaf_note(node),
            colour=label_colour(node.label, node.grammar),
            children=tuple(map(box, node.children)),
            tip=_tip(node, joined=(node.start, node.end) not in words and not node.children),
            mark=marks.get((node.start, node.end), ""),
            dashed=node.rule == CANCELLED,
            lines=kind.colour if (kind := node.grammar.kinds.get(node.rule)) else LINE,
        )

    words = {(leaf.start, leaf.end) for leaf in tree.leaves()}
    kept = {span for span, mark in marks.items() if mark != CHANGED or span in words}
    return box(tree if full else fold(tree, kept))


def all_marks(explanation: Explanation, before: Explanation | None, *, full: bool) -> Marks:
    """Mark doubts, pins, and what differs from an earlier explanation of the same text."""
    marks = dict(doubt_marks(explanation))
    if before and before.text != explanation.text:
        raise SemtreeError("`before` must explain the same text")
    for new, old in zip(explanation.sentences, before.sentences if before else (), strict=False):
        marks |= changes(new.tree, old.tree, full=full)
    return {**marks, **pin_marks(explanation)}


def pin_marks(explanation: Explanation) -> Marks:
    return {(e.start, e.end): "pinned" for e in explanation.edits if isinstance(e, PinLabel)}


def doubt_marks(explanation: Explanation) -> Marks:
    """Mark the words that a close rival tree reads otherwise or, if there are none, the root."""
    marks: dict[tuple[int, int], str] = {}
    for sentence in explanation.sentences:
        if sentence.rival:
            words = [n for n in sentence.tree.differences(sentence.rival) if not n.children]
            marks |= {(node.start, node.end): "in doubt" for node in words or [sentence.tree]}
    return marks


def changes(tree: Node, before: Node, *, full: bool) -> Marks:
    """Mark the differences. A folded tree hides how propagation is bracketed, so that is none."""
    old = {(node.start, node.end) for node in before.walk()}
    return {
        (node.start, node.end): CHANGED
        for node in tree.differences(before)
        if full or not is_flattened(node) or (node.start, node.end) in old
    }


def parse_boxes(parse: Parse, marks: Marks | None = None, *, sentiment: bool = False) -> Box:
    """Places count words. With `sentiment`, the labels are SST's five."""

    def box(span: Span) -> Box:
        name = FIVE_CLASSES[int(parse.spans[span])] if sentiment else " ".join(parse.labels[span])
        colour = class_colour(name if sentiment else "neutral")
        children = tuple(map(box, parse.children(span)))
        title, note = (name or "phrase", "") if children else (parse.words[span[0]], name)
        note = "" if note == "neutral" else note
        return Box(*span, title, note, colour, children, mark=(marks or {}).get(span, ""))

    return box(parse.root)


def leaf_note(leaf: Node) -> str:
    """Name a word's role, unless it is plainly neutral."""
    labels = leaf.grammar.labels
    if leaf.rule == CANCELLED and leaf.role:
        return f"idle {labels[leaf.role].name}"
    if leaf.role in leaf.grammar.parts and leaf.role != leaf.label:
        return leaf.rule  # a part that is complete by itself
    return "" if leaf.label == leaf.grammar.neutral else labels[leaf.label].name


def _tip(node: Node, *, joined: bool) -> str:
    neutral = node.grammar.neutral
    if joined and node.label == neutral:
        return f"Neutral words. Probability of each: at least {node.probability:.0%}"
    if node.children:
        plain = len(node.children) > 2
        labels = [child.label for child in node.children if not plain or child.label != neutral]
        rule = f"{node.rule}: {' '.join(labels)} → {node.label}"
    else:
        rule = f"word: {leaf_note(node) or 'neutral'}"
    return f"{rule[0].upper()}{rule[1:]}. Probability {node.probability:.0%}"
