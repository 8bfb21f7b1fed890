"""Show a user's error as a message."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

import semtree
from semtree.util.quoting import in_markdown
from semtree.web.widgets.model_choice import DownloadError


def as_sentence(error: Exception) -> str:
    message = error.cause if isinstance(error, semtree.SemtreeError) else str(error)
    first = message.split(" ", 1)[0]
    opening = message[0].upper() if first.isalpha() else message[0]  # a file's name keeps its case
    return in_markdown(f"{opening}{message[1:]}.")


@contextmanager
def user_errors(*, stop: bool = True) -> Iterator[None]:
    """Show a user's error as a message, and end the page or only the block there."""
    try:
        yield
    except semtree.SemtreeError as error:
        st.error(as_sentence(error))
        if stop and isinstance(error, DownloadError):
            st.button("Try again")
        if stop:
            st.stop()
