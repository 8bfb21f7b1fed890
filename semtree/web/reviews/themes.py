"""One theme in full, and the analyst's edits to the themes."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st

from semtree import SemtreeError
from semtree.reviews.formats import markup
from semtree.reviews.library import Report
from semtree.reviews.report.counting import Theme
from semtree.reviews.report.findings import Selection
from semtree.reviews.runs.background import Run
from semtree.reviews.themes.definitions import Themes
from semtree.util.quoting import in_markdown
from semtree.web import widgets
from semtree.web.reviews import breakdowns as review_breakdowns
from semtree.web.reviews import reading as review_reading
from semtree.web.reviews import session as review_session

_HEADINGS = {"negative": "complaints", "positive": "praise"}
_MOST_MEGABYTES = 20  # a report in JSON serves as a file of themes too


def theme_view(run: Run, report: Report) -> None:
    by_name = {theme.name: theme for theme in sorted(report.all_themes, key=lambda t: t.hidden)}
    row = st.container(horizontal=True, vertical_alignment="bottom")
    if not by_name:
        st.write("No theme was found. You can add one of your own.")
        with row:
            _add_or_load(run, report)
        _show_error()
        return
    with row:
        name = review_session.stored_select(
            "Theme",
            list(by_name),
            review_session.place(run, "theme") or "",
            lambda name: review_session.set_place(run, theme=name),
            "theme_choice",
            lambda name: name + " (hidden)" * by_name[name].hidden,
        )
        theme = by_name[name]
        with st.popover("Edit this theme", key=f"editor_{_revision(run)}"):
            _editor(run, report, theme)
        _add_or_load(run, report)
        if run.earlier_themes:
            st.button("Undo", on_click=run.undo_themes)
    _show_error()
    if theme.general:
        st.caption("These words name what is reviewed, so they take only what no other theme does.")
    review_reading.show(partial(markup.theme_figures, report, theme), "theme_figures")
    for column, label in zip(st.columns(2, gap="large"), theme.rows, strict=True):
        with column:
            _typical(report, theme, label)
    review_breakdowns.over_time_and_by_group(run, report, theme, "theme")


def _typical(report: Report, theme: Theme, label: str) -> None:
    count, selection = len(theme.rows[label]), Selection(theme.name, label)
    st.markdown(f"**Typical {_HEADINGS[label]}**" if count else f"**No {_HEADINGS[label]}**")
    if count:
        st.caption(in_markdown(markup.wordings(theme, label)))
        opening = partial(review_reading.read, selection)
        review_reading.show_quotes(report, theme.typical_quotes(label), f"typical_{label}", opening)
        st.button(f"Read all {count:,}", f"all_{label}", on_click=opening)


def _revision(run: Run) -> str:
    """Widgets with this in their key start afresh, and closed, after each edit."""
    return f"{run.stored.id}_{hash(run.themes)}"


def _apply(run: Run, edit: Callable[[], Themes], shown: Callable[[], str] | None = None) -> None:
    """Make an edit from a widget's callback, and go to the theme that `shown` names."""
    try:
        run.set_themes(edit())
    except SemtreeError as error:
        st.session_state.theme_error = widgets.as_sentence(error)
    else:
        if shown:
            review_session.set_place(run, theme=" ".join(shown().split()))


def _show_error() -> None:
    if message := st.session_state.pop("theme_error", None):
        st.toast(message, icon=":material/error:", duration="long")  # a popover hides the page


def _terms_in(text: str) -> list[str]:
    return [term for term in text.replace(";", ",").split(",") if term.strip()]


def _editor(run: Run, report: Report, theme: Theme) -> None:
    state, themes, name = st.session_state, report.definitions, theme.name
    suffix = f"{_revision(run)}_{name}"

    def value(field: str) -> Any:
        return state[f"{field}_{suffix}"]

    def submit(label: str, edit: Callable[[], Themes], shown: Callable[[], str]) -> None:
        st.form_submit_button(label, on_click=_apply, args=(run, edit, shown))

    def form(action: str) -> Any:
        box = st.form(f"{action}_form_{suffix}", border=False)
        return box.container(horizontal=True, vertical_alignment="bottom")

    with form("rename"):
        st.text_input("Name", name, key=f"name_{suffix}")
        submit("Rename", lambda: themes.renamed(name, value("name")), lambda: value("name"))
    with form("add"):
        st.text_input("More terms, with commas between", key=f"terms_{suffix}")
        submit(
            "Add terms", lambda: themes.with_terms(name, _terms_in(value("terms"))), lambda: name
        )
    with form("merge"):
        others = [other.name for other in report.all_themes if other is not theme]
        st.multiselect("Themes to take in", others, key=f"others_{suffix}")
        submit("Merge", lambda: themes.merged(name, *value("others")), lambda: name)
    if len(theme.terms) > 1:
        with form("split"):
            st.multiselect("Terms for a theme of their own", theme.terms, key=f"split_{suffix}")
            submit("Split", lambda: themes.split(name, value("split")), lambda: name)
    st.button(
        "Show it again" if theme.hidden else "Hide it from charts and reports",
        on_click=_apply,
        args=(run, lambda: themes.hiding(name, not theme.hidden), lambda: name),
    )


def _add_or_load(run: Run, report: Report) -> None:
    state, revision = st.session_state, _revision(run)
    name, terms, upload = (f"{field}_{revision}" for field in ("new_name", "new_terms", "themes"))

    def added() -> Themes:
        return report.definitions.with_terms(state[name], _terms_in(state[terms]))

    def load() -> None:
        if file := state[upload]:
            _apply(run, lambda: Themes.from_bytes(file.getvalue(), file.name))

    with st.popover("New theme", key=f"new_{revision}"), st.form("new_theme", border=False):
        st.text_input("Its name", key=name)
        st.text_input("Its terms, with commas between", key=terms)
        st.form_submit_button("Add it", on_click=_apply, args=(run, added, lambda: state[name]))
    with st.popover("Save or load", key=f"saved_{revision}"):
        st.write("Load the saved themes with the next export, and it is counted in the same way.")
        stem = Path(report.survey.sheet.table.name).stem
        content = report.definitions.to_bytes
        st.download_button("Save the themes", content, f"{stem}_themes.json", on_click="ignore")
        st.file_uploader("Load themes", key=upload, on_change=load, max_upload_size=_MOST_MEGABYTES)
        if run.themes:
            st.button("Go back to the themes that were found", on_click=_apply, args=(run, Themes))
