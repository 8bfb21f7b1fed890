"""One visitor's lexicon. It lives in their session, and their browser keeps a copy."""

import uuid
from importlib.resources import files

import streamlit as st

import semtree
from semtree import Lexicon, SemtreeError
from semtree.core.grammar_files import vocabulary
from semtree.web.visitor.browser_events import draw_hidden

_SCRIPT = (files(__package__) / "store.js").read_text("utf-8")


def lexicon() -> Lexicon:
    return st.session_state.setdefault("lexicon", Lexicon())


def lexicon_for(model: "semtree.Model", more: Lexicon | None = None) -> Lexicon:
    """Return the entries whose roles the model has. Those of `more` win."""
    entries = lexicon().updated(more) if more else lexicon()
    own, shipped = model.grammar, vocabulary()
    roles = [x for x in own.entry_roles if x in shipped.labels]
    alike = {role for role in roles if own.polarity(role) == shipped.polarity(role)}
    usable = {phrase: role for phrase, role in entries.items() if role in alike}
    return entries if len(usable) == len(entries) else Lexicon(usable)


def set_lexicon(entries: Lexicon) -> None:
    """Call this from a widget's callback, so that the browser's copy follows at once."""
    st.session_state.lexicon = entries.compiled()
    st.session_state.lexicon_revision = uuid.uuid4().hex


def keep_in_browser() -> None:
    state = st.session_state
    revision = state.get("lexicon_revision")
    draw_hidden(
        "semtree_store",
        _SCRIPT,
        key="store",
        data={
            "ask": not state.get("lexicon_loaded"),
            "revision": revision,
            "content": lexicon().to_bytes("json").decode() if revision else None,
        },
        on_found=_adopt,
        on_refused_change=_refused,
    )


def _adopt(found: dict[str, str | None] | None) -> None:
    state = st.session_state
    first = not state.get("lexicon_loaded")
    state.lexicon_loaded = True
    if not found or not found["content"]:
        return
    try:
        stored = Lexicon.from_bytes(found["content"].encode(), "the saved lexicon")
        if first and lexicon():  # an entry was made before the browser answered
            set_lexicon(stored.updated(lexicon()))
        else:
            set_lexicon(stored)
            state.lexicon_revision = None
    except (SemtreeError, UnicodeError):
        st.toast("The lexicon saved in this browser could not be read.")


def _refused() -> None:
    st.toast("This browser cannot keep the lexicon. Export it, or a reload will lose the change.")
