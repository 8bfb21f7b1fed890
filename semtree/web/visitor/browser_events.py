"""Components that report from the browser, and the callbacks for their events."""

from collections.abc import Callable
from typing import Any

import streamlit as st


def on_event(key: str, event: str, handle: Callable[[Any], None]) -> Callable[[], None]:
    """Return a callback that gives `handle` the value of an event of the component `key`.

    An event can arrive after the visitor has left the component's page, when Streamlit has
    dropped its value. That one is ignored: a component that is drawn again reports again.
    """

    def callback() -> None:
        if key in st.session_state:
            handle(st.session_state[key].get(event))

    return callback


def draw_hidden(
    name: str,
    script: str,
    *,
    key: str,
    data: dict[str, Any],
    on_found: Callable[[Any], None],
    **callbacks: Any,
) -> None:
    """Run a script that shows nothing, and give `on_found` what it finds in the browser."""
    component = st.components.v2.component(name, js=script)
    with st.container(key=f"unseen_{key}"):  # page.css hides it by this prefix
        component(key=key, data=data, on_found_change=on_event(key, "found", on_found), **callbacks)
