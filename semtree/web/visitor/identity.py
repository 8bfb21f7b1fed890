"""The random key that tells one browser's runs and taught models from another's."""

import secrets

import streamlit as st

from semtree.web.visitor.local_storage import Item

_KEY_BYTES = 24


def key() -> str:
    """Return the visitor's key. A new one stands in until the browser has sent its own."""
    if "visitor_key" not in st.session_state:
        st.session_state.visitor_key = secrets.token_hex(_KEY_BYTES)
        STORED.save(st.session_state.visitor_key)
    return st.session_state.visitor_key


def _adopt(found: str) -> None:
    if found.isalnum() and len(found) == 2 * _KEY_BYTES:
        st.session_state.visitor_key = found
    else:
        STORED.save(key())


STORED = Item("semtree.reviews", "key to your runs and models", _adopt)
