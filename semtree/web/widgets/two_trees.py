"""Two models' trees of one text, side by side."""

import streamlit as st

from semtree import Explanation
from semtree.render import html
from semtree.render.boxes import changes
from semtree.util.quoting import in_markdown, shortened
from semtree.web.widgets.markup import show_html


def side_by_side(
    before: Explanation, after: Explanation, titles: tuple[str, str], key: str
) -> None:
    """Draw two models' trees of one text, and mark what the second one changes."""
    pairs = list(zip(before.sentences, after.sentences, strict=True))
    marks = [changes(new.tree, old.tree, full=False) for old, new in pairs]
    at = next((at for at, own in enumerate(marks) if own), 0)
    if len(pairs) > 1:
        names = [
            in_markdown(f"{n}. {shortened(old.tree.text, 30)}")
            for n, (old, _) in enumerate(pairs, 1)
        ]
        at = names.index(st.radio("Sentence", names, at, horizontal=True))
    for side, column in enumerate(st.columns(2, gap="medium")):
        shown = pairs[at][side]
        with column:
            share = shown.probabilities[shown.label]
            st.markdown(f"**{titles[side]}:** {shown.label} ({share:.0%})")
            markup = html.tree_html(shown.tree, full=False, marks=marks[at] if side else {})
            show_html(markup, f"{key}_{side}")
