"""Type a text, see its semantic tree, and question it."""

import streamlit as st

from semtree.render import html
from semtree.render.boxes import all_marks
from semtree.web import widgets
from semtree.web.explain import correcting, questions, whatif_panel, workbench
from semtree.web.explain.examples import EXAMPLES, rule_examples
from semtree.web.widgets import model_choice

state = st.session_state


def use_example(key: str, examples: dict[str, str]) -> None:
    if state[key] in examples:
        workbench.open_text(examples[state[key]])
    state[key] = None


widgets.set_up_page("Explain")
st.subheader("Why is this text positive or negative?", anchor=False)
bench = workbench.text_box()
with st.container(horizontal=True, vertical_alignment="bottom", key="choices"):
    st.pills(
        "Or try an example",
        list(EXAMPLES),
        key="example",
        on_change=use_example,
        args=("example", EXAMPLES),
    )
    by_rule = rule_examples(model_choice.grammar_of(model_choice.chosen_model()))
    st.selectbox(
        "Or one for each kind of rule",
        list(by_rule),
        index=None,
        key="rule_example",
        placeholder="Choose a rule",
        on_change=use_example,
        args=("rule_example", by_rule),
    )
    model = widgets.choose_model()
with st.container():
    bench.publish(model)

with st.container():
    with widgets.user_errors():
        before, analysis = bench.analyses(model)
    explanation = analysis.explanation
    widgets.show_html(html.verdict_html(explanation) + html.notices_html(explanation), "verdict")
    leading = before.explanation.leading_sentence
    at = widgets.choose_sentence(explanation, (leading.start, leading.end), workbench.SENTENCE)

tree, full = explanation.sentences[at].tree, state.get("full", False)
drawing, notes = st.columns([5, 2], gap="medium")
with drawing:
    marks = all_marks(explanation, before.explanation, full=full)
    markup = html.words_html(tree) + html.tree_html(tree, full=full, marks=marks)
    widgets.show_html(markup, "tree", bench.select, bench.selection_in(tree))
    st.toggle(
        "Show the full tree",
        key="full",
        persist_state="session",
        help="Also draw the steps in which a phrase merely passes its polarity up.",
    )
with notes:
    whatif_panel.controls(bench, tree)
    steps = html.reasoning_html(tree) + html.doubt_html(explanation.sentences[at])
    widgets.show_html(f"<h3>Reasoning</h3>{steps}{html.opinions_html(explanation)}", "notes")
widgets.show_html(html.legend_html(tree.grammar, [tree]), "legend")
correcting.section(explanation, at)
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
