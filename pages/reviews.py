"""Explain a whole file of reviews."""

from functools import partial

import streamlit as st

from semtree import SemtreeError
from semtree.quoting import in_markdown, shortened
from semtree.reviews import report
from semtree.reviews.survey import Survey
from semtree.tables.table import Layout, as_text
from semtree.web import review_file, review_views, visitor, widgets
from semtree.web.review_file import LIMITS, Run, Upload

HEADERS = {"Guess": None, "Yes": True, "No": False}
state = st.session_state


def take(upload: Upload | None) -> None:
    state.upload, state.run = upload, None


def take_uploaded() -> None:
    if file := state.uploaded:
        take(Upload(file.name, file.getvalue()))


def choose_file() -> None:
    st.file_uploader(
        "CSV, TSV, XLSX, JSON Lines, Parquet, or text with one review a line",
        key="uploaded",
        on_change=take_uploaded,
        max_upload_size=int(LIMITS.megabytes),
    )
    st.button("Or open a sample", on_click=take, args=(review_file.sample(),))
    st.caption(
        f"Up to {LIMITS.rows:,.0f} rows, {LIMITS.cells:,.0f} cells and {LIMITS.megabytes:.0f} MB "
        f"({LIMITS.unpacked_megabytes:.0f} MB unpacked). `semtree predict` takes larger files. "
        "The sample's reviews are invented."
    )


def choose_column(upload: Upload) -> None:
    row = st.container(horizontal=True, vertical_alignment="bottom")
    with row:
        titles, likeliest = upload.sheets
        name = None
        if len(titles) > 1:
            name = st.selectbox("Sheet", titles, titles.index(likeliest or titles[0]))
        with st.popover("How to read it"):
            header = HEADERS[st.selectbox("It has a header", list(HEADERS))]
            delimiter = st.text_input("Delimiter", max_chars=1, placeholder="Guess") or None
            encoding = st.text_input("Encoding", max_chars=30, placeholder="Guess") or None
    with st.spinner("Opening the file"):
        sheet = upload.open(Layout(None, name, header, delimiter, encoding))
    table = sheet.table
    with row:
        guess, titles = sheet.text_column, table.titles
        column = titles.index(st.selectbox("The column with the reviews", titles, guess or 0))
        model = widgets.choose_model()
        pressed = st.button("Explain them", type="primary")
    notes = ", ".join(
        note.partition(" (--")[0] for note in (f"{table.length:,} rows", *table.notes)
    )
    seen = (
        "No column holds words" if guess is None else f"The reviews seem to be in “{titles[guess]}”"
    )
    st.caption(in_markdown(f"{notes}. {seen}. The chosen column begins:"))
    for _, cells in zip(range(3), table.rows(), strict=False):
        st.text(shortened(as_text(cells[column])[:1_000], 160) or "(empty)")
    if pressed:
        survey = Survey(sheet.values(column), widgets.load_model(model), widgets.load_parser())
        state.run = Run(sheet, column, model, survey)
        st.rerun()


def show(run: Run) -> None:
    if run.busy:
        review_file.progress(run)
        return
    if run.failures:
        raise SemtreeError(run.failures[0])
    widgets.show_html(report.totals_html(run.survey.reviews), "totals")
    with st.container():
        review_views.changes(run)
    views = {
        "Likes and dislikes": review_views.opinions,
        "Groups and time": review_views.splits,
        "Search": review_views.search,
        "Accuracy": review_views.accuracy,
        "Download": review_views.downloads,
    }
    widgets.lazy_tabs({title: partial(view, run) for title, view in views.items()}, "reviews_view")


widgets.set_up_page("Reviews")
st.subheader("What do people like and dislike, and why?", anchor=False)
upload, run = state.get("upload"), state.get("run")
if not upload:
    choose_file()
    st.stop()
if run:
    run.keep_up_with(visitor.lexicon_for(run.survey.model))
with st.container(horizontal=True, vertical_alignment="center"):
    about = f": “{run.sheet.table.titles[run.column]}”, read by {run.model}" if run else ""
    st.markdown(f"**{in_markdown(upload.name)}**{in_markdown(about)}", width="stretch")
    if run:
        st.button(
            "Another column or model" if run.survey.reviews else "Stop",
            on_click=take,
            args=(upload,),
        )
    st.button("Another file", on_click=take, args=(None,))
with widgets.user_errors():
    if run:
        show(run)
    else:
        choose_column(upload)
