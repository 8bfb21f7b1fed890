"""The start of the Reviews page: upload a file, say how to read it, or reopen an earlier run."""

from importlib.resources import files
from itertools import islice

import streamlit as st

from semtree import SemtreeError
from semtree.reviews.runs import background
from semtree.reviews.runs import stored as runs
from semtree.reviews.runs.stored import StoredRun
from semtree.tables.reading import sheet_titles
from semtree.tables.table import Layout
from semtree.util.files import read_bytes
from semtree.util.quoting import in_markdown, shortened
from semtree.web import widgets
from semtree.web.reviews import session
from semtree.web.reviews.session import LIMITS, open_run

_SAMPLE = "sample_reviews.csv"
_HEADERS = {"Guess": None, "Yes": True, "No": False}


def _add(name: str, content: bytes, layout: Layout | None = None) -> None:
    with widgets.user_errors(stop=False):
        open_run(session.visitor_runs().add(name, content, layout))


def start_again(stored: StoredRun) -> None:
    """Make a new run of the same file. The old one stays."""
    record = stored.read()
    _add(record.name, read_bytes(stored.upload), record.layout)


def delete(stored: StoredRun) -> None:
    background.delete(stored)
    open_run(None)


def choose_file() -> None:
    def take_upload() -> None:
        if file := st.session_state.uploaded:
            _add(file.name.encode(errors="replace").decode(), file.getvalue())

    runs.delete_expired()
    st.file_uploader(
        "A spreadsheet, CSV, JSON, Parquet, or text with one review a line",
        key="uploaded",
        on_change=take_upload,
        max_upload_size=int(LIMITS.megabytes),
    )
    sample = (files("semtree.web") / _SAMPLE).read_bytes()
    st.button("Or open a sample", on_click=_add, args=(_SAMPLE, sample))
    st.caption(
        f"Up to {LIMITS.rows:,.0f} rows, {LIMITS.cells:,.0f} cells and {LIMITS.megabytes:.0f} MB "
        f"({LIMITS.unpacked_megabytes:.0f} MB unpacked). `semtree report` takes larger files. "
        "The sample's reviews are invented."
    )
    if earlier := session.visitor_runs().runs():
        st.markdown("**Your runs**")
        for stored in earlier:
            _list_run(stored)
    st.caption(
        f"Your files and results are kept on the computer that runs this app, in "
        f"{in_markdown(str(runs.runs_folder()))}, until you delete them or {runs.KEPT_DAYS} days "
        "after you last opened them. Only this browser can open them here."
    )


def _list_run(stored: StoredRun) -> None:
    with st.container(horizontal=True, vertical_alignment="center", border=True):
        st.markdown(_description(stored), width="stretch")
        st.button("Open", key=f"open_{stored.id}", on_click=open_run, args=(stored,))
        with st.popover("Delete"):
            st.write("This removes the file, its results and your edits to its themes.")
            st.button("Delete this run", key=f"delete_{stored.id}", on_click=delete, args=(stored,))


def _description(stored: StoredRun) -> str:
    try:
        record = stored.read()
    except SemtreeError as error:
        return widgets.as_sentence(error)
    run = background.in_memory(stored)
    if record.column is None:
        status = "not started"
    else:
        progress = "being read" if run and run.is_busy else "unfinished"
        column = shortened(record.column_title, 40)
        status = f"“{column}”, {record.rows:,} rows, {record.model}"
        status += "" if record.finished else f", {progress}"
    when = f"{record.created.astimezone():%Y-%m-%d %H:%M}"
    return f"**{in_markdown(record.name)}**  \n{in_markdown(f'{when} · {status}')}"


def choose_column(stored: StoredRun) -> None:
    """Show what was guessed about a file, and start its run."""
    record, row = stored.read(), st.container(horizontal=True, vertical_alignment="bottom")
    with row:
        layout = _choose_layout(stored)
    sheet = session.open_sheet(stored, layout)
    table, titles, guess = (
        sheet.table,
        sheet.titles,
        [sheet.titles[at] for at in sheet.columns.texts],
    )
    with row:
        chosen = st.multiselect(
            "The column with the reviews, or each open question", titles, guess, wrap=True
        )
        model = widgets.choose_model()
        pressed = st.button("Explain them", type="primary", disabled=not chosen)
    notes = ", ".join((f"{table.length:,} rows", *table.guesses))
    listed = " and ".join(f"“{shortened(title, 60)}”" for title in guess)
    seen = f"The reviews seem to be in {listed}" if guess else "No column seems to hold reviews"
    st.caption(in_markdown(f"{notes}. {seen}." + " The chosen column begins:" * bool(chosen)))
    if not chosen:
        return
    column, *others = map(titles.index, chosen)
    for value in islice(sheet.stacked([column]), 3):
        st.text(shortened(value[:1_000], 160) or "(empty)")
    if pressed and record.column is None:
        widgets.load_model(model)  # so that one that cannot load leaves the choice open
        stored.update(
            layout=layout,
            column=column,
            more_columns=tuple(others),
            column_title=", ".join(chosen).encode(errors="replace").decode(),
            model=model,
            rows=table.length,
            choices=sheet.guess(column),
        )
        st.rerun()


def _choose_layout(stored: StoredRun) -> Layout:
    state, record = st.session_state, stored.read()
    known, sheet = record.layout, None
    if (key := f"sheets_{stored.id}") not in state:
        state[key] = sheet_titles(stored.upload, record.name, LIMITS)
    titles, likeliest = state[key]
    if len(titles) > 1:
        first = known.sheet if known.sheet in titles else likeliest or titles[0]
        sheet = st.selectbox("Sheet", titles, titles.index(first))
    with st.popover("How to read it"):
        at = list(_HEADERS.values()).index(known.header)
        header = _HEADERS[st.selectbox("It has a header", list(_HEADERS), at)]
        delimiter = st.text_input("Delimiter", known.delimiter, max_chars=1, placeholder="Guess")
        encoding = st.text_input("Encoding", known.encoding, max_chars=30, placeholder="Guess")
    return Layout(None, sheet, header, delimiter or None, encoding or None)
