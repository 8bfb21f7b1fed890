"""What changed lately, and a comparison of two periods or groups that the visitor picks."""

from functools import partial

import streamlit as st

from semtree.reviews.formats import overview
from semtree.reviews.library import Report
from semtree.reviews.report.breakdowns import Breakdown
from semtree.reviews.runs.background import Run
from semtree.web.reviews import breakdowns, reading
from semtree.web.reviews.session import place_select, set_choices

_MOST_OFFERED = 1_000


def change_view(run: Run, report: Report) -> None:
    offered: dict[str, tuple[int | None, Breakdown]] = {}  # each with its column
    if report.periods:
        offered[f"{report.periods.period}s".capitalize()] = None, report.periods
    offered |= {f"Groups of “{g.title}”": (at, g) for at, g in report.groupings.items()}
    if offered:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            kind = place_select(run, "compare", "Compare two", list(offered))
            column, breakdown = offered[kind]
            names, chosen = breakdown.names[:_MOST_OFFERED], report.choices.compare
            first, second = (
                st.selectbox(
                    label,
                    names,
                    names.index(name) if name in names else None,
                    key=f"compare_{label}_{kind}",
                )
                for label, name in zip(("First", "Second"), chosen or ("", ""), strict=True)
            )
            is_ready = bool(first and second and first != second)
            st.button(
                "Compare",
                on_click=partial(set_choices, run, compare=(first, second), compared_column=column),
                disabled=not is_ready,
            )
            if chosen:
                st.button("Stop comparing", on_click=partial(set_choices, run, compare=()))
    if report.comparisons:
        comparison = report.comparisons[0]
        reading.show(partial(overview.differences_html, report, comparison), "differences")
        with st.expander("All that was compared"):
            reading.show(partial(overview.comparison_table, comparison), "compared")
    else:
        st.write("Choose a column of dates or of groups below, to compare its parts.")
    breakdowns.over_time_and_by_group(run, report, None, "verdicts")
