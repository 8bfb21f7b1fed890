"""The results on the Reviews page."""

import io
from collections.abc import Callable
from functools import partial
from pathlib import Path

import streamlit as st

from semtree import SemtreeError
from semtree.reviews.formats import charts, markup, overview, page
from semtree.reviews.library import Report
from semtree.reviews.report import search
from semtree.reviews.report.selection import Selection
from semtree.reviews.runs.background import Run
from semtree.reviews.scoring.output import FORMATS_ARE_LOST, loses_formats, write_results
from semtree.web import visitor, widgets
from semtree.web.reviews import breakdowns, checking, comparing, reading, themes
from semtree.web.reviews.session import place, place_select, set_choices, set_place, stored_select

_RANKED = 30  # issues


def results(run: Run) -> None:
    """Show how far a run is, and all that is known so far."""
    is_busy, report = run.is_busy, run.report()
    with st.container():
        _status(run, report, is_busy=is_busy)
    if not report:
        return
    if len(run.columns) > 1:
        stored_select(
            "Question",
            run.columns,
            report.column,
            partial(_choose_question, run),
            "question",
            run.sheet.titles.__getitem__,
        )
    reading.show(partial(markup.totals_html, report), "totals")
    with st.container():
        _lexicon_change(run, report)
    views = {
        "Overview": _overview,
        "Issues": _issues,
        "Themes": themes.theme_view,
        "Change": comparing.change_view,
        "Check": checking.check_view,
        "Search": _search,
        "Ratings": _ratings,
        "Download": _downloads,
    }
    state, key = st.session_state, "reviews_view"
    state[key] = tab if (tab := place(run, "tab")) in views else "Overview"
    tabs = {title: partial(view, run, report) for title, view in views.items()}
    widgets.lazy_tabs(tabs, key, lambda: set_place(run, tab=state.get(key) or ""))
    reading.dialog(run, report)


def _choose_question(run: Run, column: int) -> None:
    set_place(run, question=str(column))
    st.session_state.pop("reviews_selection", None)


def _status(run: Run, report: Report | None, *, is_busy: bool) -> None:
    rows = run.total
    if is_busy:
        _progress(run, report)
    elif run.failure:
        st.error(widgets.as_sentence(SemtreeError(run.failure)))
        st.button("Try again", on_click=run.resume)
    elif run.is_stopped:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.write(f"Stopped after {run.done:,} of {rows:,} rows.")
            st.button("Resume", on_click=run.resume)
    if run.is_outdated:
        st.caption(
            "These results were made by an earlier version of semtree or of the model, so a "
            "review’s tree may differ from them. **Another column or model** reads the file again."
        )
    if run.discarded:
        st.info(
            f"What was stored of this run’s results {run.discarded}, so the file is read again "
            "from its first row. Your themes and choices are kept."
        )
    if report and not report.file.is_complete:
        st.caption(
            f"These are the results of the first {report.file.texts_read:,} rows. "
            "If the file is sorted, the rest may differ."
        )


@st.fragment(run_every=1)
def _progress(run: Run, shown: Report | None) -> None:
    if not run.is_busy or run.file is not (shown and shown.file):
        st.rerun()
    rows = run.total
    with st.container(horizontal=True, vertical_alignment="bottom"):
        text = f"Read {run.done:,} of {rows:,} rows. The work goes on if you leave this page."
        st.progress(run.done / rows, text)
        st.button("Stop", on_click=run.stop, disabled=run.is_stopped)


def _lexicon_change(run: Run, report: Report) -> None:
    if not (change := run.last_change) or not change.concerned or run.is_busy:
        return
    former = change.former_verdicts[report.column]
    count = sum(map(len, change.former_verdicts.values()))
    title = (
        f"Your last lexicon change concerned {change.concerned:,} of the reviews, "
        f"and changed {count:,} verdict{'s' * (count != 1)}"
    )
    with st.expander(title):
        rows = list(former)
        reading.listing(
            run, report, rows, "changed", len(rows), remark=lambda r: f"was {former[r]}"
        )


def _overview(run: Run, report: Report) -> None:
    reading.show(partial(overview.overview_html, report), "overview")
    st.caption("Click a name, a count or a quote to read its reviews.")
    findings, chart = st.columns([2, 3], gap="large")
    with findings:
        st.markdown("**What else stands out**")
        reading.show(partial(markup.findings_html, report), "findings")
        with st.expander("How to read this"):
            st.write(page.METHOD)
    with chart:
        st.markdown("**All themes**" + ", and the rivals" * bool(report.rivals))
        reading.show(partial(charts.themes_chart, [*report.themes, *report.rivals]), "themes_chart")


def _issues(run: Run, report: Report) -> None:
    lists = {"Complaints": report.complaints, "Requests": report.requests, "Praise": report.praise}
    issues = lists[place_select(run, "issues", "Ranked", list(lists))]
    if len(issues) > _RANKED and not st.toggle(f"All {len(issues):,}", key="all_issues"):
        issues = issues[:_RANKED]
    reading.show(partial(overview.issues_table, report, issues), "ranked")


def _search(run: Run, report: Report) -> None:
    kinds, words = st.columns(2)
    with kinds:
        kind = place_select(run, "search", "Find", search.kinds(report.scored, run.model.grammar))
    wanted = words.text_input("That contain", **widgets.kept(f"words_{run.stored.id}"))
    reading.listing(
        run, report, search.search(report.scored, kind, wanted), "found", (kind, wanted)
    )


def _ratings(run: Run, report: Report) -> None:
    if not (columns := [at for at in run.sheet.rating_columns if at not in run.columns]):
        st.write(
            "No column holds ratings that differ from row to row: stars, other numbers, or words "
            "such as positive."
        )
        return
    stored_select(
        "The column of ratings",
        [*columns, None],
        report.choices.rating,
        lambda at: set_choices(run, rating=at),
        "rating_column",
        partial(breakdowns.column_name, report),
    )
    if not report.rating or not report.agreement:
        return
    left, right = st.columns(2, gap="large")
    with left:
        widgets.show_html(markup.agreement_html(report.agreement), "agreement")
    with right:
        _suggestions(run, report)
    st.markdown("**Where verdict and rating disagree, the most confident first**")
    reading.listing(
        run, report, report.agreement.mistakes.tolist(), "mistake", report.choices.rating
    )


def _suggestions(run: Run, report: Report) -> None:
    st.markdown("**Words that your reviewers may use differently**")
    if report.suggestions is None and st.button("Suggest lexicon entries", disabled=run.is_busy):
        with st.spinner("Trying entries on the reviews that they concern"):
            run.look_for_suggestions(report)
        st.rerun()
    if report.suggestions == []:
        st.write("No frequent word disagrees with the ratings in a way that an entry mends.")
    for at, found in enumerate(report.suggestions or ()):
        assert report.rating
        widgets.show_html(markup.suggestion_html(found, report.rating), f"suggestion_{at}")
        with st.container(horizontal=True):
            entry = found.word, found.role
            st.button("Add to my lexicon", f"accept_{at}", on_click=visitor.add_entry, args=entry)
            selection = Selection(rows=tuple(found.rows))
            st.button("Read them", f"read_{at}", on_click=reading.read, args=(selection,))


def _downloads(run: Run, report: Report) -> None:
    table, lexicon = run.sheet.table, report.file.lexicon
    if not report.file.is_complete:
        st.write("The downloads are ready when every row has been read.")
        return

    def as_report(format: str) -> bytes:
        report.write(file := io.BytesIO(), format)
        return file.getvalue()

    def as_table(format: str) -> bytes:
        scored_rows = zip(table.rows(), (result for _, result in report.scored), strict=True)
        write_results(file := io.BytesIO(), format, table, scored_rows)
        return file.getvalue()

    def offer(label: str, content: Callable[[str], bytes], ending: str) -> None:
        format, name = ending.rpartition(".")[2], Path(table.name).stem + ending
        disabled = format == "xlsx" and too_large is not None
        st.download_button(
            label, partial(content, format), name, on_click="ignore", disabled=disabled
        )

    too_large = run.sheet.workbook_fault
    st.markdown("**The report**, with the themes, columns and period that you chose")
    with st.container(horizontal=True):
        offer("HTML report", as_report, "_report.html")
        offer("XLSX report", as_report, "_report.xlsx")
        offer("JSON report", as_report, "_report.json")
    st.markdown("**Your rows**, with sentiment, score, reason and status added")
    with st.container(horizontal=True):
        offer("CSV", as_table, "_semtree.csv")
        offer("XLSX", as_table, "_semtree.xlsx")
    st.markdown("**For next month’s file**, here or with `semtree report --themes --lexicon`")
    with st.container(horizontal=True):
        offer("Your themes", lambda _: report.definitions.to_bytes(), "_themes.json")
        if lexicon:
            offer("Your mended words", lexicon.to_bytes, "_lexicon.csv")
    if too_large:
        st.warning(widgets.as_sentence(too_large))
    if loses_formats(table):
        st.info(FORMATS_ARE_LOST)
    st.caption(
        "In CSV, a cell that starts with =, +, - or @ gets an apostrophe in front, so that a "
        "spreadsheet cannot run it as a formula. XLSX needs none. The status “not English” means "
        "that a row is probably in another language: it has a verdict, which means little."
    )
