"""Turn an explanation into text, data or a drawing."""

from semtree.render.brackets import to_brackets
from semtree.render.dot import to_dot
from semtree.render.formats import FORMATS, export, to_json
from semtree.render.graphviz import to_png, to_svg
from semtree.render.html import to_html
from semtree.render.reasoning import reason, reasoning
from semtree.render.terminal import to_text

__all__ = [
    "FORMATS",
    "export",
    "reason",
    "reasoning",
    "to_brackets",
    "to_dot",
    "to_html",
    "to_json",
    "to_png",
    "to_svg",
    "to_text",
]
