"""One theme in full, and the analyst's edits to the themes."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st

from semtree import SemtreeError
from semtree.reviews.formats import markup, overview
from semtree.reviews.library import Report
from semtree.reviews.report.counting import Theme
from semtree.reviews.report.selection import Selection
from semtree.reviews.runs.background import Run
from semtree.reviews.themes.codebook import Themes
from semtree.reviews.themes.definitions import Definition
from semtree.web import widgets
from semtree.web.reviews import breakdowns, reading, session

_HEADINGS = {"negative": "complaints", "positive": "praise"}
_HEADINGS_HINT = "Delays: late flight, missed connection\nBaggage\nStaff"
_FIELDS = ("new_name", "new_about", "new_rival", "headings", "themes")
_MOST_ISSUES = 12
_MOST_MEGABYTES = 20  # a report in JSON serves as a file of themes too


def theme_view(run: Run, report: Report) -> None:
    listed = [*sorted(report.all_themes, key=lambda t: (t.hidden, t.rival)), report.unplaced]
    by_name = {theme.name: theme for theme in listed}
    row = st.container(horizontal=True, vertical_alignment="bottom")
    with row:
        name = session.place_select(
            run,
            "theme",
            "Theme",
            list(by_name),
            lambda name: (
                name.strip() + " (hidden)" * by_name[name].hidden + " (rival)" * by_name[name].rival
            ),
        )
        theme = by_name[name]
        if theme is not report.unplaced:
            with st.popover("Edit this theme", key=f"editor_{_revision(run)}"):
                _editor(run, report, theme)
        _add_or_load(run, report)
        if run.earlier_themes:
            st.button("Undo", on_click=run.undo_themes)
    _show_error()
    if theme.general:
        st.caption("This is the thing under review as a whole.")
    reading.show(partial(markup.theme_figures, report, theme), "theme_figures")
    for column, label in zip(st.columns(2, gap="large"), theme.rows, strict=True):
        with column:
            _side(report, theme, label)
    breakdowns.over_time_and_by_group(run, report, theme, "theme")


def _side(report: Report, theme: Theme, label: str) -> None:
    count, selection = len(theme.rows[label]), Selection(theme.name, label)
    st.markdown(f"**{_HEADINGS[label].capitalize()}**" if count else f"**No {_HEADINGS[label]}**")
    if issues := [issue for issue in theme.issues if issue.label == label]:
        reading.show(
            partial(overview.issues_list, report, issues[:_MOST_ISSUES]), f"issues_{label}"
        )
    elif count:
        opening = partial(reading.read, selection)
        reading.show_quotes(report, theme.quotes[label], f"typical_{label}", opening)
    if count:
        st.button(f"Read all {count:,}", f"all_{label}", on_click=reading.read, args=(selection,))


def _revision(run: Run) -> str:
    """Widgets with this in their key start afresh, and closed, after each edit."""
    return f"{run.stored.id}_{hash(run.themes)}"


def _apply(
    run: Run,
    report: Report | None,
    edit: Callable[[], Themes],
    shown: Callable[[], str] | None = None,
) -> None:
    """Make an edit from a widget's callback, and go to the theme that `shown` names."""
    try:
        run.set_themes(edit(), report)
    except SemtreeError as error:
        st.session_state.theme_error = widgets.as_sentence(error)
    else:
        if shown:
            session.set_place(run, theme=" ".join(shown().split()))


def _show_error() -> None:
    if message := st.session_state.pop("theme_error", None):
        st.toast(message, icon=":material/error:", duration="long")  # a popover hides the page


def _entered(key: str) -> Any:
    """Return a field's value. New results may have redrawn its form since the click."""
    if key not in st.session_state:
        raise SemtreeError("the results changed just then; make the edit again")
    return st.session_state[key]


def _terms_in(text: str) -> list[str]:
    return [term for term in text.replace(";", ",").split(",") if term.strip()]


def _editor(run: Run, report: Report, theme: Theme) -> None:
    themes, name = report.definitions, theme.name
    suffix = f"{_revision(run)}_{name}"

    def value(field: str) -> Any:
        return _entered(f"{field}_{suffix}")

    def submit(label: str, edit: Callable[[], Themes], shown: Callable[[], str]) -> None:
        st.form_submit_button(label, on_click=_apply, args=(run, report, edit, shown))

    def form(action: str) -> Any:
        box = st.form(f"{action}_form_{suffix}", border=False)
        return box.container(horizontal=True, vertical_alignment="bottom")

    with form("rename"):
        st.text_input("Name", name, key=f"name_{suffix}")
        submit("Rename", lambda: themes.renamed(name, value("name")), lambda: value("name"))
    with form("describe"):
        st.text_input("What belongs here", themes[name].description, key=f"about_{suffix}")
        submit("Describe", lambda: themes.described(name, value("about")), lambda: name)
    with form("add"):
        st.text_input("Terms that always count here, with commas between", key=f"terms_{suffix}")
        submit(
            "Add terms", lambda: themes.with_terms(name, _terms_in(value("terms"))), lambda: name
        )
    with form("merge"):
        others = [other.name for other in report.all_themes if other is not theme]
        st.multiselect("Themes to take in", others, key=f"others_{suffix}")
        submit("Merge", lambda: themes.merged(name, *value("others")), lambda: name)
    with form("split"):
        st.text_input("Terms for a theme of their own", key=f"split_{suffix}")
        submit("Split", lambda: themes.split(name, _terms_in(value("split"))), lambda: name)
    st.button(
        "Show it again" if theme.hidden else "Hide it from charts and reports",
        on_click=_apply,
        args=(run, report, lambda: themes.hiding(name, not theme.hidden), lambda: name),
    )


def _add_or_load(run: Run, report: Report) -> None:
    revision = _revision(run)
    name, about, rival, pasted, upload = (f"{field}_{revision}" for field in _FIELDS)

    def added() -> Themes:
        new = Definition(_entered(name), rival=_entered(rival), description=_entered(about))
        return Themes([*report.definitions, new])

    def headings() -> Themes:
        if not (found := Themes.from_headings(_entered(pasted))):
            raise SemtreeError("type or paste at least one heading")
        return found

    def replace_all(themes: Callable[[], Themes]) -> None:
        """A check of the former themes' placements says nothing of these."""
        before = run.themes
        _apply(run, None, themes)
        if run.themes is not before:
            run.stored.update(samples={})

    def load() -> None:
        if file := st.session_state.get(upload):
            replace_all(lambda: Themes.from_bytes(file.getvalue(), file.name))

    with st.popover("New theme", key=f"new_{revision}"), st.form("new_theme", border=False):
        st.text_input("Its name", key=name)
        st.text_input("What belongs there, if the name is not enough", key=about)
        st.checkbox("It is a rival’s name", key=rival)
        st.form_submit_button(
            "Add it", on_click=_apply, args=(run, report, added, lambda: _entered(name))
        )
    with st.popover("Use my headings", key=f"own_{revision}"):  # a form would lose a long list
        st.text_area(
            "One a line, typed or pasted from a spreadsheet",
            height=220,
            placeholder=_HEADINGS_HINT,
            **widgets.kept(pasted),
        )
        st.caption("A description after a colon, or in a second column, is optional.")
        st.button("Count by these", on_click=replace_all, args=(headings,))
    with st.popover("Save or load", key=f"saved_{revision}"):
        st.write("Load the saved themes with the next export, and it is counted in the same way.")
        st.caption("The file quotes some of your reviews, as examples of each theme.")
        stem = Path(report.file.sheet.table.name).stem
        content = report.definitions.to_bytes
        st.download_button("Save the themes", content, f"{stem}_themes.json", on_click="ignore")
        st.file_uploader("Load themes", key=upload, on_change=load, max_upload_size=_MOST_MEGABYTES)
        if run.themes:
            st.button("Go back to the themes that were found", on_click=replace_all, args=(Themes,))
