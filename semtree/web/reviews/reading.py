"""From any figure of the Reviews page to its reviews, and from a review to its tree."""

from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import streamlit as st

from semtree import SemtreeError
from semtree.core.parse import Span
from semtree.render import html
from semtree.reviews.formats import markup
from semtree.reviews.library import Report
from semtree.reviews.report.selection import Selection, reviews
from semtree.reviews.runs.background import Run
from semtree.reviews.scoring.scored import Positions
from semtree.reviews.themes.quotes import Quote, opening_of, quote_of
from semtree.util.quoting import in_html, in_markdown
from semtree.web import widgets
from semtree.web.explain import workbench
from semtree.web.reviews import mending, session

_PAGE = 10  # reviews


@dataclass
class _Place:
    """Where the reader is in a list. It outlasts a change of the list's rows."""

    subject: Hashable  # another list starts at its top
    page: int = 0
    opened: Quote | None = None


def read(selection: Selection, opened: Quote | None = None) -> None:
    """Open some reviews in a dialog, which is in view wherever the click was."""
    state = st.session_state
    state.reviews_selection, state.dialog_place = selection, _Place(selection, opened=opened)
    state.pop("dialog_sentence", None)


def show(draw: Callable[[markup.Link], str], key: str) -> None:
    """Show a part of the report, in which every figure leads to its reviews."""
    selections: list[Selection] = []

    def link(selection: Selection) -> str:
        selections.append(selection)
        return f'data-start="{len(selections) - 1}" data-end="0"'

    def clicked(place: Span) -> None:
        if place[0] < len(selections):  # the results may have changed since it was drawn
            read(selections[place[0]])

    show_markup(draw(link), key, clicked)


def show_markup(content: str, key: str, on_select: Callable[[Span], None] | None = None) -> None:
    widgets.show_html(f"<style>{markup.STYLE}</style>{content}", key, on_select)


def show_quotes(
    report: Report,
    quotes: Sequence[Quote],
    key: str,
    on_select: Callable[[Quote], None],
    remark: Callable[[int], str] | None = None,
) -> None:
    blocks = (
        markup.quote_html(
            report, q, f'data-start="{at}" data-end="0"', remark(q.row) if remark else None
        )
        for at, q in enumerate(quotes)
    )
    show_markup(
        "".join(blocks), key, lambda place: on_select(quotes[min(place[0], len(quotes) - 1)])
    )


def dialog(run: Run, report: Report) -> None:
    """Show the reviews that were last asked for, until the visitor closes them."""
    state = st.session_state
    if not (asked := state.get("reviews_selection")):
        return
    selection = _still_there(report, asked)

    def close() -> None:
        state.pop("reviews_selection", None)

    @st.dialog(
        in_markdown(markup.selection_title(report, selection)), width="large", on_dismiss=close
    )
    def contents() -> None:
        rows, counted = report.rows(selection).tolist(), report.counted_opinions(selection)
        listing(run, report, rows, "dialog", asked, counted)
        if selection.theme and st.button("All about this theme"):
            session.set_place(run, tab="Themes", theme=selection.theme)
            close()
            st.rerun()

    contents()


def _still_there(report: Report, selection: Selection) -> Selection:
    """A mend or a move may have renamed an issue or a theme, and then its reviews are widened."""
    for wider in (selection, selection._replace(issue=None)):
        with suppress(SemtreeError):
            report.counted_opinions(wider)
            return wider
    return Selection()


def listing(
    run: Run,
    report: Report,
    rows: Sequence[int],
    key: str,
    subject: Hashable,
    counted: Positions | None = None,
    remark: Callable[[int], str] | None = None,
) -> None:
    """List reviews a page at a time, each by its opinion among those `counted`, or by its start.

    A click puts that review's tree in the list's place. `subject` says which list it is.
    """
    state, scored = st.session_state, report.scored
    subject = subject if key == "dialog" else (run.stored.id, report.column, subject)
    if (place := state.get(f"{key}_place")) is None or place.subject != subject:
        place = state[f"{key}_place"] = _Place(subject)

    def open_quote(quote: Quote | None) -> None:
        place.opened = quote

    def turn(pages: int) -> None:
        place.page += pages

    def quote(row: int) -> Quote:
        own = np.intersect1d(scored.opinions_in(row), [] if counted is None else counted)
        return quote_of(scored, int(own[0])) if len(own) else opening_of(scored, row)

    if place.opened and place.opened.row < len(scored):
        st.button("Back to the list", key=f"{key}_back", on_click=open_quote, args=(None,))
        _review(run, report, place.opened, key)
        return
    if not rows:
        st.write("No review is of this kind.")
        return
    place.page = max(0, min(place.page, (len(rows) - 1) // _PAGE))
    first = place.page * _PAGE
    shown = rows[first : first + _PAGE]
    with st.container(horizontal=True, vertical_alignment="center"):
        part = f"{first + 1:,} to {first + len(shown):,} of " * (len(rows) > _PAGE)
        st.caption(
            f"{part}{reviews(len(rows))}. Click one to see its tree, or to correct it.",
            width="stretch",
        )
        if len(rows) > _PAGE:
            is_last = first + _PAGE >= len(rows)
            st.button("Previous", f"{key}_previous", on_click=turn, args=(-1,), disabled=not first)
            st.button("Next", f"{key}_next", on_click=turn, args=(1,), disabled=is_last)
    show_quotes(report, list(map(quote, shown)), f"{key}_quotes", open_quote, remark)


def _review(run: Run, report: Report, quote: Quote, key: str) -> None:
    (text, _), about = report.scored[quote.row], quote.opinion
    source = f"Row {report.row_number(quote.row)}", markup.rating_remark(report, quote.row)
    with widgets.user_errors(stop=False):
        explanation = widgets.analyse(run.model_name, text, report.file.lexicon).explanation
        about_it = in_html(" · ".join(filter(None, source)))
        heading = f"<p>The whole review: {html.verdict_chip(explanation)} {about_it}</p>"
        widgets.show_html(heading + html.notices_html(explanation), f"{key}_verdict")
        holding = (s for s in explanation.sentences if about and about.start < s.end)
        first = next(holding, explanation.leading_sentence)
        at = widgets.choose_sentence(explanation, (first.start, first.end), f"{key}_sentence")
        tree = explanation.sentences[at].tree
        drawing, notes = st.columns([5, 2], gap="medium")
        with drawing:
            drawn = html.words_html(tree) + html.tree_html(tree, full=False)
            widgets.show_html(drawn, f"{key}_tree")
        with notes:
            steps = f"<h3>Reasoning</h3>{html.reasoning_html(tree)}"
            widgets.show_html(steps + html.doubt_html(explanation.sentences[at]), f"{key}_notes")
            if st.button("Question it on the Explain page", key=f"{key}_open"):
                workbench.open_text(text)
                widgets.open_sentence(text, workbench.SENTENCE, at)
                st.switch_page("pages/explain.py")
        mending.move_form(run, report, quote, key)
        mending.word_form(run, about.words(text) if about else "", f"{key}_{quote.row}")
        widgets.show_html(html.legend_html(tree.grammar, [tree]), f"{key}_legend")
