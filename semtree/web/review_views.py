"""The results on the Reviews page."""

import io
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

import pandas as pd
import streamlit as st

from semtree import SemtreeError
from semtree.quoting import in_markdown, printable, shortened
from semtree.render import charts, html
from semtree.reviews import overview, report
from semtree.reviews.output import write_results
from semtree.reviews.scoring import OK
from semtree.tables import columns, writing
from semtree.web import widgets, workbench
from semtree.web.review_file import Run, once_a_run

_MOST_LISTED = 2_000
_THINGS = "What people talk about"


def _key(run: Run, name: str) -> str:
    """A new run starts with fresh widgets."""
    return f"{name}_{run.id}"


def listing(
    run: Run, rows: Sequence[int], name: str, extra: Mapping[str, Sequence] | None = None
) -> None:
    """List reviews, and show the tree of the chosen one. `extra` holds further columns."""
    if not rows:
        st.write("No review is of this kind.")
        return
    survey, state, shown = run.survey, st.session_state, rows[:_MOST_LISTED]
    key = _key(run, f"{name}_{hash(tuple(shown))}")
    frame = pd.DataFrame(
        {
            "Row": [row + 1 for row in shown],
            **{title: [values[row] for row in shown] for title, values in (extra or {}).items()},
            "Verdict": [_verdict(run, row) for row in shown],
            "Score": [survey.reviews[row].result.score for row in shown],
            "Review": [printable(survey.texts[row][:1_000]) for row in shown],
            "Reason": [survey.reviews[row].result.reason for row in shown],
        }
    )

    def clicked() -> None:
        if cells := state[key].selection.cells:
            state[f"{key}_row"] = shown[cells[0][0]]

    part = f" The first {len(shown):,} are listed." if len(shown) < len(rows) else ""
    st.caption(f"{len(rows):,} review{'s' * (len(rows) > 1)}.{part} Click one to see its tree.")
    st.dataframe(
        frame,
        hide_index=True,
        height=min(290, 38 + 35 * len(shown)),
        key=key,
        on_select=clicked,
        selection_mode="single-cell",
        placeholder="",
        column_config={
            "Score": st.column_config.NumberColumn(format="%+.2f"),
            "Review": st.column_config.TextColumn(width=520),
            "Reason": st.column_config.TextColumn(width=420),
        },
    )
    row = st.selectbox(
        "Review",
        shown,
        key=f"{key}_row",
        format_func=lambda row: f"Row {row + 1}: {shortened(survey.texts[row][:1_000], 120)}",
    )
    _review(run, row, name)


def _verdict(run: Run, row: int) -> str | None:
    result = run.survey.reviews[row].result
    return result.sentiment if result.status == OK else result.status


def _review(run: Run, row: int, name: str) -> None:
    state, text = st.session_state, run.survey.texts[row]
    with widgets.user_errors(stop=False):
        e = widgets.analyse(run.model, text).explanation
        mention = state.get(_key(run, "mention")) if name == "topic" else None
        found = (s for s in e.sentences if mention and mention in s.tree.text.lower())
        first = next(found, e.leading_sentence)
        at = widgets.choose_sentence(e, (first.start, first.end), f"{name}_sentence")
        tree = e.sentences[at].tree
        drawing, notes = st.columns([5, 2], gap="medium")
        with drawing:
            widgets.show_html(
                html.words_html(tree) + html.tree_html(tree, full=False), f"{name}_tree"
            )
        with notes:
            steps = f"<h3>Reasoning</h3>{html.reasoning_html(tree)}"
            widgets.show_html(html.notices_html(e) + steps, f"{name}_notes")
            if st.button("Question it on the Explain page", key=f"{name}_open"):
                workbench.open_text(text)
                st.switch_page("pages/explain.py")


@once_a_run
def _groupings(run: Run) -> list[int]:
    """Return the other columns, those with a few distinct values first."""
    others = [at for at in range(len(run.sheet.table.columns)) if at != run.column]
    kinds = {at: len(set(run.sheet.values(at))) for at in others}
    return sorted(others, key=lambda at: not 1 < kinds[at] <= overview.MOST_GROUPS)


@once_a_run
def _dates(run: Run) -> dict[str, pd.Series]:
    found: dict[str, pd.Series] = {}
    for at, title in enumerate(run.sheet.table.titles):
        readings = overview.read_dates(run.sheet.values(at)) if at != run.column else {}
        found |= {title + f", {way}" * (len(readings) > 1): d for way, d in readings.items()}
    return found


def splits(run: Run) -> None:
    reviews, titles = run.survey.reviews, run.sheet.table.titles
    groupings, dates = _groupings(run), _dates(run)
    if not groupings:
        st.write("The file has no other column to group the reviews by.")
        return
    left, right = st.columns(2, gap="large") if dates else (st.container(), st.container())
    with left:
        at = widgets.kept_choice("Verdicts by", groupings, _key(run, "by"), titles.__getitem__)
        widgets.show_html(
            report.split_html(overview.by_column(reviews, run.sheet.values(at))), "by"
        )
    if dates:
        with right:
            name = widgets.kept_choice("Verdicts over time", list(dates), _key(run, "dates"))
            if name.endswith(" first"):
                st.caption("These dates can be read in several ways. Check the choice.")
            figure = charts.timeline(overview.over_time(reviews, dates[name]))
            st.plotly_chart(figure, config=widgets.PLOTLY)


@once_a_run
def _topics(run: Run, polarity: str, things: bool) -> list[overview.Topic]:
    return overview.topics(run.survey.reviews, polarity, things=things)


def opinions(run: Run) -> None:
    state, chosen = st.session_state, _key(run, "topic")
    things = (
        st.radio(
            "List",
            (_THINGS, "The words they use"),
            horizontal=True,
            key="listed",
            label_visibility="collapsed",
            persist_state="session",
        )
        == _THINGS
    )
    found: dict[tuple[str, str], overview.Topic] = {}
    sides = {"positive": "Most praised", "negative": "Most criticised"}
    for column, (polarity, title) in zip(st.columns(2, gap="large"), sides.items(), strict=True):
        topics = _topics(run, polarity, things)
        with column, st.container(gap=None, key=f"topics_{polarity}"):
            st.markdown(f"**{title}**" + ("" if topics else ": nothing"))
            for topic in topics:
                found[polarity, topic.name] = topic
                partners = f" · {in_markdown(', '.join(topic.partners))}" if topic.partners else ""
                st.button(
                    f"**{in_markdown(topic.name)}** ({len(topic.rows):,}){partners}",
                    key=f"{polarity}_{topic.name}",
                    type="tertiary",
                    on_click=state.update,
                    args=({chosen: (polarity, topic.name)},),
                )
    if state.get(chosen) in found:
        topic = found[state[chosen]]
        state[_key(run, "mention")] = topic.name.split()[-1]
        verb = "praise" if state[chosen][0] == "positive" else "criticise"
        st.markdown(f"**Reviews that {verb if things else 'say'} “{in_markdown(topic.name)}”**")
        listing(run, topic.rows, "topic")
    elif found:
        st.caption("The numbers count reviews. Click a line to read them.")


def search(run: Run) -> None:
    kinds, words = st.columns(2)
    with kinds:
        kind = widgets.kept_choice("Find", list(overview.SEARCHES), _key(run, "search"))
    wanted = words.text_input("That contain", key=_key(run, "words"), persist_state="session")
    rows = overview.search(run.survey.reviews, kind)
    wanted = wanted.strip().casefold()
    listing(run, [row for row in rows if wanted in run.survey.texts[row].casefold()], "found")


@once_a_run
def _label_columns(run: Run) -> tuple[list[int], list[int]]:
    return columns.label_columns(run.sheet.table, run.column)


def accuracy(run: Run) -> None:
    likely, possible = _label_columns(run)
    if not likely and not possible:
        st.write("No column holds labels: words such as positive, 0 and 1, or one to five stars.")
        return
    titles = run.sheet.table.titles
    candidates: list[int | None] = [*likely, None, *possible]
    at = widgets.kept_choice(
        "The column of labels",
        candidates,
        _key(run, "labels"),
        lambda at: "None" if at is None else titles[at],
    )
    if at is None:
        return
    values = run.sheet.values(at)
    if found := overview.agreement(run.survey.reviews, columns.read_labels(values)):
        widgets.show_html(report.agreement_html(found), "agreement")
        st.markdown("**The most confident mistakes**")
        listing(run, found.mistakes, "mistake", {"Label": values})


def changes(run: Run) -> None:
    survey = run.survey
    if survey.rescored:
        count = len(survey.former)
        title = (
            f"Your last lexicon change concerned {len(survey.rescored):,} of the reviews, "
            f"and changed {count:,} verdict{'s' * (count != 1)}"
        )
        with st.expander(title, expanded=bool(count)):
            if count:
                before = [survey.former.get(row) for row in range(len(survey.texts))]
                listing(run, list(survey.former), "changed", {"Was": before})


def downloads(run: Run) -> None:
    state, table, survey = st.session_state, run.sheet.table, run.survey
    reviews, stem = survey.reviews, f"{Path(table.name).stem}_semtree"
    groupings, dates = _groupings(run), _dates(run)
    by = state.get(_key(run, "by"), next(iter(groupings), None))
    when = state.get(_key(run, "dates"), next(iter(dates), None))
    labels = state.get(_key(run, "labels"), next(iter(_label_columns(run)[0]), None))

    def results(format: str) -> bytes:
        write_results(file := io.BytesIO(), format, table, [review.result for review in reviews])
        return file.getvalue()

    def page() -> bytes:
        tables, found = {}, {}
        if by is not None:
            tables[f"By {table.titles[by]}"] = overview.by_column(reviews, run.sheet.values(by))
        if when:
            tables[f"Over time: {when}"] = overview.over_time(reviews, dates[when])
        if labels is not None:
            with suppress(SemtreeError):  # the Accuracy tab names the fault
                classes = columns.read_labels(run.sheet.values(labels))
                found[table.titles[labels]] = overview.agreement(reviews, classes)
        title = f"{table.name}: {table.titles[run.column]}"
        return report.to_report(survey, title, tables, found).encode()

    st.write("Every row and column of your file, with sentiment, score, reason and status added.")
    with st.container(horizontal=True):
        st.download_button("HTML report", page, f"{stem}.html", on_click="ignore")
        st.download_button("CSV", partial(results, "csv"), f"{stem}.csv", on_click="ignore")
        writing.check_fits_workbook(table.rows())
        st.download_button("XLSX", partial(results, "xlsx"), f"{stem}.xlsx", on_click="ignore")
