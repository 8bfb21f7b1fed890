"""The web app. Start it with `semtree app`."""

import streamlit as st

pages = [
    st.Page(f"pages/{title.lower()}.py", title=title, default=title == "Explain")
    for title in ("Explain", "Reviews", "Lexicon", "Compare", "Grammar", "Models")
]
st.navigation(pages, position="top").run()
