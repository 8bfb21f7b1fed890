"""The Explain page's section that keeps a sentence's pins as a correction."""

import streamlit as st

from semtree import Bracket, Correction, Explanation, Node, PinLabel
from semtree.core.grammar import CLASSES
from semtree.util.quoting import in_markdown, shortened
from semtree.web import widgets
from semtree.web.visitor import kept_corrections


def section(explanation: Explanation, at: int) -> None:
    tree = explanation.sentences[at].tree
    pins = tuple(
        PinLabel(edit.start - tree.start, edit.end - tree.start, edit.label)
        for edit in explanation.edits
        if isinstance(edit, PinLabel) and tree.start <= edit.start < tree.end
    )
    with st.expander("Teach the model: keep a correction of this sentence"):
        st.caption(
            "Click a word or a phrase in the tree and say what it is, or choose below. "
            "What you leave unsaid is left to the model."
        )
        with st.container(horizontal=True, vertical_alignment="bottom"):
            verdict = st.selectbox(
                "The right verdict",
                CLASSES,
                None,
                key=f"right_verdict_{tree.text}",
                placeholder="Not said",
                persist_state="session",
            )
            brackets = _bracket(tree)
        has_any = bool(pins or brackets or verdict)
        correction = Correction(tree.text, pins, brackets, verdict) if has_any else None
        if correction:
            st.markdown(in_markdown(f"{correction.describe(explanation.grammar)}."))
        with st.container(horizontal=True, vertical_alignment="center"):
            is_kept = correction in kept_corrections.kept()
            st.button(
                "Kept" if is_kept else "Keep this correction",
                key="keep_correction",
                type="primary",
                disabled=is_kept or not correction,
                on_click=_keep,
                args=(correction,),
            )
            if st.button("Go to Teach"):
                st.switch_page("pages/teach.py")


def _keep(correction: Correction) -> None:
    with widgets.user_errors(stop=False):
        kept_corrections.add([correction])


def _bracket(tree: Node) -> tuple[Bracket, ...]:
    """Let the visitor join any words, also those that the tree keeps apart."""
    leaves = {f"{n}. {shortened(leaf.text, 30)}": leaf for n, leaf in enumerate(tree.leaves(), 1)}
    chosen = [
        st.selectbox(label, list(leaves), None, key=f"{label}_{tree.text}", placeholder="A word")
        for label in ("One phrase runs from", "…up to")
    ]
    ends = [leaves[name] for name in dict.fromkeys(chosen) if name]
    if len(ends) < 2:
        return ()
    start, end = min(leaf.start for leaf in ends), max(leaf.end for leaf in ends)
    return (Bracket(start - tree.start, end - tree.start),)
