"""Show the markup of `semtree.render` in the viewer, which pans, zooms and reports clicks."""

from collections.abc import Callable
from importlib.resources import files

import streamlit as st

from semtree.core.parse import Span
from semtree.render.html import STYLE
from semtree.web.visitor.browser_events import on_event

_SCRIPT, _STYLE = ((files(__package__) / f"viewer.{x}").read_text("utf-8") for x in ("js", "css"))


def show_html(
    markup: str,
    key: str,
    on_select: Callable[[Span], None] | None = None,
    selected: Span | None = None,
    *,
    focus: str = "",
    controls: str = "",
) -> None:
    """Show markup from `semtree.render`. It is not sanitised here, so that SVG survives.

    Each new value of `focus` moves the keyboard's focus to the selected node. A click brings
    the container whose key is `controls` into view.
    """

    def clicked(place: list[int] | None) -> None:
        if on_select and place:
            on_select((place[0], place[1]))

    component = st.components.v2.component(
        "semtree_html", html='<div class="semtree"></div>', css=STYLE + _STYLE, js=_SCRIPT
    )
    data = {"markup": markup, "selected": selected, "selectable": bool(on_select)}
    data |= {"focus": focus, "controls": controls and f".st-key-{controls}"}
    component(data=data, key=key, on_clicked_change=on_event(key, "clicked", clicked))
