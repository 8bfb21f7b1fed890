"""What the visitor's browser keeps for good, and shares among its tabs."""

import uuid
from collections.abc import Callable
from importlib.resources import files
from typing import NamedTuple

import streamlit as st

from semtree import SemtreeError
from semtree.web.visitor.browser_events import draw_hidden

_SCRIPT = (files(__package__) / "local_storage.js").read_text("utf-8")


class Item(NamedTuple):
    """One entry of local storage."""

    name: str
    title: str  # what it holds, for messages
    adopt: Callable[[str], None]  # takes the browser's copy into the session

    def save(self, content: str) -> None:
        """Call this from a widget's callback, so that the browser's copy follows at once."""
        _changed()[self.name] = {"revision": uuid.uuid4().hex, "content": content}


def is_known() -> bool:
    """Whether the browser has said what it keeps. It has not during a session's first run."""
    return "browser_answered" in st.session_state


def synchronise(*items: Item) -> None:
    """Read the items from the browser when a session starts, and write back their changes."""
    by_name = {item.name: item for item in items}

    def found(contents: dict[str, str | None] | None) -> None:
        if contents is None:  # no answer: taking it for one would replace the visitor's key
            return
        for item in items:
            if (content := contents.get(item.name)) is not None:
                _changed().pop(item.name, None)
                try:
                    item.adopt(content)
                except (SemtreeError, UnicodeError):
                    st.toast(f"The {item.title} saved in this browser could not be read.")
        if contents.keys() >= by_name.keys():  # another tab's change reports only its own item
            st.session_state.browser_answered = True

    def refused(name: str | None) -> None:
        if name and _changed().pop(name, None):
            st.toast(f"This browser cannot keep the {by_name[name].title}: a reload will lose it.")

    data = {"names": list(by_name), "ask": not is_known(), "changed": _changed()}
    draw_hidden("local_storage", _SCRIPT, data, found=found, refused=refused)


def _changed() -> dict[str, dict[str, str]]:
    return st.session_state.setdefault("changed_items", {})
