"""Draw DOT with the Graphviz that PyGraphviz carries."""

import threading
import warnings

_LOCK = threading.Lock()  # Graphviz keeps global state


def dot_png(dot: str) -> bytes:
    return _draw(dot, "png", bgcolor="white", dpi="144", size="200,200")


def dot_svg(dot: str) -> str:
    svg = _draw(dot, "svg").decode()
    return svg[svg.index("<svg") :]


def _draw(dot: str, kind: str, **attributes: str) -> bytes:
    import pygraphviz

    with _LOCK, warnings.catch_warnings():
        warnings.simplefilter("ignore", RuntimeWarning)  # notes on fonts that are not installed
        graph = pygraphviz.AGraph(string=dot)
        graph.graph_attr.update(attributes)
        return graph.draw(format=kind, prog="dot")
