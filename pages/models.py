"""A table to choose a model by, and the card of each."""

import streamlit as st

from semtree import store
from semtree.util import paths
from semtree.web import widgets
from semtree.web.models import catalogue
from semtree.web.syntax import syntax_views
from semtree.web.widgets import model_choice, terms

state = st.session_state


def try_out(model: catalogue.Listing) -> None:
    if model.folder == paths.PARSER:
        st.switch_page("pages/compare.py")
    if store.is_syntax(model.folder):
        syntax_views.open_model(model.name)
        st.switch_page("pages/syntax.py")
    model_choice.switch_to(model.name)
    st.switch_page("pages/explain.py")


widgets.set_up_page("Models")
listed, glossary = catalogue.listings(model_choice.offered()), terms.Glossary()
st.subheader("Which model should I use?", anchor=False)
markup = catalogue.table_html(listed)
widgets.show_html(markup, "models", lambda place: state.update(trial=listed[place[0]]))
if "trial" in state:
    try_out(state.pop("trial"))
st.caption(
    "The first three figures are percentages on reviews and survey answers, whose verdicts and "
    "opinions were model-labelled. **Opinion F1** is how well a model's praise and complaints "
    "match those marked there. A dash means that the model's card has no such figure. A download "
    "happens once, on first use."
)
glossary.explain(markup)

st.subheader("Each model's card", anchor=False)
cards = {model.name: model for model in listed if model.card}
with st.container(horizontal=True, vertical_alignment="bottom"):
    chosen = cards[widgets.kept_choice("Its data, figures and failures", list(cards), "card")]
    if st.button("Try this model"):
        try_out(chosen)
glossary.explain(chosen.card)
with st.container(border=True, key="card_text"):
    st.markdown(chosen.card.replace("\n## ", "\n#### ").partition("\n")[2], anchors=False)
