"""Give words your own roles, and see what the model believes without them."""

from pathlib import Path

import pandas as pd
import streamlit as st

from semtree import Lexicon
from semtree.render import tables
from semtree.web import visitor, widgets
from semtree.web.explain.examples import SAMPLES
from semtree.web.lexicon import lexicon_editor
from semtree.web.widgets import model_choice

MOST_SAMPLES = 20


@st.cache_data(max_entries=32, show_spinner="Looking the words up")
def beliefs(folder: Path, query: str) -> pd.DataFrame:
    """Return a row for each word: its plain roles, and the likeliest of its others."""
    model = model_choice.load_folder(folder)
    labels, plain = model.grammar.labels, model.grammar.plain.values()
    others = [role for role in model.grammar.roles if role not in plain]
    rows = []
    for word, listed, shares in model.look_up(query):
        row: dict[str, str | float] = {"Word": word}
        row["Built-in lexicon"] = " or ".join(labels[role].name for role in listed)
        row |= {labels[x].name.capitalize(): p for x, p in shares.items() if x in plain}
        if other := max(others, key=shares.__getitem__, default=None):
            row["Other role"] = labels[other].name if shares[other] >= 0.005 else ""
            row["Its share"] = shares[other]
        rows.append(row)
    return pd.DataFrame(rows).round(2)


widgets.set_up_page("Lexicon")
name = widgets.heading_with_model(
    "Teach it your words",
    "An entry gives a word or a phrase a role on every page, in any letter case or inflection. "
    "Only you see your entries.",
)
with widgets.user_errors():
    model = widgets.load_model(name)

with st.expander("What each role means"):
    widgets.show_html(tables.symbols_html(model.grammar, model.grammar.entry_roles), "roles")
entries, samples = st.columns([2, 3], gap="large")
with entries:
    lexicon_editor.editor(model.grammar)
    if unused := len(visitor.lexicon()) - len(visitor.lexicon_for(model)):
        st.caption(f"This model lacks their roles, so it ignores {unused} of your entries.")
with samples:
    st.session_state.setdefault("samples", SAMPLES)
    typed = st.text_area(
        "Your sample sentences, one a line", height="content", **widgets.kept("samples")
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
    **widgets.kept("query"),
)
with widgets.user_errors():
    table = beliefs(widgets.model_folder(name), query)
bar = st.column_config.ProgressColumn(
    min_value=0, max_value=1, format="percent", color="gray", width=118
)
bars = dict.fromkeys(map(str, table.select_dtypes("number").columns), bar)
st.dataframe(table, hide_index=True, column_config=bars)
st.caption(
    "The probability of each role for the word by itself; a sentence around it can shift them. "
    "The built-in lexicon lists the operators, and the words that never carry sentiment."
)
