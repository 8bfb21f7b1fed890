"""Analyse a text with a model that all visitors share."""

from typing import TYPE_CHECKING

import streamlit as st

import semtree
from semtree.util.limits import checked_text
from semtree.web import visitor
from semtree.web.widgets.model_choice import load_model

if TYPE_CHECKING:
    pass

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
