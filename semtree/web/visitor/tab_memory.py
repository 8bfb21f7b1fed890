"""What a browser tab keeps over a reload or a lost connection, which both end the session."""

import json
import re
import uuid
from collections.abc import Callable
from importlib.resources import files

import streamlit as st

from semtree.web.visitor.browser_events import draw_hidden

_SCRIPT = (files(__package__) / "tab_memory.js").read_text("utf-8")
# The keys of the widgets and other choices that are kept. Each has a value that JSON can hold.
_WIDGETS = re.compile(
    "model|samples|query|source|compared|compared_sentence|compare_with_lexicon|pasted|split"
    "|number_(dev|test|train)|syntax_text|text_.+_.+|(study_|syntax_)?view"
    "|labelled_(True|False)|tree_model|run|encoder|showcase|card|how_many|words_.+|kind_.+"
    "|reviews_run"
)


def keep(name: str, value: str, restore: Callable[[str], None]) -> None:
    """Keep a value. If an earlier session of this tab left another, `restore` gets it, once."""

    def found(kept: object) -> None:
        if isinstance(kept, str):
            restore(kept)

    session = st.session_state.setdefault("session_id", uuid.uuid4().hex)
    data = {"name": name, "session": session, "value": value}
    draw_hidden("semtree_tab_memory", _SCRIPT, key=f"memory_{name}", data=data, on_found=found)


def keep_widgets() -> None:
    """Keep what the visitor typed or chose. A model or a run that the address settles wins."""
    state = st.session_state

    def restore(kept: str) -> None:
        settled = {"model": state.get("came_by_link"), "reviews_run": "reviews_run" in state}
        for key, value in json.loads(kept).items():
            if _WIDGETS.fullmatch(key) and not settled.get(key):
                state[key] = value

    keys = sorted(filter(_WIDGETS.fullmatch, map(str, state)))
    keep("widgets", json.dumps({key: state[key] for key in keys}), restore)
