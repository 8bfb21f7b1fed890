"""The file formats of an explanation of either kind.

`full` leaves no semantic tree folded. `before` is the same text without its what-ifs, and a
drawing marks what differs from it.
"""

import json

from semtree.core.results.explanation import Explanation
from semtree.core.results.syntax_explanation import SyntaxExplanation
from semtree.core.results.whatif import SwitchOff
from semtree.render import brackets, html, syntax, terminal
from semtree.render.boxes import all_marks, tree_boxes
from semtree.render.dot import boxes_dot
from semtree.render.graphviz import dot_png, dot_svg
from semtree.render.reasoning import deciding_step
from semtree.util.errors import SemtreeError
from semtree.util.quoting import shortened

AnyExplanation = Explanation | SyntaxExplanation
FORMATS = ("text", "json", "ptb", "dot", "svg", "png", "html")
MOST_WORDS = 1_500  # in one picture


def reason(explanation: AnyExplanation) -> str:
    """Return what decides the leading sentence, in one line."""
    if isinstance(explanation, SyntaxExplanation):
        return syntax.reason(explanation)
    return deciding_step(explanation)


def to_text(explanation: AnyExplanation, *, full: bool = False) -> str:
    """Return the verdict, an outline of each tree and the reasoning. `full` folds no node."""
    if isinstance(explanation, SyntaxExplanation):
        return syntax.to_text(explanation)
    return terminal.to_text(explanation, full=full)


def to_brackets(explanation: AnyExplanation) -> str:
    """Return a bracketed tree for each sentence, one a line."""
    if isinstance(explanation, SyntaxExplanation):
        return syntax.to_brackets(explanation)
    return brackets.to_brackets(explanation)


def to_html(
    explanation: AnyExplanation, *, full: bool = False, before: Explanation | None = None
) -> str:
    """Return a page that needs no other file and runs no script."""
    return html.page(shortened(explanation.text, 60), _body(explanation, full, before))


def to_html_fragment(explanation: AnyExplanation) -> str:
    """Return the body of `to_html`, as a notebook shows it."""
    return html.styled(_body(explanation, full=False))


def _body(explanation: AnyExplanation, full: bool, before: Explanation | None = None) -> str:
    if isinstance(explanation, SyntaxExplanation):
        return syntax.body(explanation)
    return html.body(explanation, full=full, before=before)


def to_json(explanation: AnyExplanation) -> str:
    """Return the JSON form, which `Explanation.from_dict` reads after `json.loads`."""
    text = json.dumps(explanation.to_dict(), ensure_ascii=False, allow_nan=False)
    return text.encode(errors="backslashreplace").decode()  # lone surrogates become JSON escapes


def to_dot(
    explanation: AnyExplanation,
    *,
    full: bool = False,
    sentence: int | None = None,
    before: Explanation | None = None,
) -> str:
    """Return the trees in Graphviz's DOT language.

    Args:
        explanation: What to draw.
        full: Draw every node, and fold no chain of propagation into one.
        sentence: The position of the only sentence to draw.
        before: The same text without its what-ifs. The drawing marks what differs from it.
    """
    chosen = range(len(explanation.sentences)) if sentence is None else [sentence]
    if isinstance(explanation, SyntaxExplanation):
        trees = [explanation.sentences[at].tree for at in chosen]
        return boxes_dot(list(map(syntax.boxes, trees)), deep=bool(trees[0].tag))
    marks = all_marks(explanation, before, full=full)
    boxes = [tree_boxes(explanation.sentences[at].tree, full=full, marks=marks) for at in chosen]
    off = [e.describe(explanation.text) for e in explanation.edits if isinstance(e, SwitchOff)]
    return boxes_dot(boxes, deep=full, caption=f"What-if: {'; '.join(off)}." if off else "")


def to_svg(
    explanation: AnyExplanation,
    *,
    full: bool = False,
    sentence: int | None = None,
    before: Explanation | None = None,
) -> str:
    """Draw the trees as SVG. The options are those of `to_dot`."""
    return dot_svg(_checked_dot(explanation, full, sentence, before))


def to_png(
    explanation: AnyExplanation,
    *,
    full: bool = False,
    sentence: int | None = None,
    before: Explanation | None = None,
) -> bytes:
    """Draw the trees as a PNG file's content. The options are those of `to_dot`."""
    return dot_png(_checked_dot(explanation, full, sentence, before))


def _checked_dot(
    explanation: AnyExplanation, full: bool, sentence: int | None, before: Explanation | None
) -> str:
    words = sum(len(s.tree.leaves()) for s in explanation.sentences)
    if sentence is None and words > MOST_WORDS:
        raise SemtreeError(
            f"{words:,} words are too many for one picture (the limit is {MOST_WORDS:,}); "
            "the html format draws each sentence apart"
        )
    return to_dot(explanation, full=full, sentence=sentence, before=before)


def export(explanation: AnyExplanation, format: str, *, full: bool = False) -> bytes:
    """Return the content of a file in one of `FORMATS`. JSON and brackets are never folded."""
    foldable = {"text": to_text, "dot": to_dot, "svg": to_svg, "html": to_html}
    if format == "png":
        return to_png(explanation, full=full)
    if format in foldable:
        text = foldable[format](explanation, full=full)
    elif format in FORMATS:
        text = to_json(explanation) if format == "json" else to_brackets(explanation)
    else:
        raise SemtreeError(f"no format {format!r}: choose one of {', '.join(FORMATS)}")
    return text.rstrip("\n").encode() + b"\n"
