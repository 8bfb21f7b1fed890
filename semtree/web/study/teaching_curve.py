"""The Study page's view of the teaching benchmark."""

import plotly.graph_objects as go
import streamlit as st

from semtree import store
from semtree.study.teaching_results import COMMAND, GAINS, KINDS, Results
from semtree.util.quoting import in_markdown
from semtree.web import widgets

_COLOURS = ("#0072b2", "#e69f00")


def show() -> None:
    results = Results.read()
    st.markdown("**What teaches more: corrected trees, verdict labels or lexicon entries?**")
    st.write(
        f"A simulated user helps {in_markdown(results.model)} with {results.count} sentences that "
        "it misreads, in reviews of a domain that has no training marks. The gain is measured on "
        "the model-labelled opinions of the other reviews: in sentences that raise an issue that "
        "was corrected, and in all others. A line spans the 95% interval over the runs."
    )
    widgets.plot(_figure(results), "teaching_curve")
    st.write(results.summary())
    st.dataframe(results.table(), hide_index=True, height="content")
    folder = store.shipped().get(results.model)
    if folder and store.fingerprint(folder) != results.fingerprint:
        st.caption(f"These figures are of an earlier {results.model}. `{COMMAND}` renews them.")


def _figure(results: Results) -> go.Figure:
    figure = go.Figure()
    for (name, title), colour in zip(GAINS.items(), _COLOURS, strict=True):
        means, margins = zip(*(results.estimate(kind, name) for kind in KINDS), strict=True)
        figure.add_bar(
            x=KINDS,
            y=means,
            name=title,
            error_y={"array": margins, "thickness": 1},
            marker={"color": colour},
            hovertemplate="%{y:+.1f}",
        )
    return figure.update_layout(
        height=360,
        margin={"l": 0, "r": 0, "t": 10, "b": 0},
        legend={"orientation": "h", "y": 1.02, "yanchor": "bottom"},
        yaxis={"title": "Gain in opinion F1"},
    )
