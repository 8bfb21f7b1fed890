"""Draw DOT with the Graphviz that PyGraphviz carries."""

import threading
import warnings

from semtree.errors import SemtreeError
from semtree.explanation import Explanation
from semtree.render.dot import to_dot

MOST_WORDS = 1_500  # in one picture
_LOCK = threading.Lock()  # Graphviz keeps global state


def to_svg(explanation: Explanation, *, full: bool = False, sentence: int | None = None) -> str:
    return dot_svg(_checked_dot(explanation, full, sentence))


def to_png(explanation: Explanation, *, full: bool = False, sentence: int | None = None) -> bytes:
    dot = _checked_dot(explanation, full, sentence)
    return _draw(dot, "png", bgcolor="white", dpi="144", size="200,200")


def dot_svg(dot: str) -> str:
    svg = _draw(dot, "svg").decode()
    return svg[svg.index("<svg") :]


def _checked_dot(explanation: Explanation, full: bool, sentence: int | None) -> str:
    words = sum(len(s.tree.leaves()) for s in explanation.sentences)
    if sentence is None and words > MOST_WORDS:
        raise SemtreeError(
            f"{words:,} words are too many for one picture (the limit is {MOST_WORDS:,}); "
            "the html format draws each sentence apart"
        )
    return to_dot(explanation, full=full, sentence=sentence)


def _draw(dot: str, kind: str, **attributes: str) -> bytes:
    import pygraphviz

    with _LOCK, warnings.catch_warnings():
        warnings.simplefilter("ignore", RuntimeWarning)  # notes on fonts that are not installed
        graph = pygraphviz.AGraph(string=dot)
        graph.graph_attr.update(attributes)
        return graph.draw(format=kind, prog="dot")
