"""Widgets that keep their state over a change of page and over a reload."""

from collections.abc import Callable, Mapping
from typing import Any, Literal, TypedDict, TypeVar

import streamlit as st

from semtree.web.visitor.tab_memory import remembered
from semtree.web.widgets.errors import user_errors

T = TypeVar("T")


class Kept(TypedDict):
    key: str
    persist_state: Literal["session"]


def kept(key: str) -> Kept:
    """Return the arguments that make a widget outlast a change of page and a reload."""
    return {"key": remembered(key), "persist_state": "session"}


def lazy_tabs(
    views: Mapping[str, Callable[[], None]], key: str, on_change: Callable[[], None] | None = None
) -> None:
    """Only the open tab is computed. It is still open after a change of page.

    A caller with `on_change` keeps the open tab's name itself, and assigns it to `key`.
    """
    if not on_change:
        _keep_over_pages(key)
    tabs = st.tabs(list(views), key=key, on_change=on_change or "rerun")
    for tab, view in zip(tabs, views.values(), strict=True):
        if tab.open:
            with tab, user_errors():
                view()


def kept_expander(label: str, key: str, *, opened: bool = False) -> Any:
    """An expander that says whether it is `open`, and stays so over a change of page."""
    st.session_state.setdefault(f"kept_{key}", opened)
    _keep_over_pages(key)
    return st.expander(label, key=key, on_change="rerun")


def _keep_over_pages(key: str) -> None:
    """Tabs and expanders have no `persist_state`."""
    state = st.session_state
    if remembered(key) in state:
        state[f"kept_{key}"] = state[key]
    elif f"kept_{key}" in state:
        state[key] = state[f"kept_{key}"]


def kept_choice(label: str, options: list[T], key: str) -> T:
    """A choice that outlasts a change of tab or page."""
    return st.selectbox(label, options, **kept(key))
