"""Find what a whole file of reviews praises and criticises."""

import streamlit as st

from semtree.util.quoting import in_markdown, shortened
from semtree.web import widgets
from semtree.web.reviews import session as review_session
from semtree.web.reviews import start as review_start
from semtree.web.reviews import views as review_views

widgets.set_up_page("Reviews")
if not (stored := review_session.current_run()):
    st.subheader("What do people like and dislike, and why?", anchor=False)
    review_start.choose_file()
    st.stop()
with (bar := st.container(horizontal=True, vertical_alignment="center")):
    heading = st.container(width="stretch")
    st.button("Your runs", on_click=review_session.open_run, args=(None,))
with widgets.user_errors():
    record = stored.read()
    if record.column is None:
        heading.markdown(f"**{in_markdown(record.name)}**")
        review_start.choose_column(stored)
    else:
        about = f": “{shortened(record.column_title, 60)}”, read by {record.model}"
        heading.markdown(f"**{in_markdown(record.name)}**{in_markdown(about)}")
        bar.button("Another column or model", on_click=review_start.start_again, args=(stored,))
        review_views.results(review_session.started(stored))
