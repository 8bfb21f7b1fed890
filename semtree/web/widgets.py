"""Pieces of pages."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from importlib.resources import files
from typing import TYPE_CHECKING, Any, TypeVar

import streamlit as st

import semtree
from semtree.core.explanation import TextResult
from semtree.core.parse import Span
from semtree.render.html import STYLE, sentences_html
from semtree.util.limits import checked_text
from semtree.util.quoting import in_markdown, shortened
from semtree.web import navigation, tab_memory, visitor
from semtree.web.browser_events import on_event
from semtree.web.model_choice import DownloadError
from semtree.web.model_choice import choose_model as choose_model
from semtree.web.model_choice import load_model as load_model

if TYPE_CHECKING:
    import plotly.graph_objects as go

T = TypeVar("T")
_MARGINS = 32  # pixels beside a narrow page
PLOTLY = {"displayModeBar": False}
_SCRIPT, _STYLE = ((files("semtree.web") / f"viewer.{x}").read_text("utf-8") for x in ("js", "css"))
_PAGE_STYLE = f"<style>{(files('semtree.web') / 'page.css').read_text('utf-8')}</style>"


def set_up_page(title: str) -> None:
    navigation.ensure()
    st.set_page_config(page_title=f"{title} · semtree", page_icon="🌳", layout="wide")
    st.html(_PAGE_STYLE)
    visitor.keep_in_browser()
    tab_memory.keep_widgets()


def show_html(
    markup: str,
    key: str,
    on_select: Callable[[Span], None] | None = None,
    selected: Span | None = None,
) -> None:
    """Show markup from `semtree.render`. It is not sanitised here, so that SVG survives."""

    def clicked(place: list[int] | None) -> None:
        if on_select and place:
            on_select((place[0], place[1]))

    component = st.components.v2.component(
        "semtree_html", html='<div class="semtree"></div>', css=STYLE + _STYLE, js=_SCRIPT
    )
    data = {"markup": markup, "selected": selected, "selectable": bool(on_select)}
    component(data=data, key=key, on_clicked_change=on_event(key, "clicked", clicked))


def show_chart(figure: "go.Figure", key: str, least_width: int = 0) -> None:
    """Where the page is narrower than `least_width` pixels, the chart scrolls."""
    with st.container(key=f"scrolling_{key}"):
        st.plotly_chart(figure, config=PLOTLY, key=key)
    box, hint = (
        f".st-key-scrolling_{key}",
        'content: "Scroll sideways for more →"; font-size: 0.8rem',
    )
    st.html(
        f"<style>{box} > * {{ min-width: {least_width}px; }} "
        f"@media (max-width: {least_width + _MARGINS}px) {{ {box}::before {{ {hint}; }} }}</style>"
    )


def show_panels(panels: Mapping[str, "go.Figure"], key: str) -> None:
    """Set charts under their titles, as many side by side as fit."""
    with st.container(horizontal=True, key=f"panels_{key}"):
        for title, figure in panels.items():
            with st.container(gap=None):
                st.caption(f"**{in_markdown(title)}**")
                st.plotly_chart(figure, config=PLOTLY, key=f"{key}_{title}")


def as_sentence(error: Exception) -> str:
    message = error.cause if isinstance(error, semtree.SemtreeError) else str(error)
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
        if stop and isinstance(error, DownloadError):
            st.button("Try again")
        if stop:
            st.stop()


def lazy_tabs(views: Mapping[str, Callable[[], None]], key: str) -> None:
    """Only the open tab is computed. It is still open after a change of page."""
    _keep_over_pages(key)
    tabs = st.tabs(list(views), key=key, on_change="rerun")
    for tab, view in zip(tabs, views.values(), strict=True):
        if tab.open:
            with tab, user_errors():
                view()


def kept_expander(label: str, key: str, *, opened: bool = False) -> Any:
    """An expander that says whether it is `open`, and stays so over a change of page."""
    st.session_state.setdefault(f"kept_{key}", opened)
    _keep_over_pages(key)
    return st.expander(label, key=key, on_change="rerun")


def _keep_over_pages(key: str) -> None:
    """Tabs and expanders have no `persist_state`."""
    state = st.session_state
    if key in state:
        state[f"kept_{key}"] = state[key]
    elif f"kept_{key}" in state:
        state[key] = state[f"kept_{key}"]


def kept_choice(label: str, options: list[T], key: str, name: Callable[[T], str] = str) -> T:
    """A choice that outlasts a change of tab or page."""
    return st.selectbox(label, options, key=key, format_func=name, persist_state="session")


def open_sentence(text: str, key: str, at: int | None) -> None:
    """Choose a sentence of a text, as if in `choose_sentence`."""
    st.session_state[key] = (text, at)


def chosen_sentence(text: str, key: str) -> int | None:
    """Return the position of the sentence that the visitor chose in this text, if any."""
    own, at = st.session_state.get(key, ("", None))
    return at if own == text else None


def choose_sentence(explanation: TextResult[Any], first: Span, key: str) -> int:
    """Show a text of several sentences, and return the position of the one that is chosen."""
    state, spans = st.session_state, [(s.start, s.end) for s in explanation.sentences]
    at = chosen_sentence(explanation.text, key)
    if at is None or at >= len(spans):
        at = spans.index(first)

    def choose(span: Span) -> None:
        open_sentence(explanation.text, key, spans.index(span) if span in spans else None)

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


def heading_with_model(title: str, introduction: str) -> str:
    with st.container(horizontal=True, vertical_alignment="bottom", key="heading"):
        with st.container():
            st.subheader(title, anchor=False)
            st.write(introduction)
        return choose_model()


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
