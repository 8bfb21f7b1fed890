"""Pieces of pages."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from importlib.resources import files
from typing import TypeVar

import streamlit as st

import semtree
from semtree import storage
from semtree.limits import checked_text
from semtree.parse import Span
from semtree.quoting import in_markdown, shortened
from semtree.render.html import STYLE, sentences_html
from semtree.web import navigation, visitor

T = TypeVar("T")
PLOTLY = {"displayModeBar": False}
_SCRIPT, _STYLE = ((files("semtree.web") / f"viewer.{x}").read_text("utf-8") for x in ("js", "css"))
_PAGE_STYLE = """<style>
.stMainBlockContainer { max-width: 84rem; padding-top: 3.8rem; }
[class*="st-key-topics_"] button { min-height: 1.9rem; text-align: left; }
.stMarkdown table { display: block; overflow-x: auto; }
.stMarkdown code { white-space: pre-wrap; }
div:has(> .st-key-unseen) { display: none; }
</style>"""


def set_up_page(title: str) -> None:
    navigation.ensure()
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


def lazy_tabs(views: Mapping[str, Callable[[], None]], key: str) -> None:
    """Only the open tab is computed."""
    tabs = st.tabs(list(views), key=key, on_change="rerun")
    for tab, view in zip(tabs, views.values(), strict=True):
        if tab.open:
            with tab, user_errors():
                view()


def kept_choice(label: str, options: list[T], key: str, name: Callable[[T], str] = str) -> T:
    """A choice that outlasts a change of tab or page."""
    return st.selectbox(label, options, key=key, format_func=name, persist_state="session")


def choose_sentence(explanation: semtree.Explanation, first: Span, key: str) -> int:
    """Show a text of several sentences, and return the position of the one that is chosen."""
    state, spans = st.session_state, [(s.start, s.end) for s in explanation.sentences]
    text, chosen = state.get(key, ("", None))
    at = spans.index(chosen if text == explanation.text and chosen in spans else first)

    def choose(span: Span) -> None:
        state[key] = (explanation.text, span)

    if len(spans) > 1:
        show_html(sentences_html(explanation), f"{key}_text", choose, spans[at])
        names = [
            f"{number}. {s.label.capitalize()}, weight {s.weight:.0%}: {shortened(s.tree.text, 90)}"
            for number, s in enumerate(explanation.sentences, 1)
        ]
        state[f"{key}_list"] = names[at]
        st.selectbox(
            "Show the tree of",
            names,
            key=f"{key}_list",
            on_change=lambda: choose(spans[names.index(state[f"{key}_list"])]),
        )
    return at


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


def heading_with_model(title: str, introduction: str) -> str:
    heading, models = st.columns([5, 1], vertical_alignment="bottom")
    heading.subheader(title, anchor=False)
    heading.write(introduction)
    with models:
        return choose_model()


@st.cache_resource(show_spinner="Loading the model. BERT downloads 440 MB on its first use.")
def load_model(name: str) -> "semtree.Model":
    # A visitor names a model, never a path.
    if name not in (folders := storage.offered()):
        raise semtree.SemtreeError(f"this app has no model {name!r}")
    return semtree.Model.load(folders[name])


load_parser = st.cache_resource(show_spinner="Loading the parser")(semtree.load_parser)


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
