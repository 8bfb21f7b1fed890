"""The study's Plotly figures. Ours is a filled dot, and a published figure a hollow diamond.

Each panel is a figure of its own, so that a narrow page can set them one below another.
"""

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from semtree.render.charts import grid
from semtree.render.numbers import signed
from semtree.render.palette import LINE, class_colour
from semtree.study.exhibit import Chart, Panels

_COLOURS = ("#0e8fd6", "#e07b00", "#009e73", "#b3578c", "#a855f7", "#a39200")
_PUBLISHED = {"symbol": "diamond-open", "size": 11, "color": LINE, "line": {"width": 2}}


def _finished(figure: go.Figure, height: int) -> go.Figure:
    corner = {"x": 0, "xref": "container", "y": 1, "yref": "container", "yanchor": "top"}
    legend = {"orientation": "h", **corner}
    return figure.update_layout(height=height, margin={"t": 10, "b": 10, "r": 10}, legend=legend)


def _errors(values: Any) -> dict[str, Any]:
    return {"array": values, "thickness": 1.3, "width": 3}


def _dots(
    part: pd.DataFrame, label: str, value: str, published: str, margin: str, axis: str
) -> go.Figure:
    figure = go.Figure()
    common = {"y": part[label], "mode": "markers", "hovertemplate": "%{y}: %{x:.4~g}"}
    if published in part:
        figure.add_scatter(x=part[published], name="Published", marker=_PUBLISHED, **common)
    figure.add_scatter(
        x=part[value],
        name="Ours, with 95% interval" if margin in part else "Ours",
        error_x=_errors(part[margin]) if margin in part else None,
        marker={"size": 10, "color": _COLOURS[0]},
        **common,
    )
    labels = list(dict.fromkeys(part[label]))
    figure.update_yaxes(type="category", categoryarray=labels, range=[len(labels) - 0.5, -0.5])
    figure.update_yaxes(dtick=1).update_xaxes(title=axis, showgrid=True, nticks=5)
    return _finished(figure, 70 + 40 * (published in part) + 28 * len(labels))


def dots(
    label: str,
    panel: str,
    value: str = "Accuracy",
    published: str = "Published",
    axis: str = "Test accuracy (%)",
) -> Chart:
    """A row for each label, in a panel for each value of the column `panel`."""
    return lambda table: {
        name: _dots(part, label, value, published, "±", axis)
        for name, part in table.groupby(panel, sort=False)
    }


def measures(table: pd.DataFrame, label: str, columns: Sequence[str]) -> Panels:
    """A panel for each column. A column with ± after its name holds its intervals."""
    return {name: _dots(table, label, name, "", f"{name} ±", "") for name in columns}


def lines(table: pd.DataFrame, x: str, y: str, series: str, panel: str) -> Panels:
    colours = dict(zip(dict.fromkeys(table[series]), cycle(_COLOURS)))
    panels = {}
    for title, part in table.groupby(panel, sort=False):
        figure = go.Figure(layout={"showlegend": True})
        for name, points in part.groupby(series, sort=False):
            figure.add_scatter(
                x=points[x],
                y=points[y],
                name=name,
                mode="lines+markers",
                line_color=colours[name],
                error_y=_errors(points["±"]) if "±" in points else None,
            )
        panels[title] = _finished(figure.update_xaxes(title=x).update_yaxes(title=y), 380)
    return panels


def curve(table: pd.DataFrame, marks: Mapping[str, float]) -> Panels:
    """Accuracy against tree F1. A point's custom data is its row of the table."""
    figure = go.Figure()
    for colour, (name, part) in zip(_COLOURS, table.groupby("Encoder", sort=False), strict=False):
        figure.add_scatter(
            x=part["Published tree F1"],
            y=part["Published"],
            name=f"{name}, published",
            mode="markers",
            marker=_PUBLISHED | {"color": colour},
            hovertemplate="Accuracy %{y}, tree F1 %{x}",
        )
        figure.add_scatter(
            x=part["Tree F1"],
            y=part["Accuracy"],
            customdata=[[at] for at in part.index],
            text=[f"{weight:g}" for weight in part["Weight"]],
            name=f"{name}, ours",
            mode="lines+markers",
            marker={"size": 12, "color": colour},
            unselected_marker_opacity=0.7,
            error_x=_errors(part["Tree F1 SD"]),
            error_y=_errors(part["Accuracy SD"]),
            hovertemplate="Weight %{text}: accuracy %{y:.1f}, tree F1 %{x:.1f}",
        )
    for name, place in marks.items():
        note = {"text": f"{name}: {place:.2f}", "textangle": -90, "font_size": 12}
        line = {"color": LINE, "dash": "dot", "width": 1}
        figure.add_vline(place, line=line, annotation=note, annotation_position="left")
    figure.update_xaxes(title="Tree F1 (%)").update_yaxes(title="SST-2 test accuracy (%)")
    return {"": _finished(figure, 480)}


def domain_gains(table: pd.DataFrame) -> Panels:
    """The gain on each pair of domains, ours above the published one."""
    names = sorted(set(table["Trained on"]))
    scale = [class_colour(name).fill for name in ("very negative", "neutral", "very positive")]
    panels = {}
    for encoder, part in table.groupby("Encoder", sort=False):
        own = part.set_index(["Trained on", "Tested on"])
        gains = own["Gain"].astype(float).fillna(0)  # Plotly draws no text if all are missing
        cells = [[own.loc[a, b] if a != b else None for b in names] for a in names]
        figure = grid(
            x=names,
            y=names,
            z=[[gains.get((a, b)) for b in names] for a in names],
            text=[list(map(_gains, row)) for row in cells],
            hovertext=[list(map(_accuracies, row)) for row in cells],
            hoverinfo="text",
            colorscale=scale,
            showscale=False,
            zmin=-4,
            zmax=4,
        )
        figure.update_xaxes(title="Tested on", showgrid=False)
        figure.update_yaxes(title="Trained on", autorange="reversed", showgrid=False)
        panels[encoder] = _finished(figure, 340)
    return panels


def _gains(row: "pd.Series | None") -> str:
    if row is None:
        return ""
    ours = "not run" if pd.isna(row["Gain"]) else signed(row["Gain"])
    return f"<b>{ours}</b><br>({signed(row['Published'] - row['Published plain'])})"


def _accuracies(row: "pd.Series | None") -> str:
    if row is None or pd.isna(row["Gain"]):
        return ""
    return (
        f"Ours: {row['Plain']:.1f} plain, {row['Accuracy']:.1f} with the tree<br>"
        f"Published: {row['Published plain']:.1f} plain, {row['Published']:.1f} with the tree"
    )


def sizes(table: pd.DataFrame) -> Panels:
    """Parameter count beside accuracy, from the smallest model to the largest."""
    table = table.sort_values("Published parameters")
    counts = _dots(table, "Model", "Parameters", "Published parameters", "", "On a log scale")
    return {
        "Parameters of composition": counts.update_xaxes(type="log", dtick=1),
        "SST-5": _dots(table, "Model", "Accuracy", "Published", "", "Test accuracy (%)"),
    }
