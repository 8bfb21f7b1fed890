"""Type a text, see its semantic tree, and question it."""

import streamlit as st

from semtree.render import html
from semtree.render.boxes import all_marks
from semtree.web import widgets
from semtree.web.explain import correcting, examples, questions, review, whatif_panel, workbench
from semtree.web.widgets import model_choice

state = st.session_state


def use_example(texts: dict[str, str]) -> None:
    if state.example in texts:
        workbench.open_text(texts[state.example])
    state.example = None


widgets.set_up_page("Explain")
heading = st.container(horizontal=True, vertical_alignment="bottom", key="heading")
heading.subheader("Why is this text positive or negative?", anchor=False)
bench = workbench.text_box()
with heading:
    offered = examples.offered(model_choice.grammar_of(model_choice.chosen_model()))
    st.selectbox(
        "Try an example",
        list(offered),
        index=None,
        key="example",
        placeholder="A review, or a rule",
        on_change=use_example,
        args=(offered,),
    )
    model = widgets.choose_model()
with st.container(key="address"):
    bench.publish(model)

with st.container(gap="xsmall"):
    with widgets.user_errors():
        before, analysis = bench.analyses(model)
    explanation = analysis.explanation
    widgets.show_html(html.verdict_html(explanation) + html.notices_html(explanation), "verdict")
    at = review.open_sentence(bench, explanation, before.explanation)

sentence, full = explanation.sentences[at], state.get("full", False)
tree = sentence.tree
drawing, notes = st.columns(questions.COLUMNS, gap="medium")
with drawing:
    marks = all_marks(explanation, before.explanation, full=full)
    widgets.show_html(
        html.words_html(tree) + html.tree_html(tree, full=full, marks=marks),
        "tree",
        bench.select,
        bench.selection_in(tree),
        focus=bench.focus_request,
        controls=whatif_panel.KEY,
    )
    widgets.show_html(html.legend_html(tree.grammar, [tree]), "legend")
with notes:
    whatif_panel.controls(bench, tree)
    st.toggle(
        "Show the full tree",
        key="full",
        persist_state="session",
        help="Also draw the steps in which a phrase merely passes its polarity up.",
    )
    steps = html.reasoning_html(tree) + html.doubt_html(sentence)
    opinions = html.opinions_html(explanation) if len(explanation.sentences) == 1 else ""
    widgets.show_html(f"<h3>Reasoning</h3>{steps}{opinions}", "notes")
correcting.section(model, explanation, at)
whatif_panel.result(bench, before.explanation, explanation)

views = {
    "Why not the opposite?": lambda: questions.opposite(bench, analysis, at, full=full),
    "Which words matter": lambda: questions.effects(analysis, at),
    "What decided it": lambda: questions.account(analysis, at),
    "Other trees": lambda: questions.top_trees(analysis, at),
    "All spans": lambda: questions.span_chart(analysis, at),
    "Save and share": lambda: questions.share(
        explanation, before.explanation, bench.link(model), at, full=full
    ),
}
widgets.lazy_tabs(views, "view")
