"""The study's Plotly figures. Ours is a filled dot, and a published figure a hollow diamond."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Any

import pandas as pd
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from semtree.render.palette import LINE

_COLOURS = ("#0e8fd6", "#e07b00", "#009e73", "#b3578c", "#a855f7", "#a39200")
_SIDES = ("middle left", "middle right")  # labels of neighbouring accuracies take turns
_PUBLISHED = {"symbol": "diamond-open", "size": 11, "color": LINE, "line": {"width": 2}}


def _finished(figure: go.Figure, height: int) -> go.Figure:
    legend = {"orientation": "h", "yref": "container", "y": 1, "yanchor": "top", "title": ""}
    figure.update_annotations(font_size=14)
    return figure.update_layout(height=height, margin={"t": 60, "b": 10, "r": 10}, legend=legend)


def _errors(values: Any) -> dict[str, Any]:
    return {"array": values, "thickness": 1.3, "width": 3}


def dots(
    table: pd.DataFrame,
    label: str,
    panel: str,
    value: str = "Accuracy",
    published: str = "Published",
    margin: str = "±",
    axis: str = "Test accuracy (%)",
) -> go.Figure:
    """A row for each label, in a panel for each value of the column `panel`."""
    parts = list(table.groupby(panel, sort=False))
    figure = make_subplots(
        1,
        len(parts),
        shared_yaxes=True,
        subplot_titles=[name for name, _ in parts],
        horizontal_spacing=0.04,
    )
    for at, (_, part) in enumerate(parts, 1):
        common = {
            "y": part[label],
            "mode": "markers",
            "showlegend": at == 1,
            "hovertemplate": "%{y}: %{x:.4~g}",
        }
        if published in part:
            figure.add_scatter(
                x=part[published],
                name="Published",
                legendgroup="published",
                marker=_PUBLISHED,
                row=1,
                col=at,
                **common,
            )
        figure.add_scatter(
            x=part[value],
            name="Ours, with its 95% interval" if margin in part else "Ours",
            legendgroup="ours",
            error_x=_errors(part[margin]) if margin in part else None,
            marker={"size": 10, "color": _COLOURS[0]},
            row=1,
            col=at,
            **common,
        )
    labels = list(dict.fromkeys(table[label]))
    figure.update_yaxes(type="category", categoryarray=labels, range=[len(labels) - 0.5, -0.5])
    return _finished(figure.update_xaxes(title=axis, showgrid=True), 140 + 28 * len(labels))


def measures(table: pd.DataFrame, label: str, columns: Sequence[str]) -> go.Figure:
    """A panel for each column. A column with ± after its name holds its intervals."""
    parts = [
        pd.DataFrame(
            {label: table[label], "panel": name, "value": table[name], "±": table.get(f"{name} ±")}
        )
        for name in columns
    ]
    return dots(pd.concat(parts), label, "panel", "value", axis="").update_layout(showlegend=False)


def lines(
    table: pd.DataFrame, x: str, y: str, series: str, panel: str, margin: str = "±"
) -> go.Figure:
    parts = list(table.groupby(panel, sort=False))
    colours = dict(zip(dict.fromkeys(table[series]), cycle(_COLOURS)))
    figure, named = make_subplots(1, len(parts), subplot_titles=[name for name, _ in parts]), set()
    for at, (_, part) in enumerate(parts, 1):
        for name, points in part.groupby(series, sort=False):
            figure.add_scatter(
                x=points[x],
                y=points[y],
                name=name,
                legendgroup=name,
                showlegend=name not in named,
                mode="lines+markers",
                line_color=colours[name],
                error_y=_errors(points[margin]) if margin in points else None,
                row=1,
                col=at,
            )
            named.add(name)
    return _finished(figure.update_xaxes(title=x).update_yaxes(title=y, col=1), 380)


def curve(table: pd.DataFrame, marks: Mapping[str, float]) -> go.Figure:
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
        figure.add_vline(
            place,
            line={"color": LINE, "dash": "dot", "width": 1},
            annotation=note,
            annotation_position="left",
        )
    figure.update_xaxes(title="Tree F1 (%)").update_yaxes(title="SST-2 test accuracy (%)")
    return _finished(figure, 480)


def matrix(table: pd.DataFrame) -> go.Figure:
    """The gain of each pair of domains, ours above the published one."""
    encoders = list(dict.fromkeys(table["Encoder"]))
    figure = make_subplots(1, len(encoders), subplot_titles=encoders, shared_yaxes=True)
    names = sorted(set(table["Trained on"]))
    for at, encoder in enumerate(encoders, 1):
        own = table[table["Encoder"] == encoder].set_index(["Trained on", "Tested on"])
        gains = own["Gain"].astype(float).fillna(0)  # Plotly draws no text if all are missing
        cells = [[own.loc[a, b] if a != b else None for b in names] for a in names]
        figure.add_heatmap(
            x=names,
            y=names,
            z=[[gains.get((a, b)) for b in names] for a in names],
            text=[[_cell(cell) for cell in row] for row in cells],
            texttemplate="%{text}",
            textfont_size=12,
            hoverinfo="skip",
            coloraxis="coloraxis",
            xgap=2,
            ygap=2,
            row=1,
            col=at,
        )
    scale = {
        "colorscale": ["#f5a26a", "#f1f2f4", "#86c3ee"],
        "cmin": -4,
        "cmax": 4,
        "colorbar": {"title": "Our gain", "thickness": 12},
    }
    figure.update_layout(coloraxis=scale).update_xaxes(title="Tested on", showgrid=False)
    figure.update_yaxes(autorange="reversed", showgrid=False).update_yaxes(
        title="Trained on", col=1
    )
    return _finished(figure, 400)


def _cell(row: "pd.Series | None") -> str:
    if row is None:
        return ""
    ours = "not run" if pd.isna(row["Gain"]) else f"{row['Plain']:.1f} → {row['Accuracy']:.1f}"
    return f"<b>{ours}</b><br><i>paper {row['Published plain']:.1f} → {row['Published']:.1f}</i>"


def sizes(table: pd.DataFrame) -> go.Figure:
    """Accuracy against parameter count."""
    figure = go.Figure()
    series = (
        ("Published", "Published parameters", "Published", _PUBLISHED),
        ("Ours", "Parameters", "Accuracy", {"size": 10, "color": _COLOURS[0]}),
    )
    for name, x, y, marker in series:
        figure.add_scatter(
            x=table[x],
            y=table[y],
            text=table["Model"],
            name=name,
            mode="markers+text",
            textposition=[_SIDES[rank % 2] for rank in table[y].fillna(0).argsort().argsort()],
            textfont={"size": 11, "color": marker["color"]},
            marker=marker,
            hovertemplate="%{text}: %{y:.1f} with %{x:,}",
        )
    figure.update_xaxes(type="log", title="Parameters of composition")
    return _finished(figure.update_yaxes(title="SST-5 test accuracy (%)"), 520)
