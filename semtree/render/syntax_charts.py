"""Plotly figures of a sequential model's reading."""

from collections.abc import Mapping

import plotly.graph_objects as go

from semtree.core.results.syntax_explanation import FIVE_CLASSES, Classes, SyntaxNode
from semtree.render.charts import grid, ticks
from semtree.util.quoting import shortened


def mean_class(classes: Classes) -> float:
    """From 0 for very negative to 4 for very positive."""
    return sum(FIVE_CLASSES.index(name) * share for name, share in classes.items())


def steps(sentence: SyntaxNode) -> go.Figure:
    words, figure = sentence.children, go.Figure()
    readers = (
        ("From the left", "triangle-right", "#009e73", [word.from_left for word in words]),
        ("From the right", "triangle-left", "#a855f7", [word.classes for word in words]),
    )
    for name, symbol, colour, found in readers:
        if known := [classes for classes in found if classes]:
            figure.add_scatter(
                y=list(map(mean_class, known)),
                text=["<br>".join(f"{c}: {p:.0%}" for c, p in reversed(x.items())) for x in known],
                name=name,
                hoverinfo="text+name",
                mode="lines+markers",
                marker={"symbol": symbol, "size": 12, "color": colour},
            )
    figure.update_xaxes(ticks([shortened(word.text, 16) for word in words]), zeroline=False)
    figure.update_yaxes(ticks(list(FIVE_CLASSES)), range=[-0.2, 4.2], zeroline=False)
    legend = {"orientation": "h", "y": 1.02, "yanchor": "bottom"}
    return figure.update_layout(height=340, margin={"t": 10, "b": 10}, legend=legend)


def matrix(rows: Mapping[str, Classes]) -> go.Figure:
    """What one word makes of each class."""
    figure = grid(
        z=[list(row.values()) for row in rows.values()],
        x=list(rows),
        y=list(rows),
        texttemplate="%{z:.0%}",
        hovertemplate="From %{y} to %{x}: %{z:.0%}<extra></extra>",
        showscale=False,
    )
    figure.update_yaxes(title="Before", showgrid=False)
    figure.update_xaxes(title="After", tickangle=-90)
    return figure.update_layout(height=340, margin={"t": 10, "b": 10, "r": 10})
