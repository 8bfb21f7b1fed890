"""Plotly figures of an analysis."""

import math
from collections.abc import Sequence
from itertools import accumulate
from typing import TYPE_CHECKING

import numpy as np
import plotly.graph_objects as go

from semtree.core.grammar.definition import Grammar
from semtree.core.results.account import BYPASS, Account, Contribution
from semtree.core.results.explanation import Verdict
from semtree.render.numbers import signed
from semtree.render.palette import INK, LINE, PURPLES, class_colour
from semtree.util.quoting import in_plotly, shortened

if TYPE_CHECKING:
    from semtree.models.semantic.analysis import SpanMarginals, WordEffect

_OWN_BARS = 10
_SMALL = 0.05  # log-odds that get no bar of their own
_GROUPS = {  # in the order of the bars: the name of one contribution, and of the rest together
    "sentence": ("“{}”", "Other sentences"),
    "word": ("The word “{}”", "Other words"),
    "rule": ("The {} rules", "Other rules"),
    "context": ("“{}” in its context", "Other words in context"),
    "phrase": ("Phrase “{}”", "Other phrases"),
    "bracketing": ("", "How the words group"),
    "entropy": ("", "Choice of trees (entropy)"),
    "calibration": ("", "Calibration"),
}
_PLAINER = {"The cancelled rules": "Operators acting, or left idle"}


def bars(account: Account) -> list[tuple[str, float]]:
    """Return the largest contributions by name and the others by kind; the sum is unchanged."""
    named = [c for c in account.contributions if c.name and abs(c.value) >= _SMALL]
    large = sorted(named, key=lambda c: -abs(c.value))[:_OWN_BARS]
    found = []
    for kind, (one, others) in _GROUPS.items():
        flag = " †" if kind in BYPASS else ""
        own: list[Contribution] = [c for c in large if c.kind == kind]
        names = (one.format(shortened(c.name, 24)) + flag for c in own)
        found += [(_PLAINER.get(name, name), c.value) for name, c in zip(names, own, strict=True)]
        if rest := [c.value for c in account.contributions if c.kind == kind and c not in own]:
            name = others if own else others.removeprefix("Other ").capitalize()
            found.append((name + flag, math.fsum(rest)))
    return found


def waterfall(account: Account) -> go.Figure:
    names, values = zip(*bars(account), ("Total", account.log_odds), strict=True)
    reached = [0.0, *accumulate(values[:-1])]
    room = 0.3 * (max(reached) - min(reached)) or 1  # for the figure beside a bar
    figure = go.Figure().add_waterfall(
        orientation="h",
        x=values,
        y=list(range(len(values))),
        measure=["relative"] * (len(values) - 1) + ["total"],
        text=[signed(value, 2) for value in values],
        textposition="outside",
        cliponaxis=False,
        hoverinfo="skip",
        increasing_marker_color=class_colour(account.label).border,
        decreasing_marker_color=class_colour(account.against).border,
        totals_marker_color=class_colour(account.label).border,
        connector_line={"color": LINE, "width": 1},
    )
    figure.update_yaxes(ticks(list(names)), autorange="reversed", showgrid=False)
    figure.update_xaxes(title=f"← {account.against} · log-odds · {account.label} →", zeroline=True)
    figure.update_xaxes(range=[min(reached) - room, max(reached) + room])
    return figure.update_layout(height=90 + 27 * len(names), margin={"t": 10, "r": 10, "b": 10})


def effects(words: Sequence["WordEffect"], verdict: Verdict) -> go.Figure:
    values = [word.fall for word in words]
    colours = [class_colour(verdict.label if v > 0 else verdict.opposite).border for v in values]
    tip = "%{x:+.1%}<extra></extra>"
    figure = go.Figure(go.Bar(x=values, orientation="h", marker_color=colours, hovertemplate=tip))
    names = ticks([shortened(word.text, 16) for word in words])
    figure.update_yaxes(names, range=[len(words) - 0.5, -0.5], showgrid=False)
    figure.update_xaxes(title="Fall in probability", tickformat=".1~%", side="top", showgrid=True)
    return figure.update_layout(height=90 + 24 * len(words), margin={"t": 10, "b": 10})


def heat_map(marginals: "SpanMarginals", grammar: Grammar) -> go.Figure:
    """`marginals` has a column for each of the grammar's labels."""
    words, shares = marginals
    count, total = len(words), shares.sum(-1)

    def tip(i: int, j: int) -> str:
        phrase = in_plotly(shortened(" ".join(words[i : j + 1]), 60))
        likely = (
            f"<br>{grammar.labels[grammar.symbols[at]].name}: {shares[i, j, at]:.0%}"
            for at in np.argsort(-shares[i, j])
            if shares[i, j, at] >= 0.005
        )
        return f"“{phrase}” is a node: {total[i, j]:.0%}{''.join(likely)}"

    cells = [[(i, j) if j >= i else None for j in range(count)] for i in range(count)]
    likeliest = np.where(total >= 0.4, np.array(grammar.symbols)[shares.argmax(-1)], "")
    figure = grid(
        z=[[total[cell] if cell else None for cell in row] for row in cells],
        hovertext=[[tip(*cell) if cell else "" for cell in row] for row in cells],
        text=likeliest.tolist(),
        hoverinfo="text",
        colorbar={"tickformat": ".0%", "thickness": 12},
    )
    axis = ticks([shortened(word, 16) for word in words]) | {"showgrid": False, "zeroline": False}
    figure.update_xaxes(axis, title="Last word", side="top", tickangle=-90)
    figure.update_yaxes(axis, title="First word", autorange="reversed")
    row_height = max(20, min(32, 560 // count))
    return figure.update_layout(height=160 + row_height * count, margin={"b": 10})


def grid(**options: object) -> go.Figure:
    """Return a heat map with text in its cells. By default its values are shares."""
    cells = {"texttemplate": "%{text}", "textfont": {"color": INK, "size": 12}}
    scale = {"colorscale": PURPLES, "zmin": 0, "zmax": 1}
    return go.Figure(go.Heatmap(cells | scale | options, xgap=1, ygap=1, hoverongaps=False))


def ticks(names: list[str]) -> dict[str, object]:
    """Positions stand for the names, which may repeat."""
    return {"tickvals": list(range(len(names))), "ticktext": list(map(in_plotly, names))}
