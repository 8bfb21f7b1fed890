"""Give words your own roles, and see what the model believes without them."""

import pandas as pd
import streamlit as st

from semtree import Lexicon
from semtree.grammar import NAMES
from semtree.render import tables
from semtree.web import lexicon_editor, visitor, widgets
from semtree.web.examples import SAMPLES

MOST_SAMPLES = 20

widgets.set_up_page("Lexicon")
name = widgets.heading_with_model(
    "Teach it your words",
    "An entry gives a word or a phrase a role on every page, in any letter case or inflection. "
    "Only you see your entries.",
)
with widgets.user_errors():
    model = widgets.load_model(name)

entries, samples = st.columns([2, 3], gap="large")
with entries:
    lexicon_editor.editor()
    if unused := len(visitor.lexicon()) - len(visitor.lexicon_for(model)):
        st.caption(f"This model has no operators, so it ignores {unused} of your entries.")
with samples:
    st.session_state.setdefault("samples", SAMPLES)
    typed = st.text_area(
        "Your sample sentences, one a line",
        key="samples",
        height="content",
        persist_state="session",
    )
    lines = [line for line in typed.splitlines() if line.strip()]
    if len(lines) > MOST_SAMPLES:
        st.warning(f"Only the first {MOST_SAMPLES} are shown. The Reviews page takes whole files.")
    with widgets.user_errors(stop=False):
        pairs = [
            (
                widgets.analyse(name, line, Lexicon()).explanation,
                widgets.analyse(name, line).explanation,
            )
            for line in lines[:MOST_SAMPLES]
        ]
        widgets.show_html(tables.before_and_after_html(pairs), "pairs")

st.subheader("What the model believes", anchor=False)
query = st.text_input(
    "Search the built-in lexicon, or type any word",
    placeholder="such as: cheap, or: negator",
    max_chars=60,
)
with widgets.user_errors():
    found = model.look_up(query)
table = pd.DataFrame(
    {
        "Word": entry.word,
        "Built-in lexicon": " or ".join(NAMES[role] for role in entry.listed),
        **{NAMES[role].capitalize(): share for role, share in entry.roles.items()},
    }
    for entry in found
)
bar = st.column_config.ProgressColumn(
    min_value=0, max_value=1, format="percent", color="gray", width=118
)
st.dataframe(
    table.round(2), hide_index=True, column_config=dict.fromkeys(map(str, table.columns[2:]), bar)
)
st.caption(
    "The probability of each role for the word by itself; a sentence around it can shift them. "
    "The built-in lexicon lists the operators, and the words that never carry sentiment."
)
