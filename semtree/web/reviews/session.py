"""Whose runs the Reviews page shows, which one is open, and where the visitor is in it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, TypeVar

import streamlit as st

from semtree import Lexicon, store
from semtree.reviews.report.sheet import Sheet
from semtree.reviews.runs import background
from semtree.reviews.runs.background import Run
from semtree.reviews.runs.stored import StoredRun, VisitorRuns
from semtree.tables.reading import open_table
from semtree.tables.table import Layout, Limits
from semtree.web import visitor, widgets
from semtree.web.visitor.tab_memory import remembered

T = TypeVar("T")

LIMITS = Limits(megabytes=100, unpacked_megabytes=400, rows=200_000, cells=5_000_000)


def visitor_runs() -> VisitorRuns:
    return VisitorRuns(visitor.key())


def open_run(stored: StoredRun | None) -> None:
    """Go to a run, or with None to the list of runs. Call this from a widget's callback."""
    st.session_state.reviews_run = stored and stored.id
    st.session_state.pop("reviews_selection", None)
    st.query_params.pop("run", None)


def current_run() -> StoredRun | None:
    """Return the open run. The address holds it, for a reload; the session, for other pages."""
    state = st.session_state
    remembered("reviews_run", restore="reviews_run" not in state)  # on this page the address wins
    wanted = st.query_params.get("run") or state.setdefault("reviews_run", None)
    if wanted and (stored := visitor_runs().find(wanted)):
        state.reviews_run = stored.id
        if st.query_params.get("run") != stored.id:
            st.query_params["run"] = stored.id
        stored.mark_opened()
        return stored
    if wanted and visitor.is_known():
        st.info("That run was deleted, or was made in another browser.")
    return None


def open_sheet(stored: StoredRun, layout: Layout) -> Sheet:
    """The session keeps the last sheet that it opened."""
    state = st.session_state
    if state.get("reviews_sheet", (None, None))[0] != (stored.folder, layout):
        with st.spinner("Opening the file"):
            table = open_table(stored.upload, layout, LIMITS, stored.read().name)
            state.reviews_sheet = (stored.folder, layout), Sheet(table, LIMITS)
    return state.reviews_sheet[1]


def started(stored: StoredRun) -> Run:
    """Return a run that has its column and model, and set it working if there is work to do."""

    def load() -> Run:
        record = stored.read()
        model = widgets.load_model(record.model)
        fingerprint = store.fingerprint(widgets.model_folder(record.model))
        return Run(stored, open_sheet(stored, record.layout), model, fingerprint)

    run = background.opened(stored, load)
    was_busy = run.is_busy
    run.keep_up_with(_lexicon(run))
    if not was_busy:
        run.wait(1.0)  # a small job needs no progress bar
    return run


def _lexicon(run: Run) -> Lexicon | None:
    """After a reload the lexicon is empty until the browser has sent it, which is no change."""
    is_known = visitor.is_known() or visitor.lexicon()
    return visitor.lexicon_for(run.model) if is_known else None


def place(run: Run, name: str) -> str | None:
    """Return where the visitor last was, such as their tab. It is kept with the run."""
    return run.stored.read().place.get(name)


def set_place(run: Run, **places: str) -> None:
    if not places.items() <= (known := run.stored.read().place).items():
        run.stored.update(place=known | places)


def set_choices(run: Run, **changes: Any) -> None:
    run.stored.update(choices=replace(run.stored.read().choices, **changes))


def stored_select(
    label: str,
    options: Sequence[T],
    value: T,
    keep: Callable[[T], None],
    key: str,
    name: Callable[[T], str] = str,
) -> T:
    """Show a choice whose value is kept elsewhere, and which several widgets may show."""
    state = st.session_state
    names = {name(option): option for option in options}
    state[key] = name(value if value in options else options[0])

    def changed() -> None:
        if state.get(key) in names:  # new results may have redrawn the list since the click
            keep(names[state[key]])

    return names.get(st.selectbox(label, list(names), key=key, on_change=changed), options[0])


def place_select(
    run: Run, which: str, label: str, options: Sequence[str], name: Callable[[str], str] = str
) -> str:
    """Show a choice that is kept with the run, as the `place` of that name."""

    def keep(chosen: str) -> None:
        set_place(run, **{which: chosen})

    return stored_select(label, options, place(run, which) or "", keep, f"{which}_choice", name)
