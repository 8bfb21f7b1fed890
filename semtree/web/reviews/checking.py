"""Let the reader check a random sample of placements, one at a time."""

import streamlit as st

from semtree.reviews.formats import markup, overview
from semtree.reviews.library import Report
from semtree.reviews.report.checking import SAMPLE_SIZE, Placement, draw_sample
from semtree.reviews.runs.background import Run
from semtree.util.quoting import in_markdown
from semtree.web import widgets
from semtree.web.reviews import mending, reading

_VERBS = {"negative": "a complaint or a request about", "positive": "praise of"}


def check_view(run: Run, report: Report) -> None:
    sample = list(run.stored.read().samples.get(report.column, ()))

    def keep(placements: list[Placement]) -> None:
        run.stored.update(samples=run.stored.read().samples | {report.column: tuple(placements)})

    def judge(at: int, is_right: bool | None) -> None:
        keep([*sample[:at], sample[at]._replace(is_right=is_right), *sample[at + 1 :]])

    if not report.file.is_complete:
        st.write("A sample can be drawn when every row has been read.")
        return
    reading.show_markup(overview.precision_html(report), "precision")
    at = next((at for at, placement in enumerate(sample) if placement.is_right is None), None)
    if at is None:
        st.write(
            f"Confirm or correct {SAMPLE_SIZE} placements that are drawn at random, and the "
            "report will state how precise its counts are."
        )
        label = "Draw a new sample" if sample else "Draw a sample"
        st.button(
            label,
            on_click=lambda: keep(draw_sample(report.scored, report.themes)),
            disabled=not report.themes,
        )
        return
    placement = sample[at]
    if not (quote := mending.current_quote(report, placement.row, placement.start)):
        keep(sample[:at] + sample[at + 1 :])  # a mend has removed the opinion
        st.rerun()
    st.progress(at / len(sample), f"Placement {at + 1} of {len(sample)}")
    reading.show_markup(markup.quote_html(report, quote), "checked_quote")
    st.markdown(
        f"Are the marked words {_VERBS[placement.label]} **{in_markdown(placement.theme)}**?"
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.button("Yes", "check_yes", type="primary", on_click=judge, args=(at, True))
        st.button("No", "check_no", on_click=judge, args=(at, False))
        others = [name for name in mending.theme_names(report) if name != placement.theme]
        theme = st.selectbox(
            "No, they belong under", others, None, key=f"check_theme_{placement}", width=260
        )
        st.button("Back", "check_back", on_click=judge, args=(at - 1, None), disabled=not at)
    if theme:
        judge(at, False)
        with widgets.user_errors(stop=False):
            mending.move(run, report, quote, theme)
            st.rerun()
    mending.moved_notice(run)
