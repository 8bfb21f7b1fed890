"""Draw DOT with the Graphviz that PyGraphviz carries."""

import ctypes
import os
import threading
import warnings
from contextlib import suppress
from functools import cache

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
        _add_own_font()
        graph = pygraphviz.AGraph(string=dot)
        graph.graph_attr.update(attributes)
        return graph.draw(format=kind, prog="dot")


@cache
def _add_own_font() -> None:
    """Graphviz finds fonts through Fontconfig, which on a bare Linux server knows of none."""
    from font_source_sans_pro import font_files_ttf
    from pygraphviz import _graphviz

    with suppress(OSError, AttributeError):  # this Graphviz has no Fontconfig, and needs none
        add_file = ctypes.CDLL(_graphviz.__file__).FcConfigAppFontAddFile
        for style in ("", "Bold", "It"):
            add_file(None, os.fsencode(font_files_ttf[f"SourceSansPro{style}"]))
