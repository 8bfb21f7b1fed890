"""Type a text and see its semantic tree."""

import streamlit as st

from semtree import storage
from semtree.limits import checked_text
from semtree.render import html
from semtree.render.quoting import shortened
from semtree.web import widgets
from semtree.web.examples import EXAMPLES


def use_example() -> None:
    st.session_state.text = EXAMPLES[st.session_state.example]
    st.session_state.example = None


widgets.set_up_page("Explain")
st.subheader("Why is this text positive or negative?", anchor=False)

st.session_state.setdefault("text", next(iter(EXAMPLES.values())))
with st.form("input", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
    text = st.text_area(
        "A sentence or a review, in English", key="text", height="content", persist_state="session"
    )
    st.form_submit_button("Explain", type="primary")
examples, models = st.columns([4, 1], vertical_alignment="bottom")
examples.pills("Or try an example", list(EXAMPLES), key="example", on_change=use_example)
model = models.selectbox("Model", list(storage.shipped()), key="model", persist_state="session")

with widgets.user_errors():
    explanation = widgets.explain(model, checked_text(text))
widgets.show_html(html.verdict_html(explanation) + html.warnings_html(explanation), "verdict")

sentences, at = explanation.sentences, 0
if len(sentences) > 1:
    names = [
        f"{number}. {s.label.capitalize()}, weight {s.weight:.0%}: {shortened(s.tree.text, 110)}"
        for number, s in enumerate(sentences, 1)
    ]
    widgets.show_html(html.sentences_html(explanation), "sentences")
    leading = max(sentences, key=lambda s: (s.label == explanation.label, s.weight))
    at = names.index(st.selectbox("Show the tree of", names, index=sentences.index(leading)))
tree = sentences[at].tree

widgets.show_html(html.words_html(tree), "words")
full = st.toggle(
    "Show the full tree",
    key="full",
    persist_state="session",
    help="Also draw the steps in which a phrase merely passes its polarity up.",
)
drawing, notes = (st.container(), st.container()) if full else st.columns([5, 2], gap="medium")
with drawing:
    widgets.show_html(html.tree_html(explanation, at, full=full), "tree")
with notes:
    reasoning, legend = html.reasoning_html(tree), html.legend_html()
    widgets.show_html(f"<h3>Reasoning</h3>{reasoning}<h3>Legend</h3>{legend}", "notes")
