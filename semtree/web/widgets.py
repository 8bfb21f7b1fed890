"""Pieces of pages."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

import semtree
from semtree.render.html import STYLE
from semtree.render.quoting import in_markdown

_SHOW = """export default ({ data, parentElement }) => {
  parentElement.querySelector(".semtree").innerHTML = data.markup;
}"""


def set_up_page(title: str) -> None:
    st.set_page_config(page_title=f"{title} · semtree", page_icon="🌳", layout="wide")
    st.html(
        "<style>.stMainBlockContainer { max-width: 84rem; padding-top: 3.5rem; }</style>",
    )


def show_html(markup: str, key: str) -> None:
    """Show markup from `semtree.render`. It is not sanitised here, so that SVG survives."""
    component = st.components.v2.component(
        "semtree_html", html='<div class="semtree"></div>', css=STYLE, js=_SHOW
    )
    component(data={"markup": markup}, key=key)


@contextmanager
def user_errors() -> Iterator[None]:
    """Show a user's error as a message, and end the page there."""
    try:
        yield
    except semtree.SemtreeError as error:
        message = str(error)
        st.error(in_markdown(f"{message[0].upper()}{message[1:]}."))
        st.stop()


@st.cache_resource(show_spinner="Loading the model. BERT downloads 440 MB on its first use.")
def load_model(name: str) -> "semtree.Model":
    return semtree.load(name)


@st.cache_data(max_entries=64, show_spinner="Finding the tree")
def explain(model: str, text: str) -> semtree.Explanation:
    return load_model(model).explain(text)
