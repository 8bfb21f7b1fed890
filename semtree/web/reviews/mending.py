"""Correct what a review shows, where it is read: move an opinion, or give a word its role."""

import streamlit as st

from semtree.lexicon.roles import known_roles
from semtree.reviews.library import Report
from semtree.reviews.runs.background import Run
from semtree.reviews.themes.quotes import Quote, quote_of
from semtree.util.quoting import in_markdown, shortened
from semtree.web import visitor, widgets

_MOST_LISTED = 50


def current_quote(report: Report, row: int, start: int) -> Quote | None:
    """Find an opinion again by where it starts, as the results may have changed."""
    own = report.scored.opinions_in(row)
    found = zip(own, report.scored.read(own), strict=True)
    return next((quote_of(report.scored, at) for at, (_, o) in found if o.start == start), None)


def theme_names(report: Report) -> list[str]:
    return sorted(theme.name for theme in report.definitions if not theme.rival)


def move(run: Run, report: Report, quote: Quote, theme: str) -> None:
    """Move an opinion and those like it, and remember which they were for `moved_notice`."""
    with st.spinner("Moving it, and those like it"):
        after, moved = report.move(quote, theme)
    run.set_themes(after.definitions, report)
    st.session_state.reviews_moved = run.themes, theme, moved


def moved_notice(run: Run) -> None:
    """List what the last move took along, until the themes change again."""
    themes, theme, moved = st.session_state.get("reviews_moved", (None, "", []))
    if themes is run.themes:
        title = f"{len(moved):,} opinion{'s' * (len(moved) != 1)} moved to “{theme}”"
        with st.expander(in_markdown(title), icon=":material/check:"):
            lines = [shortened(quote.text, 200) for quote in moved[:_MOST_LISTED]]
            more = [f"And {len(moved) - _MOST_LISTED:,} more."] * (len(moved) > _MOST_LISTED)
            st.markdown("\n".join(f"- {in_markdown(line)}" for line in lines + more))
            st.caption("The move is kept in the themes file. The Themes tab can undo it.")


def move_form(run: Run, report: Report, opened: Quote, key: str) -> None:
    if not opened.opinion or not (quote := current_quote(report, opened.row, opened.opinion.start)):
        return
    holders = [theme.name for theme in report.all_themes if quote.position in theme.all_opinions]
    words = shortened(quote.marked(opened.opinion.label) or quote.text, 60)
    label = f"“{words}” counts under {' and '.join(holders) or 'no theme'}. Move it to"
    with (
        st.form(f"{key}_move", border=False),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        others = [name for name in theme_names(report) if name not in holders]
        theme = st.selectbox(in_markdown(label), others, None, placeholder="Choose a theme")
        pressed = st.form_submit_button("Move it")
    if pressed and theme:
        with widgets.user_errors(stop=False):
            move(run, report, quote, theme)
            st.rerun()
    moved_notice(run)


def word_form(run: Run, words: str, key: str) -> None:
    """A mend is a lexicon entry, so it holds for every later file too."""
    roles = [name for role, name in known_roles().items() if role in run.model.grammar.entry_roles]
    with (
        st.form(f"{key}_mend", border=False),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        phrase = st.text_input(
            "Is a word misread? In every review, read", words, key=f"{key}_words_{words}"
        )
        role = st.selectbox(
            "As", sorted(roles, key=lambda name: name != "neutral"), key=f"{key}_role", width=190
        )
        pressed = st.form_submit_button("Mend it")
    if pressed:
        with widgets.user_errors(stop=False):
            visitor.add_entry(phrase, role)
            st.rerun()
    if visitor.lexicon():
        st.caption(
            "Mends are entries of your lexicon, which this browser keeps for next month’s file. "
            "The Download tab has them as a file."
        )
