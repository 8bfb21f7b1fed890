"""One visitor's lexicon. It lives in their session, and their browser keeps a copy."""

import streamlit as st

import semtree
from semtree import Lexicon
from semtree.core.grammar.files import vocabulary
from semtree.web.visitor.local_storage import Item, is_known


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
    STORED.save(entries.to_bytes("json").decode())


def add_entry(phrase: str, role: str) -> None:
    set_lexicon(lexicon().updated({phrase: role}))


def _adopt(content: str) -> None:
    stored = Lexicon.from_bytes(content.encode(), "the saved lexicon")
    if lexicon() and not is_known():  # an entry was made before the browser answered
        set_lexicon(stored.updated(lexicon()))
    else:
        st.session_state.lexicon = stored.compiled()


STORED = Item("semtree.lexicon", "lexicon", _adopt)
