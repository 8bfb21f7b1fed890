"""An exhibit: one table of the study, with its chart and the sentence that says what it shows."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from semtree.render.numbers import number, signed
from semtree.study.evidence import Group, paired

Row = dict[str, Any]
Panels = dict[str, go.Figure]  # by title
Chart = Callable[[pd.DataFrame], Panels]
SIGNIFICANT = 0.05
_DECIMALS = {  # by column, where they are not 1
    **dict.fromkeys(("Runs", "Value", "Parameters", "Published parameters"), 0),
    **dict.fromkeys(("Gate", "Published gate"), 2),
    **dict.fromkeys(("p", "Weight", "Comprehensiveness", "Sufficiency"), 3),
}


def by_points(gain: float) -> str:
    return f"by {signed(gain)} points"


@dataclass(frozen=True)
class Exhibit:
    title: str
    table: pd.DataFrame  # NaN stands for a run that is not finished, or a figure not published
    sentence: str
    chart: Chart | None = None
    key: str = ""  # how to read the chart

    @property
    def shown(self) -> pd.DataFrame:
        """The table as text, with a dash for what is missing."""

        def cell(column: str, value: Any) -> str:
            if pd.isna(value) or isinstance(value, str):
                return value if isinstance(value, str) else "–"
            decimals = _DECIMALS.get(column.removesuffix(" ±"), 1)
            if column == "p" and value < 0.001:
                return "< 0.001"
            return number(value, decimals, signed=column == "Gain")

        table = self.table
        return pd.DataFrame({name: [cell(name, value) for value in table[name]] for name in table})


def scored(group: Group, baseline: Group | None = None) -> Row:
    """The usual columns: our accuracy beside the published one, and any gain over a baseline."""
    accuracy, margin = group.accuracy()
    row = {"Accuracy": accuracy, "±": margin}
    row |= {"Published": group.published(), "Runs": len(group.runs)}
    if baseline is not None:
        row["Gain"], row["p"] = paired([] if baseline.key == group.key else [(group, baseline)])
    return row


def listed(findings: Iterable[str]) -> str:
    *others, last = list(findings) or ["in no finished run"]
    return f"{', '.join(others)} and {last}" if others else last


def closeness(table: pd.DataFrame, points: float) -> str:
    """Say how many accuracies come within so many points of the published ones."""
    gaps = (table["Accuracy"] - table["Published"]).dropna()
    return (
        f"{(gaps >= -points).sum()} of our {len(gaps)} accuracies are at most {points:g} "
        f"point{'s' * (points != 1)} under the published one"
    )


def significance(table: pd.DataFrame, baseline: str) -> str:
    """Say how many comparisons the paired test can tell from chance."""
    tested = table.dropna(subset="p")
    clear = tested.loc[tested["p"] < SIGNIFICANT, "Gain"]
    return (
        f"the paired test finds a gain over {baseline} in {(clear > 0).sum()} of {len(tested)} "
        f"cases and a loss in {(clear < 0).sum() or 'none'}"
    )
