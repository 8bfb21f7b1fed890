"""The file formats of an explanation, by name."""

import json

from semtree.errors import SemtreeError
from semtree.explanation import Explanation
from semtree.render.brackets import to_brackets
from semtree.render.dot import to_dot
from semtree.render.graphviz import to_png, to_svg
from semtree.render.html import to_html
from semtree.render.terminal import to_text

FORMATS = ("text", "json", "ptb", "dot", "svg", "png", "html")
_FOLDABLE = {"text": to_text, "dot": to_dot, "svg": to_svg, "html": to_html}


def to_json(explanation: Explanation) -> str:
    text = json.dumps(explanation.to_dict(), ensure_ascii=False, allow_nan=False)
    return text.encode(errors="backslashreplace").decode()  # lone surrogates become JSON escapes


def export(explanation: Explanation, format: str, *, full: bool = False) -> bytes:
    """Return the content of a file in one of `FORMATS`. JSON and brackets are never folded."""
    if format == "png":
        return to_png(explanation, full=full)
    if format in _FOLDABLE:
        text = _FOLDABLE[format](explanation, full=full)
    elif format in FORMATS:
        text = to_json(explanation) if format == "json" else to_brackets(explanation)
    else:
        raise SemtreeError(f"no format {format!r}: choose one of {', '.join(FORMATS)}")
    return text.rstrip("\n").encode() + b"\n"
