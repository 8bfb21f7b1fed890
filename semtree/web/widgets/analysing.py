"""Analyse a text with a model that all visitors share."""

from pathlib import Path

import streamlit as st

import semtree
from semtree.util.limits import checked_text
from semtree.web import visitor
from semtree.web.widgets.model_choice import load_folder, load_model, model_folder

load_parser = st.cache_resource(show_spinner="Loading the parser")(semtree.load_parser)


@st.cache_resource(max_entries=48, show_spinner="Finding the tree")
def _read(folder: Path, text: str | tuple[str, ...]) -> "semtree.Analysis":
    return load_folder(folder).analyse(text)


def analyse(
    model: str, text: str | tuple[str, ...], lexicon: semtree.Lexicon | None = None
) -> "semtree.Analysis":
    """Apply the visitor's lexicon, unless another is given. The shared reading holds none."""
    text, loaded = checked_text(text) if isinstance(text, str) else text, load_model(model)
    analysis = _read(model_folder(model), text)
    entries = visitor.lexicon_for(loaded) if lexicon is None else lexicon
    return analysis.with_lexicon(entries) if entries else analysis
