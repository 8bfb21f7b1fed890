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
    data: dict[str, Any],
    *,
    instance: str = "",
    **handlers: Callable[[Any], None],
) -> None:
    """Run a script that shows nothing, and give each handler the event of its own name."""
    key, component = name + instance, st.components.v2.component(f"semtree_{name}", js=script)
    callbacks: dict[str, Any] = {
        f"on_{event}_change": on_event(key, event, handle) for event, handle in handlers.items()
    }
    with st.container(key=f"unseen_{key}"):  # page.css hides it by this prefix
        component(key=key, data=data, **callbacks)
