"""The Study page's view of the teaching benchmark."""

import plotly.graph_objects as go
import streamlit as st

from semtree import store
from semtree.study.teaching_results import COMMAND, CORRECTIONS, ENTRIES, LABELS, Curves
from semtree.util.quoting import in_markdown
from semtree.web import widgets

_LINES = {
    CORRECTIONS: ("#0072b2", "circle"),
    LABELS: ("#d55e00", "square"),
    ENTRIES: ("#009e73", "diamond"),
}


def show() -> None:
    curves = Curves.read()
    st.markdown("**What teaches more: corrected trees, verdict labels or lexicon entries?**")
    st.write(
        f"A simulated user helps {in_markdown(curves.model)} with course reviews, a domain that it "
        "was not trained on. Voice F1 is how well its polar words match the opinions that people "
        f"marked in {curves.sentences} other sentences. A bar spans the runs."
    )
    widgets.plot(_figure(curves), "teaching_curve")
    st.write(curves.summary())
    st.dataframe(curves.table(), hide_index=True, height="content")
    folder = store.shipped().get(curves.model)
    if folder and store.fingerprint(folder) != curves.fingerprint:
        st.caption(f"These figures are of an earlier {curves.model}. `{COMMAND}` renews them.")


def _figure(curves: Curves) -> go.Figure:
    figure, untaught = go.Figure(), curves.untaught["voice_f1"]
    for kind, (colour, symbol) in _LINES.items():
        runs = [[untaught], *(curves.values(kind, size, "voice_f1") for size in curves.sizes)]
        means = [sum(own) / len(own) for own in runs]
        spread = {
            "array": [max(own) - mean for own, mean in zip(runs, means, strict=True)],
            "arrayminus": [mean - min(own) for own, mean in zip(runs, means, strict=True)],
        }
        figure.add_scatter(
            x=[0, *curves.sizes],
            y=means,
            name=kind,
            mode="lines+markers",
            error_y=spread | {"thickness": 1},
            marker={"color": colour, "symbol": symbol, "size": 9},
            hovertemplate="%{y:.1f}",
        )
    return figure.update_layout(
        height=360,
        margin={"l": 0, "r": 0, "t": 10, "b": 0},
        legend={"orientation": "h", "y": 1.02, "yanchor": "bottom"},
        xaxis={"title": "How many were given", "tickvals": [0, *curves.sizes]},
        yaxis={"title": "Voice F1"},
    )
