"""What a browser tab keeps over a reload or a lost connection, which both end the session."""

import json
import uuid
from collections.abc import Callable
from importlib.resources import files
from typing import Any

import streamlit as st

from semtree.web.visitor.browser_events import draw_hidden

_SCRIPT = (files(__package__) / "tab_memory.js").read_text("utf-8")


def keep(name: str, value: str, restore: Callable[[str], None]) -> None:
    """Keep a value. If an earlier session of this tab left another, `restore` gets it, once."""

    def found(kept: object) -> None:
        if isinstance(kept, str):
            restore(kept)

    session = st.session_state.setdefault("session_id", uuid.uuid4().hex)
    data = {"name": name, "session": session, "value": value}
    draw_hidden("tab_memory", _SCRIPT, data, instance=name, found=found)


def remembered(key: str, *, restore: bool = True) -> str:
    """Have the tab keep the session's value of `key`, which JSON must hold, and return the key.

    What an earlier session left under it takes effect now, or is dropped if not `restore`.
    """
    state = st.session_state
    state.setdefault("remembered_keys", set()).add(key)
    if key in _left_earlier():
        value = _left_earlier().pop(key)
        if restore:
            state[key] = value
    return key


def keep_remembered() -> None:
    """Draw this once on each page."""
    state = st.session_state
    current = {key: state[key] for key in state.get("remembered_keys", ()) if key in state}
    values = json.dumps(current | _left_earlier(), sort_keys=True)
    keep("widgets", values, lambda kept: _left_earlier().update(json.loads(kept)))


def _left_earlier() -> dict[str, Any]:
    """Return the values of an earlier session that no page has asked for yet."""
    return st.session_state.setdefault("left_earlier", {})
