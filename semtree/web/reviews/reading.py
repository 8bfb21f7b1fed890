"""From any figure of the Reviews page to its reviews, and from a review to its tree."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import streamlit as st

from semtree.core.parse import Span
from semtree.render import html
from semtree.reviews.formats import markup
from semtree.reviews.library import Report
from semtree.reviews.report.findings import Selection, reviews
from semtree.reviews.runs.background import Run
from semtree.reviews.scoring.results import PlacedOpinion
from semtree.util.quoting import in_html, in_markdown, shortened
from semtree.web import widgets
from semtree.web.explain import workbench
from semtree.web.reviews import session as review_session

_PAGE = 10  # reviews
_VERBS = {"negative": "criticise", "positive": "praise", None: "have an opinion of"}


@dataclass(frozen=True)
class Reading:
    """The reviews in the dialog, and the quote whose tree is open, if one is."""

    selection: Selection
    row: int | None = None
    opinion: PlacedOpinion | None = None


def read(
    selection: Selection, row: int | None = None, opinion: PlacedOpinion | None = None
) -> None:
    """Open some reviews in a dialog, which is in view wherever the click was."""
    state = st.session_state
    state.reviews_selection = Reading(selection, row, opinion)
    state.pop("dialog_place", None)
    state.pop("dialog_sentence", None)


def show(draw: Callable[[markup.Link], str], key: str) -> None:
    """Show a part of the report, in which every figure leads to its reviews."""
    selections: list[Selection] = []

    def link(selection: Selection) -> str:
        selections.append(selection)
        return f'data-start="{len(selections) - 1}" data-end="0"'

    _show(draw(link), key, lambda place: read(selections[place[0]]))


def _show(content: str, key: str, on_select: Callable[[Span], None]) -> None:
    widgets.show_html(f"<style>{markup.STYLE}</style>{content}", key, on_select)


def show_quotes(
    report: Report,
    quotes: Sequence[tuple[int, PlacedOpinion | None]],
    key: str,
    on_select: Callable[[int, PlacedOpinion | None], None],
    remark: Callable[[int], str] | None = None,
) -> None:
    """Show rows, each by the sentence of an opinion or else by its start."""
    blocks = (
        markup.quote_html(
            report.survey,
            row,
            opinion,
            remark(row) if remark else markup.rating_remark(report, row),
            f'data-start="{row}" data-end="0"',
        )
        for row, opinion in quotes
    )
    _show("".join(blocks), key, lambda place: on_select(place[0], dict(quotes).get(place[0])))


def dialog(run: Run, report: Report) -> None:
    """Show the reviews that were last asked for, until the visitor closes them."""
    state = st.session_state
    if not (reading := state.get("reviews_selection")):
        return
    selection, name = reading.selection, reading.selection.theme
    if name is not None and name not in report.definitions:
        return

    def close() -> None:
        state.pop("reviews_selection", None)

    def about(row: int) -> PlacedOpinion | None:
        if row == reading.row and reading.opinion:
            return reading.opinion
        quotes = report.theme(name).quotes(selection.label, row) if name else []
        return quotes[0].opinion if quotes else None

    @st.dialog(in_markdown(_title(report, selection)), width="large", on_dismiss=close)
    def contents() -> None:
        rows = report.rows(selection).tolist()
        if reading.row in rows:  # the quote that was clicked comes first
            rows = [reading.row, *(row for row in rows if row != reading.row)]
        listing(run, report, rows, "dialog", about, first_open=reading.row)
        if name and st.button("All about this theme"):
            review_session.set_place(run, tab="Themes", theme=name)
            close()
            st.rerun()

    contents()


def _title(report: Report, selection: Selection) -> str:
    name, label, column, groups, given = selection
    if given:
        return "The reviews behind a suggestion"
    what = f"Reviews that {_VERBS[label]} “{name}”" if name else f"{label or 'all'} reviews"
    if groups and column is None:
        what += f", {groups[0]}" + f" to {groups[-1]}" * (len(groups) > 1)
    elif groups and column is not None:
        title = shortened(report.survey.sheet.titles[column], 40)
        what += f", where {title} is “{shortened(groups[0], 40)}”"
    return what[0].upper() + what[1:]


@dataclass
class _Place:
    rows: int  # a hash of the list, since another list starts at its top
    page: int = 0
    open_row: int | None = None


def listing(
    run: Run,
    report: Report,
    rows: Sequence[int],
    key: str,
    about: Callable[[int], PlacedOpinion | None] = lambda _: None,
    remark: Callable[[int], str] | None = None,
    first_open: int | None = None,
) -> None:
    """List reviews a page at a time. A click puts that review's tree in the list's place."""
    if not rows:
        st.write("No review is of this kind.")
        return
    state, identity = st.session_state, hash((run.stored.id, *rows))
    if (place := state.get(f"{key}_place")) is None or place.rows != identity:
        place = state[f"{key}_place"] = _Place(identity, open_row=first_open)

    def open_row(row: int | None, _: PlacedOpinion | None = None) -> None:
        place.open_row = row

    def turn(pages: int) -> None:
        place.page += pages

    if place.open_row is not None:
        st.button("Back to the list", key=f"{key}_back", on_click=open_row, args=(None,))
        _review(run, report, place.open_row, about(place.open_row), key)
        return
    first = place.page * _PAGE
    shown = rows[first : first + _PAGE]
    with st.container(horizontal=True, vertical_alignment="center"):
        part = f"{first + 1:,} to {first + len(shown):,} of " * (len(rows) > _PAGE)
        st.caption(f"{part}{reviews(len(rows))}. Click one to see its tree.", width="stretch")
        if len(rows) > _PAGE:
            is_last = first + _PAGE >= len(rows)
            st.button("Previous", f"{key}_previous", on_click=turn, args=(-1,), disabled=not first)
            st.button("Next", f"{key}_next", on_click=turn, args=(1,), disabled=is_last)
    show_quotes(report, [(row, about(row)) for row in shown], f"{key}_quotes", open_row, remark)


def _review(run: Run, report: Report, row: int, about: PlacedOpinion | None, key: str) -> None:
    text = report.survey.texts[row]
    source = f"Row {report.survey.row_number(row)}", markup.rating_remark(report, row)
    with widgets.user_errors(stop=False):
        explanation = widgets.analyse(run.model_name, text, report.survey.lexicon).explanation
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
        widgets.show_html(html.legend_html(tree.grammar, [tree]), f"{key}_legend")
