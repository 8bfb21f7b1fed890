"""Events from the browser reach their handlers, unless their page was left."""

import streamlit as st

from semtree.web.visitor.browser_events import on_event


def test_an_event_of_a_page_that_was_left_is_ignored(monkeypatch):
    handled, state = [], {"store": {"found": "a lexicon"}}
    monkeypatch.setattr(st, "session_state", state)
    callback = on_event("store", "found", handled.append)
    callback()
    del state["store"]
    callback()
    assert handled == ["a lexicon"]
