"""Trees in Graphviz's DOT language."""

import textwrap
from collections.abc import Iterator, Sequence
from itertools import pairwise

from semtree.explanation import Explanation, Node
from semtree.grammar import NAMES
from semtree.render.folding import fold
from semtree.render.palette import FAINT_INK, INK, LINE, colour
from semtree.render.quoting import in_html, shortened

_WIDEST = 100  # characters in the row of leaves
_LINE_LENGTH = {"TB": 18, "LR": 36}


def to_dot(explanation: Explanation, *, full: bool = False, sentence: int | None = None) -> str:
    """Draw every sentence's tree, or the one at that position. `full` leaves nothing folded."""
    chosen = explanation.sentences if sentence is None else [explanation.sentences[sentence]]
    trees = [s.tree if full else fold(s.tree) for s in chosen]
    leaves = [leaf for tree in trees for leaf in tree.leaves()]
    width = sum(3 + min(max(len(leaf.text), 7), _LINE_LENGTH["TB"]) for leaf in leaves)
    # A wide tree is turned on its side, unless it is also deep: then its leaves leave their row.
    staggered = full and width > _WIDEST and len(trees) == 1
    direction = "TB" if width <= _WIDEST or staggered else "LR"
    lines = [
        f"graph [rankdir={direction}, ordering=out, nodesep=0.12, ranksep=0.3, pad=0.1,"
        ' bgcolor="transparent", outputorder=edgesfirst]',
        'node [shape=box, style="rounded,filled", fontname="Helvetica,Arial,sans-serif",'
        f' fontsize=12, fontcolor="{INK}", margin="0.1,0.04", height=0.3, width=0.3, penwidth=1.3]',
        f'edge [color="{LINE}", penwidth=1.2, arrowhead=none]',
        *(line for tree in trees for line in _statements(tree, direction)),
        *([] if staggered else [_in_a_row(leaves)]),
    ]
    return "digraph semtree {\n" + "".join(f"  {line};\n" for line in lines) + "}\n"


def _name(node: Node) -> str:
    return f"n{node.start}_{node.end}"


def _statements(tree: Node, direction: str) -> Iterator[str]:
    for node in tree.walk():
        fill, border = colour(node.label)
        dashed = ', style="rounded,filled,dashed"' if node.rule == "cancelled" else ""
        kind = "phrase" if node.children else "leaf"
        yield (
            f'{_name(node)} [label=<{_label(node, direction)}>, fillcolor="{fill}",'
            f' color="{border}", tooltip=" ", class="{kind}"{dashed}]'
        )
    # With all nodes declared first, an SVG lists the words in reading order.
    for node in tree.walk():
        yield from (f"{_name(node)} -> {_name(child)}" for child in node.children)


def _label(node: Node, direction: str) -> str:
    if node.children:
        title, note = f"<b>{NAMES[node.label]}</b>", node.rule
    else:
        words = " ".join(shortened(word, 40) for word in node.text.split())
        lines = textwrap.wrap(words, _LINE_LENGTH[direction], break_on_hyphens=False) or ["\ufffd"]
        # Graphviz expands backslash sequences such as \N even in HTML labels.
        title = "<br/>".join(in_html(line).replace("\\", "\\\\") for line in lines)
        note = leaf_note(node)
    small = f'<br/><font point-size="10" color="{FAINT_INK}">{note}</font>'
    return title + small if note else title


def leaf_note(leaf: Node) -> str:
    """Name a word's role, unless it is plainly neutral."""
    if leaf.rule == "cancelled" and leaf.role:
        return f"idle {NAMES[leaf.role]}"
    return "" if leaf.label == "O" else NAMES[leaf.label]


def _in_a_row(leaves: Sequence[Node]) -> str:
    order = "".join(f"{_name(a)} -> {_name(b)} [style=invis]; " for a, b in pairwise(leaves))
    return f"{{rank=same; {order or _name(leaves[0])}}}"
