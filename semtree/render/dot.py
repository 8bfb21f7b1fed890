"""Trees in Graphviz's DOT language."""

import textwrap
from collections.abc import Iterator, Sequence
from itertools import pairwise

from semtree.render.boxes import Box
from semtree.render.palette import FAINT_INK, INK, LINE, mark_colour
from semtree.util.quoting import in_html, shortened

# The width of the row of leaves, in characters, from which a tree is laid out otherwise.
_CROWDED, _WIDEST = 90, 260
_LINE_LENGTH = {"roomy": 18, "crowded": 11, "on its side": 36}


def boxes_dot(trees: Sequence[Box], *, deep: bool, caption: str = "") -> str:
    """A crowded row wraps its words more, or breaks up if the tree is deep. A wider one turns."""
    leaves = [box for tree in trees for box in tree.walk() if not box.children]
    crowded = _width(leaves, _LINE_LENGTH["roomy"]) > _CROWDED
    staggered = deep and crowded and len(trees) == 1
    turned = not staggered and _width(leaves, _LINE_LENGTH["crowded"]) > _WIDEST
    layout = "on its side" if turned else "crowded" if crowded and not staggered else "roomy"
    lines = [
        f"graph [rankdir={'LR' if turned else 'TB'}, ordering=out, nodesep=0.1, ranksep=0.2,"
        ' pad=0.1, bgcolor="transparent", outputorder=edgesfirst]',
        'node [shape=box, style="rounded,filled", fontname="Helvetica,Arial,sans-serif",'
        f' fontsize=12, fontcolor="{INK}", margin="0.1,0.04", height=0.3, width=0.3, penwidth=1.3]',
        f'edge [color="{LINE}", penwidth=1.2, arrowhead=none]',
        *(line for tree in trees for line in _statements(tree, _LINE_LENGTH[layout])),
        *([] if staggered else [_in_a_row(leaves)]),
    ]
    if caption:
        font = f'fontname="Helvetica,Arial,sans-serif", fontsize=11, fontcolor="{LINE}"'
        lines.append(f"graph [label=<{_escaped(caption)}>, {font}]")
    return "digraph semtree {\n" + "".join(f"  {line};\n" for line in lines) + "}\n"


def _width(leaves: Sequence[Box], line_length: int) -> int:
    least = (8 if leaf.note else 2 for leaf in leaves)  # a note is about as wide as "negative"
    lengths = map(max, (len(leaf.title) for leaf in leaves), least)
    return sum(3 + min(length, line_length) for length in lengths)


def _name(box: Box) -> str:
    return f"n{box.start}_{box.end}"


def _statements(tree: Box, line_length: int) -> Iterator[str]:
    for box in tree.walk():
        fill, border = box.colour
        style = ', style="rounded,filled,dashed"' if box.dashed else ""
        kind = "phrase" if box.children else "leaf"
        if box.mark:
            border, kind, style = mark_colour(box.mark), f"{kind} marked", f"{style}, penwidth=2.8"
        yield (
            f'{_name(box)} [label=<{_label(box, line_length)}>, fillcolor="{fill}",'
            f' color="{border}", tooltip="{box.tip or " "}", class="{kind}"{style}]'
        )
    # With all nodes declared first, an SVG lists the words in reading order.
    for box in tree.walk():
        for child in box.children:
            yield f"{_name(box)} -> {_name(child)}{_edge(child, box.lines)}"


def _edge(child: Box, colour: str) -> str:
    if child.edge is None:
        return "" if colour == LINE else f' [color="{colour}", penwidth=1.8]'
    return (
        f' [penwidth={0.4 + 5 * child.edge**2:.1f}, label=" {child.edge:.2f}", fontsize=10,'
        f' fontname="Helvetica,Arial,sans-serif", fontcolor="{LINE}"]'
    )


def _label(box: Box, line_length: int) -> str:
    words = " ".join(shortened(word, 40) for word in box.title.split())
    unbroken = map(len, words.split() if not box.children else [words])
    width = min(max([line_length, *unbroken]), max(line_length, _LINE_LENGTH["roomy"]))
    lines = textwrap.wrap(words, width, break_on_hyphens=False) or ["\ufffd"]
    title = "<br/>".join(map(_escaped, lines))
    notes = [_escaped(shortened(box.note, 40))] if box.note.strip() else []
    notes += [f"<i>{box.mark}</i>"] if box.mark else []
    small = "".join(f'<br/><font point-size="10" color="{FAINT_INK}">{n}</font>' for n in notes)
    return (f"<b>{title}</b>" if box.children else title) + small


def _escaped(text: str) -> str:
    # Graphviz expands backslash sequences such as \N even in HTML labels.
    return in_html(text).replace("\\", "\\\\") or "\ufffd"


def _in_a_row(leaves: Sequence[Box]) -> str:
    order = "".join(f"{_name(a)} -> {_name(b)} [style=invis]; " for a, b in pairwise(leaves))
    return f"{{rank=same; {order or _name(leaves[0])}}}"
