"""Charts over time and by group, of the verdicts or of one theme, with their choices."""

from functools import partial

import streamlit as st

from semtree.reviews.formats import charts
from semtree.reviews.library import Report
from semtree.reviews.report import PERIODS
from semtree.reviews.report.counting import Theme
from semtree.reviews.runs.background import Run
from semtree.web.reviews import reading
from semtree.web.reviews.session import set_choices, stored_select

_GROUPS_A_PAGE = 50


def column_name(report: Report, column: int | None) -> str:
    return "(none)" if column is None else report.file.sheet.titles[column]


def over_time_and_by_group(run: Run, report: Report, theme: Theme | None, key: str) -> None:
    sheet, texts = report.file.sheet, report.file.columns
    dates = [at for at in sheet.date_columns if at not in texts]
    others = [at for at in range(len(sheet.titles)) if at not in texts]
    if not others:
        return
    left, right = st.columns(2, gap="large")
    with left:
        _by_group(run, report, theme, others, key)
    with right:
        if dates:
            _over_time(run, report, theme, dates, key)
        else:
            st.caption("No column holds dates, so there is no trend.")


def _over_time(run: Run, report: Report, theme: Theme | None, dates: list[int], key: str) -> None:
    sheet, choices, periods = report.file.sheet, report.choices, report.periods
    with st.container(horizontal=True):
        stored_select(
            "Dates in",
            [*dates, None],
            choices.date,
            lambda at: set_choices(run, date=at, date_order=None, period=None, compare=()),
            f"{key}_date",
            partial(column_name, report),
        )
        if periods is None or choices.date is None:
            return
        stored_select(
            "Period", PERIODS, periods.period, lambda p: set_choices(run, period=p), f"{key}_period"
        )
        if len(orders := [dates.order for dates in sheet.dates(choices.date)]) > 1:
            stored_select(
                "Order",
                orders,
                choices.date_order,
                lambda order: set_choices(run, date_order=order, compare=()),
                f"{key}_order",
            )
    if theme:
        draw = partial(charts.theme_over_time, report, theme, periods)
    else:
        draw = partial(charts.verdicts_over_time, report, periods)
    reading.show(draw, f"{key}_timeline")


def _by_group(run: Run, report: Report, theme: Theme | None, columns: list[int], key: str) -> None:
    with (row := st.container(horizontal=True)):
        column = stored_select(
            "Groups by",
            [*columns, None],
            next(iter(report.choices.by), None),
            lambda at: set_choices(run, by=() if at is None else (at,), compare=()),
            f"{key}_by",
            partial(column_name, report),
        )
    if column is None:
        return
    groups = report.file.sheet.groups(column)
    everyone, start = range(len(groups.names)), 0
    if len(everyone) > _GROUPS_A_PAGE:
        start = row.selectbox(
            f"Of {len(everyone):,} groups, show",
            everyone[::_GROUPS_A_PAGE],
            key=f"{key}_page_{run.stored.id}_{column}",
            format_func=lambda at: f"{at + 1:,} to {min(at + _GROUPS_A_PAGE, len(everyone)):,}",
        )
    shown = everyone[start : start + _GROUPS_A_PAGE]
    if theme:
        draw = partial(charts.theme_by_group, report, theme, groups, column, shown)
    else:
        draw = partial(charts.verdicts_by_group, report, groups, column, shown)
    reading.show(draw, f"{key}_groups")
