"""The app's pages, and the bar that leads to them."""

import streamlit as st

_TITLES = (
    "Explain",
    "Reviews",
    "Lexicon",
    "Teach",
    "Compare",
    "Syntax",
    "Grammar",
    "Study",
    "Models",
)


def run() -> None:
    st.session_state.navigating = True
    pages = [st.Page(f"pages/{t.lower()}.py", title=t, default=t == _TITLES[0]) for t in _TITLES]
    st.navigation(pages, position="top").run()


def ensure() -> None:
    """A cold link can run a page without app.py. Run it again, under the bar."""
    if "navigating" not in st.session_state:
        run()
        st.stop()
