"""Pieces of pages."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.resources import files

import streamlit as st

import semtree
from semtree import storage
from semtree.limits import checked_text
from semtree.parse import Span
from semtree.quoting import in_markdown
from semtree.render.html import STYLE
from semtree.web import visitor

_SCRIPT, _STYLE = ((files("semtree.web") / f"viewer.{x}").read_text("utf-8") for x in ("js", "css"))
_PAGE_STYLE = """<style>
.stMainBlockContainer { max-width: 84rem; padding-top: 3.8rem; }
div:has(> .st-key-unseen) { display: none; }
</style>"""


def set_up_page(title: str) -> None:
    """Every page starts with this, since a cold link runs it without app.py."""
    st.set_page_config(page_title=f"{title} · semtree", page_icon="🌳", layout="wide")
    st.html(_PAGE_STYLE)
    visitor.keep_in_browser()


def show_html(
    markup: str,
    key: str,
    on_select: Callable[[Span], None] | None = None,
    selected: Span | None = None,
) -> None:
    """Show markup from `semtree.render`. It is not sanitised here, so that SVG survives."""

    def clicked() -> None:
        if on_select and (place := st.session_state[key].get("clicked")):
            on_select((place[0], place[1]))

    component = st.components.v2.component(
        "semtree_html", html='<div class="semtree"></div>', css=STYLE + _STYLE, js=_SCRIPT
    )
    data = {"markup": markup, "selected": selected, "selectable": bool(on_select)}
    component(data=data, key=key, on_clicked_change=clicked)


def as_sentence(error: Exception) -> str:
    message = str(error)
    first = message.split(" ", 1)[0]
    opening = message[0].upper() if first.isalpha() else message[0]  # a file's name keeps its case
    return in_markdown(f"{opening}{message[1:]}.")


@contextmanager
def user_errors(*, stop: bool = True) -> Iterator[None]:
    """Show a user's error as a message, and end the page or only the block there."""
    try:
        yield
    except semtree.SemtreeError as error:
        st.error(as_sentence(error))
        if stop:
            st.stop()


def choose_model() -> str:
    """The choice holds on every page."""
    st.session_state.setdefault("model", storage.DEFAULT_MODEL)
    return st.selectbox(
        "Model",
        list(storage.offered()),
        key="model",
        persist_state="session",
        help="bilstm is quick and bert is the most accurate. The Models page describes them all.",
    )


@st.cache_resource(show_spinner="Loading the model. BERT downloads 440 MB on its first use.")
def load_model(name: str) -> "semtree.Model":
    # A visitor names a model, never a path.
    if name not in (folders := storage.offered()):
        raise semtree.SemtreeError(f"this app has no model {name!r}")
    return semtree.load(folders[name])


@st.cache_resource(max_entries=48, show_spinner="Finding the tree")
def _read(model: str, text: str | tuple[str, ...]) -> "semtree.Analysis":
    return load_model(model).analyse(text)


def analyse(
    model: str, text: str | tuple[str, ...], lexicon: semtree.Lexicon | None = None
) -> "semtree.Analysis":
    """Apply the visitor's lexicon, unless another is given. The shared reading holds none."""
    analysis = _read(model, checked_text(text) if isinstance(text, str) else text)
    entries = visitor.lexicon_for(load_model(model)) if lexicon is None else lexicon
    return analysis.with_lexicon(entries) if entries else analysis
