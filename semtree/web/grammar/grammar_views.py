"""One kind of rule on the Grammar page: its rules, and an example that can be changed."""

import streamlit as st

import semtree
from semtree import Explanation, SwitchOff
from semtree.core.grammar.definition import WORD, Kind
from semtree.render import html, tables
from semtree.util.quoting import in_markdown
from semtree.web import widgets


def kind_of_rule(name: str, model: "semtree.Model", kind: str, *, opened: bool) -> None:
    """Only an open kind reads its example."""
    grammar = model.grammar
    described = grammar.kinds.get(kind, Kind())
    title = f"**{in_markdown(kind.capitalize())}.** {in_markdown(described.about)}"
    expander = widgets.kept_expander(title, f"kind_{kind}", opened=opened)
    if not expander.open:
        return
    listing, drawing = expander.columns(2, gap="medium")
    with listing:
        rules = [rule for rule in model.rules if rule.kind == kind]
        widgets.show_html(tables.rules_html(rules, grammar), f"rules_{kind}")
        text = st.text_input(
            "An example, which you can change",
            described.example,
            max_chars=300,
            **widgets.kept(f"text_{grammar.name}_{kind}"),
        )
    with drawing, widgets.user_errors(stop=False):
        if text.strip():
            _example(widgets.analyse(name, text), kind, described)


def _example(analysis: "semtree.Analysis", kind: str, described: Kind) -> None:
    explanation = analysis.explanation
    if not _uses(explanation, kind) and (rivals := _rivals(explanation.grammar, kind)):
        without = analysis.edited(*map(SwitchOff, rivals)).explanation
        if _uses(without, kind):
            explanation = without
            names = in_markdown(" and ".join(rivals))
            st.caption(f"With the {names} rules off, since the model prefers those here.")
    full = described.drawn != "as a node" or kind == WORD
    markup = html.notices_html(explanation)
    for tree in (sentence.tree for sentence in explanation.sentences):
        marks = {(n.start, n.end): "this rule" for n in tree.walk() if n.rule == kind}
        markup += html.tree_html(tree, full=full, marks=marks)
    widgets.show_html(markup, f"example_{kind}")
    if not _uses(explanation, kind):
        st.caption(f"This model reads the text without {in_markdown(kind)}.")


def _uses(explanation: Explanation, kind: str) -> bool:
    return any(node.rule == kind for s in explanation.sentences for node in s.tree.walk())


def _rivals(grammar: semtree.Grammar, kind: str) -> list[str]:
    """Return the other kinds that join the same two labels."""
    pairs = {(rule.left, rule.right) for rule in grammar.binary if rule.kind == kind}
    return sorted({r.kind for r in grammar.binary if (r.left, r.right) in pairs} - {kind})
