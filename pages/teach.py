"""Collect corrected trees, and teach a model from them."""

import streamlit as st

from semtree.web import widgets
from semtree.web.teach import taught_models, teach_corrections

widgets.set_up_page("Teach")
name = widgets.heading_with_model(
    "Teach it by correcting its trees",
    "A pin mends one sentence. Kept as corrections, pins train a new model, which learns to "
    "prefer the trees that agree with them. The model that you start from stays as it is.",
)
with widgets.user_errors():
    model = widgets.load_model(name)
taught_models.controls(name)
kept, suggested = st.columns(2, gap="large")
with kept:
    teach_corrections.listing(model)
with suggested, widgets.user_errors(stop=False):
    teach_corrections.next_sentences(name)
