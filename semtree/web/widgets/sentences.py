"""Choose one sentence of a text."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from semtree.core.parse import Span
from semtree.core.results.verdicts import TextResult
from semtree.render.html import sentences_html
from semtree.util.quoting import shortened
from semtree.web.widgets.markup import show_html


def open_sentence(text: str, key: str, at: int | None) -> None:
    """Choose a sentence of a text, as if in `choose_sentence`."""
    st.session_state[key] = (text, at)


def chosen_sentence(text: str, key: str) -> int | None:
    """Return the position of the sentence that the visitor chose in this text, if any."""
    own, at = st.session_state.get(key, ("", None))
    return at if own == text else None


def choose_sentence(
    explanation: TextResult[Any],
    first: Span,
    key: str,
    markup: Callable[[Any], str] = sentences_html,
    on_click: Callable[[Span], None] = lambda _: None,
) -> int:
    """Show a text of several sentences, and return the position of the one that is chosen.

    A click on any place in the text's `markup` chooses its sentence.
    """
    state, spans = st.session_state, [(s.start, s.end) for s in explanation.sentences]
    at = chosen_sentence(explanation.text, key)
    if at is None or at >= len(spans):
        at = spans.index(first)

    def choose(span: Span) -> None:
        around = (at for at, (start, end) in enumerate(spans) if start <= span[0] < end)
        open_sentence(explanation.text, key, next(around, None))

    def clicked(span: Span) -> None:
        choose(span)
        on_click(span)

    if len(spans) > 1:
        show_html(markup(explanation), f"{key}_text", clicked, spans[at])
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
