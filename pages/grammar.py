"""The rules by kind, with their learned scores and an example of each kind."""

from collections import defaultdict

import streamlit as st

from semtree import SwitchOff
from semtree.grammar import GLUE, SENTIMENT
from semtree.render import html, tables
from semtree.web import widgets
from semtree.web.examples import RULES

widgets.set_up_page("Grammar")
name = widgets.heading_with_model(
    "The rules that build a verdict",
    "Each word gets a role, and each rule joins two neighbours into a phrase. A tree scores the "
    "sum of its words, phrases and rules, so a rule with a low score is used only at need.",
)
with widgets.user_errors():
    rules = widgets.load_model(name).rules
widgets.show_html(tables.symbols_html(), "symbols")

by_kind = defaultdict(list)
for rule in rules:
    by_kind[rule.kind].append(rule)
published = {rule.kind for rule in SENTIMENT.rules}
glue = GLUE.kinds[0] in by_kind
sections = {
    "The glue grammar's {} rules": list(by_kind) if glue else [],
    "The paper's {} rules": [kind for kind in by_kind if kind in published and not glue],
    "Our {} additions": [kind for kind in by_kind if kind not in published and not glue],
}
for title, kinds in sections.items():
    if kinds:
        st.subheader(title.format(sum(len(by_kind[kind]) for kind in kinds)), anchor=False)
    for kind in kinds:
        meaning, example = RULES[kind]
        listing, drawing = st.container(border=True).columns(2, gap="medium")
        with listing:
            st.markdown(f"**{kind.capitalize()}.** {meaning}")
            widgets.show_html(tables.rules_html(by_kind[kind]), f"rules_{kind}")
            text = st.text_input(f"An example of {kind}; change it", example, max_chars=300)
        with drawing, widgets.user_errors(stop=False):
            analysis = widgets.analyse(name, text)
            if kind == "irrealis" and "counterfactual" in by_kind:
                analysis = analysis.edited(SwitchOff("counterfactual"))
                st.caption("With our counterfactual rules off, which this model mostly prefers.")
            tree = analysis.explanation.sentences[0].tree
            marks = {(n.start, n.end): "this rule" for n in tree.walk() if n.rule == kind}
            full = kind in ("propagation", "word")
            widgets.show_html(html.tree_html(tree, full=full, marks=marks), f"example_{kind}")
            if not marks:
                st.caption(f"This model reads the sentence without {kind}.")
