"""Callbacks for the events that the app's components send from the browser."""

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
