"""Turn an explanation into text, data or a drawing."""

from semtree.render.formats import (
    FORMATS,
    export,
    reason,
    to_brackets,
    to_dot,
    to_html,
    to_json,
    to_png,
    to_svg,
    to_text,
)
from semtree.render.reasoning import reasoning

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
