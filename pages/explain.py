"""Type a text, see its semantic tree, and question it."""

import streamlit as st

from semtree import PinLabel
from semtree.render import html
from semtree.render.boxes import changes
from semtree.web import questions, whatif_panel, widgets, workbench
from semtree.web.examples import EXAMPLES

state = st.session_state


def use_example() -> None:
    workbench.open_text(EXAMPLES[state.example])
    state.example = None


widgets.set_up_page("Explain")
st.subheader("Why is this text positive or negative?", anchor=False)
with st.container():
    bench = workbench.current()
with st.form("input", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
    st.text_area(
        "A sentence or a review, in English", key="text", height="content", persist_state="session"
    )
    st.form_submit_button("Explain", type="primary")
examples, models = st.columns([5, 1], vertical_alignment="bottom")
examples.pills("Or try an example", list(EXAMPLES), key="example", on_change=use_example)
with models:
    model = widgets.choose_model()
bench.show_in_address(model)

with st.container():
    with widgets.user_errors():
        before, analysis = bench.analyses(model)
    explanation = analysis.explanation
    widgets.show_html(html.verdict_html(explanation) + html.notices_html(explanation), "verdict")
    whatif_panel.summary(bench, before.explanation, explanation)
    leading = before.explanation.leading_sentence
    at = widgets.choose_sentence(explanation, (leading.start, leading.end), "sentence")

tree, full = explanation.sentences[at].tree, state.get("full", False)
drawing, notes = st.columns([5, 2], gap="medium")
with drawing:
    marks = {
        **changes(tree, before.explanation.sentences[at].tree, full=full),
        **{(e.start, e.end): "pinned" for e in explanation.edits if isinstance(e, PinLabel)},
    }
    markup = html.words_html(tree) + html.tree_html(tree, full=full, marks=marks)
    widgets.show_html(markup, "tree", whatif_panel.select, whatif_panel.selection(tree))
    st.toggle(
        "Show the full tree",
        key="full",
        persist_state="session",
        help="Also draw the steps in which a phrase merely passes its polarity up.",
    )
    widgets.show_html(html.legend_html(), "legend")
with notes:
    widgets.show_html(f"<h3>Reasoning</h3>{html.reasoning_html(tree)}", "notes")
    whatif_panel.controls(bench, widgets.load_model(model), tree)

views = {
    "Why not the opposite?": lambda: questions.opposite(bench, analysis, at, full=full),
    "Which words matter": lambda: questions.effects(analysis, at),
    "What decided it": lambda: questions.account(analysis, at),
    "Other trees": lambda: questions.top_trees(analysis, at),
    "All spans": lambda: questions.span_chart(analysis, at),
    "Save and share": lambda: questions.share(analysis, model, at, full=full),
}
widgets.lazy_tabs(views, "view")
