"""The controls that pin a label or switch a rule off, and the bar that shows the result."""

import streamlit as st

from semtree import Explanation, Grammar, Node, PinLabel, SwitchOff
from semtree.core.parse import Span
from semtree.render import html
from semtree.util.quoting import in_html, shortened
from semtree.web import widgets
from semtree.web.explain.workbench import Workbench

KEY = "what_if"  # of the controls' container


def controls(bench: Workbench, tree: Node) -> None:
    with st.container(gap="xsmall", key=KEY):
        _choose_words(bench, tree)
        if bench.selected:
            words = {(leaf.start, leaf.end) for leaf in tree.leaves()}
            _choose_label(bench, tree.grammar, is_word=bench.selected in words)
        _choose_rules(bench, tree.grammar)


def _choose_words(bench: Workbench, tree: Node) -> None:
    state, selected = st.session_state, bench.selection_in(tree)
    words = [(leaf.start, leaf.end) for leaf in tree.leaves()]
    phrases = [(node.start, node.end) for node in tree.walk() if node.children]
    spans = list(dict.fromkeys([*words, *phrases, *([selected] if selected else [])]))
    numbers = {start: number for number, (start, _) in enumerate(words, 1)}
    texts = [shortened(bench.text[start:end], 30) for start, end in spans]
    names: dict[str, Span] = {}
    for text, span in zip(texts, spans, strict=True):
        name = text if texts.count(text) == 1 else f"{text} (word {numbers[span[0]]})"
        names[f"{name}, to {span[1]}" if name in names else name] = span
    state.chosen = next((name for name, span in names.items() if span == selected), None)
    st.selectbox(
        "What if this word or phrase…",
        list(names),
        key="chosen",
        placeholder="Click one, or choose",
        on_change=lambda: bench.select(names.get(state.chosen)),
    )


def _choose_label(bench: Workbench, grammar: Grammar, *, is_word: bool) -> None:
    """The three plain labels are buttons, and a word's other roles are a list."""
    state = st.session_state
    plain = [role for role in grammar.roles if role in grammar.plain.values()]
    st.caption("…were:")
    with st.container(horizontal=True, gap="xsmall"):
        for label in plain:
            st.button(grammar.labels[label].name, on_click=bench.pin, args=(label,))
    others = {grammar.labels[x].name: x for x in grammar.entry_roles if x not in plain}

    def pin_role() -> None:
        if state.other_role in others:
            bench.pin(others[state.other_role])
        state.other_role = None

    if is_word and others:
        st.selectbox(
            "Another role",
            list(others),
            index=None,
            key="other_role",
            placeholder="or another role",
            label_visibility="collapsed",
            on_change=pin_role,
        )


def _choose_rules(bench: Workbench, grammar: Grammar) -> None:
    state = st.session_state

    def switch() -> None:
        pins = (edit for edit in bench.edits if isinstance(edit, PinLabel))
        bench.history.append((*pins, *map(SwitchOff, state.switched_off)))

    if len(kinds := grammar.switches) > 1:
        off = (edit.kind for edit in bench.edits if isinstance(edit, SwitchOff))
        state.switched_off = [kind for kind in dict.fromkeys(off) if kind in kinds]
        st.multiselect(
            "What if these rules were off?",
            kinds,
            key="switched_off",
            on_change=switch,
            placeholder="All rules are on",
            help="The Grammar page explains each kind of rule.",
        )


def result(bench: Workbench, before: Explanation, after: Explanation) -> None:
    """The bar stays at the foot of the window, so the result shows wherever the edit was made."""
    if not bench.history and not bench.linked:
        return
    lines = []
    if notes := "; ".join(edit.describe(bench.text, after.grammar) for edit in after.edits):
        change = f"{html.verdict_chip(before)} becomes {html.verdict_chip(after)}"
        lines.append(f"{change} if {in_html(notes)}.")
    if bench.linked:
        listed = ", ".join(f"“{p}” {bench.linked.name_of(r)}" for p, r in bench.linked.items())
        lines.append(f"The link adds these lexicon entries: {in_html(listed)}.")
    with st.bottom, st.container(horizontal=True, vertical_alignment="center", key="edits"):
        markup = (
            f'<div class="result" role="status">{" ".join(lines) or "No what-if applies."}</div>'
        )
        widgets.show_html(markup, "result")
        st.button("Undo", on_click=bench.undo, disabled=not bench.history)
        st.button("Reset", on_click=bench.reset)
