"""A model's labels, and its rules by kind with their learned scores and an example."""

import streamlit as st

from semtree import read_grammar
from semtree.render import tables
from semtree.web import widgets
from semtree.web.grammar import grammar_views, own_grammar
from semtree.web.widgets import terms

widgets.set_up_page("Grammar")
name = widgets.heading_with_model(
    "The rules that build a verdict",
    "Each word gets a role, and each rule joins two neighbours into a phrase. A tree scores the "
    "sum of its words, phrases and rules, so a rule with a low score is used only at need.",
)
with widgets.user_errors():
    model = widgets.load_model(name)
own_grammar.section(name, model)
grammar = model.grammar
widgets.show_html(tables.symbols_html(grammar), "symbols")
terms.Glossary().explain(*grammar.kinds)

kinds = list(dict.fromkeys(rule.kind for rule in grammar.rules))
paper = read_grammar("sentiment")
published = {rule.kind for rule in paper.rules} if set(paper.rules) <= set(grammar.rules) else set()
from_paper = [kind for kind in kinds if kind in published]
count = sum(rule.kind in published for rule in model.rules)
others = len(model.rules) - count
sections = {
    f"{count} rules of the paper's kinds": from_paper,
    f"{others} rules of other kinds" if count else f"Its {others} rules": [
        kind for kind in kinds if kind not in published
    ],
}
for title, own in sections.items():
    if own:
        st.subheader(title, anchor=False)
        if own is from_paper and count > len(paper.rules):
            st.caption(f"The paper has {len(paper.rules)} of them, and this grammar adds the rest.")
        with st.container(gap="xsmall"):
            for kind in own:
                grammar_views.kind_of_rule(name, model, kind, opened=kind == kinds[0])
