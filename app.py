"""The web app. Start it with `semtree app`."""

import streamlit as st

pages = [
    st.Page("pages/explain.py", title="Explain", default=True),
    st.Page("pages/models.py", title="Models"),
]
st.navigation(pages, position="top").run()
