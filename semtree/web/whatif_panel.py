"""The controls that pin a label or switch a rule off, and the list of what was changed."""

import streamlit as st

import semtree
from semtree import Explanation, Node, PinLabel, SwitchOff
from semtree.grammar import NAMES
from semtree.parse import Span
from semtree.quoting import in_markdown, shortened
from semtree.web.workbench import Workbench


def select(span: Span) -> None:
    st.session_state.selected = span


def selection(tree: Node) -> Span | None:
    """Return the chosen words, if they are words of this sentence."""
    span, leaves = st.session_state.get("selected"), tree.leaves()
    if span and span[0] in {x.start for x in leaves} and span[1] in {x.end for x in leaves}:
        return span
    return None


def controls(bench: Workbench, model: "semtree.Model", tree: Node) -> None:
    state = st.session_state
    words = {(leaf.start, leaf.end): leaf for leaf in tree.leaves()}
    phrases = [(node.start, node.end) for node in tree.walk() if node.children]
    selected = selection(tree)
    spans = list(dict.fromkeys([*words, *phrases, *([selected] if selected else [])]))
    numbers = {leaf.start: number for number, leaf in enumerate(words.values(), 1)}
    texts = [shortened(bench.text[start:end], 44) for start, end in spans]
    names = {
        text if texts.count(text) == 1 else f"{text} (word {numbers[span[0]]}, to {span[1]})": span
        for text, span in zip(texts, spans, strict=True)
    }
    state.chosen = next((name for name, span in names.items() if span == selected), None)
    st.selectbox(
        "What if this word or phrase…",
        list(names),
        key="chosen",
        placeholder="Click one, or choose it here",
        on_change=lambda: select(names[state.chosen]) if state.chosen else state.pop("selected", 0),
    )
    if selected:
        st.caption("…were:")
        with st.container(horizontal=True, gap="xsmall"):
            for label in model.roles if selected in words else "PNO":
                pin = PinLabel(*selected, label)
                st.button(
                    NAMES[label], on_click=bench.add, args=(pin,), disabled=pin in bench.edits[-1:]
                )

    def switch() -> None:
        pins = (edit for edit in bench.edits if isinstance(edit, PinLabel))
        bench.history.append((*pins, *map(SwitchOff, state.switched_off)))

    kinds = [k for k in dict.fromkeys(r.kind for r in model.rules) if k not in ("word", "glue")]
    state.switched_off = [
        e.kind for e in bench.edits if isinstance(e, SwitchOff) and e.kind in kinds
    ]
    if kinds:
        st.multiselect(
            "What if these rules were off?",
            kinds,
            key="switched_off",
            on_change=switch,
            placeholder="All rules are on",
            help="The Grammar page explains each kind of rule.",
        )


def summary(bench: Workbench, before: Explanation, after: Explanation) -> None:
    notes = [edit.describe(bench.text) for edit in after.edits]
    lines = [f"**What-if:** {in_markdown('; '.join(notes))}."] if notes else []
    if notes:
        share = before.probabilities[before.label]
        lines.append(f"Without that, the verdict is {before.label} ({share:.0%}).")
    if bench.linked:
        listed = ", ".join(f"“{phrase}” {NAMES[role]}" for phrase, role in bench.linked.items())
        lines.append(f"The link adds these lexicon entries: {in_markdown(listed)}.")
    if bench.history or bench.linked:
        with st.container(border=True, horizontal=True, vertical_alignment="center", key="edits"):
            st.markdown(" ".join(lines) or "No what-if applies.", width="stretch")
            st.button("Undo", on_click=bench.undo, disabled=not bench.history)
            st.button("Reset", on_click=bench.reset)
