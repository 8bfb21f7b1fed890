"""The Explain page's section that keeps a sentence's pins as a correction."""

import streamlit as st

from semtree import Bracket, Correction, Explanation, Node, PinLabel, SemtreeError
from semtree.core.grammar.definition import CLASSES
from semtree.util.quoting import in_markdown, shortened
from semtree.web import widgets
from semtree.web.visitor import kept_corrections


def section(model: str, explanation: Explanation, at: int) -> None:
    expander = widgets.kept_expander(
        "Teach the model: keep a correction of this sentence", "correct"
    )
    if not expander.open:
        return
    tree = explanation.sentences[at].tree
    with expander:
        st.caption(
            "Click a word or a phrase in the tree and say what it is, or choose below. "
            "What you leave unsaid is left to the model."
        )
        said, earlier = _said(explanation, tree), kept_corrections.of_text(tree.text)
        wanted = kept_corrections.merged(earlier, said) if earlier and said else said
        is_new = bool(wanted) and wanted != earlier
        if earlier:
            st.markdown(f"**Kept:** {in_markdown(earlier.describe(tree.grammar))}.")
        if wanted and is_new:
            title = "Together with that" if earlier else "To keep"
            st.markdown(f"**{title}:** {in_markdown(wanted.describe(tree.grammar))}.")
        if fault := _fault(model, wanted) if wanted and is_new else None:
            st.warning(f"This cannot be taught. {fault}")
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button(
                "Add to the kept correction" if earlier else "Keep this correction",
                key="keep_correction",
                type="primary",
                disabled=not is_new or bool(fault),
                on_click=_keep,
                args=(wanted,),
            )
            if earlier and said and said != earlier and said != wanted and not _fault(model, said):
                st.button("Replace the kept correction", on_click=_keep, args=(said,))
            if st.button("Go to Teach"):
                st.switch_page("pages/teach.py")


def _said(explanation: Explanation, tree: Node) -> Correction | None:
    """Return the sentence's pins, with the verdict and the bracket that are chosen here."""
    pins = tuple(
        PinLabel(edit.start - tree.start, edit.end - tree.start, edit.label)
        for edit in explanation.edits
        if isinstance(edit, PinLabel) and tree.start <= edit.start < tree.end
    )
    leaves = {f"{n}. {shortened(leaf.text, 30)}": leaf for n, leaf in enumerate(tree.leaves(), 1)}

    def choice(label: str, options: list[str], placeholder: str) -> str | None:
        kept = widgets.kept(f"{label}_{tree.text}")
        return st.selectbox(label, options, None, placeholder=placeholder, **kept)

    with st.container(horizontal=True, vertical_alignment="bottom"):
        verdict = choice("The right verdict", list(CLASSES), "Not said")
        chosen = {choice(x, list(leaves), "A word") for x in ("One phrase runs from", "…up to")}
    brackets: tuple[Bracket, ...] = ()
    if len(ends := [leaves[name] for name in chosen if name]) == 2:
        start, end = min(leaf.start for leaf in ends), max(leaf.end for leaf in ends)
        brackets = (Bracket(start - tree.start, end - tree.start),)
    return Correction(tree.text, pins, brackets, verdict) if pins or brackets or verdict else None


def _fault(model: str, correction: Correction) -> str | None:
    from semtree.training.teaching.lessons import check_correction  # slow to import

    try:
        check_correction(widgets.load_model(model), correction)
    except SemtreeError as error:
        return widgets.as_sentence(error)
    return None


def _keep(correction: Correction) -> None:
    with widgets.user_errors(stop=False):
        kept_corrections.put([correction])
