"""Draw DOT with the Graphviz that PyGraphviz carries."""

import threading
import warnings

from semtree.errors import SemtreeError
from semtree.explanation import Explanation
from semtree.render.dot import to_dot

MOST_WORDS = 1_500  # in one picture
_LOCK = threading.Lock()  # Graphviz keeps global state


def to_svg(explanation: Explanation, *, full: bool = False, sentence: int | None = None) -> str:
    svg = _draw(explanation, "svg", full, sentence).decode()
    return svg[svg.index("<svg") :]


def to_png(explanation: Explanation, *, full: bool = False, sentence: int | None = None) -> bytes:
    return _draw(explanation, "png", full, sentence)


def _draw(explanation: Explanation, kind: str, full: bool, sentence: int | None) -> bytes:
    import pygraphviz

    words = sum(len(s.tree.leaves()) for s in explanation.sentences)
    if sentence is None and words > MOST_WORDS:
        raise SemtreeError(
            f"{words:,} words are too many for one picture (the limit is {MOST_WORDS:,}); "
            "the html format draws each sentence apart"
        )
    with _LOCK, warnings.catch_warnings():
        warnings.simplefilter("ignore", RuntimeWarning)  # notes on fonts that are not installed
        graph = pygraphviz.AGraph(string=to_dot(explanation, full=full, sentence=sentence))
        if kind == "png":
            graph.graph_attr.update(bgcolor="white", dpi="144", size="200,200")
        return graph.draw(format=kind, prog="dot")
