"""A tree of boxes as an HTML figure: a drawing, and an outline that a narrow screen shows."""

import re

from semtree.render.boxes import Box
from semtree.render.dot import boxes_dot
from semtree.render.graphviz import dot_svg
from semtree.render.palette import css_colours, mark_colour
from semtree.util.quoting import in_html

_FITS_A_PHONE = 330  # points
_SIZE = re.compile(r'width="([\d.]+)pt" height="([\d.]+)pt"')


def figure(boxes: Box, title: str, *, deep: bool) -> str:
    """The drawing shrinks to fit only while its words stay legible; after that it scrolls."""
    svg = dot_svg(boxes_dot([boxes], deep=deep))
    width, height = map(float, _SIZE.findall(svg)[0])
    size = f"--width:{width:.0f}px"  # style.css scales it from this
    if not deep and width > height:  # a folded tree that stands upright is to be seen whole
        size += f";--least:0.62;--aspect:{width / height:.3f}"
    drawing, outline = f'<div class="drawing" style="{size}">{svg}</div>', ""
    if width > _FITS_A_PHONE:
        outline = f'<ul class="outline">{_outline(boxes)}</ul>'
    return f'<figure class="tree" tabindex="0" aria-label="{title}">{drawing}{outline}</figure>'


def _outline(box: Box) -> str:
    """The words run from top to bottom, each indented below its phrase."""
    title = f"<b>{in_html(box.title)}</b>" if box.children else in_html(box.title)
    gate = "" if box.edge is None else f"gate {box.edge:.2f}"
    note = in_html(", ".join(filter(None, (box.note.strip(), gate, box.mark))))
    style = css_colours(box.colour) + (f";--mark:{mark_colour(box.mark)}" if box.mark else "")
    children = "".join(map(_outline, box.children))
    return (
        f'<li><span class="box chip{" idle" * box.dashed}" style="{style}" '
        f'data-start="{box.start}" data-end="{box.end}">{title} <small>{note}</small></span>'
        + (f'<ul style="--line:{box.lines}">{children}</ul>' if children else "")
        + "</li>"
    )
