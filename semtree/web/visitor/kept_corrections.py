"""One visitor's corrections. They live in their session, and their browser keeps a copy."""

from collections.abc import Iterable

import streamlit as st

from semtree import Correction, SemtreeError
from semtree.core.correction_files import parse_corrections, written
from semtree.web.visitor.local_storage import Item, is_known

MOST = 500  # more are taught on the command line


def kept() -> list[Correction]:
    return st.session_state.setdefault("corrections", [])


def replace_all(corrections: Iterable[Correction]) -> None:
    """Of several corrections of one text, the last stays."""
    distinct = list({correction.text: correction for correction in corrections}.values())
    if len(distinct) > max(MOST, len(kept())):
        raise SemtreeError(
            f"that makes {len(distinct):,} corrections, and the app keeps up to {MOST}; "
            "semtree train --from takes more"
        )
    st.session_state.corrections = distinct
    STORED.save(written(distinct).decode())


def add(corrections: Iterable[Correction]) -> None:
    replace_all([*kept(), *corrections])


def remove(correction: Correction) -> None:
    replace_all(other for other in kept() if other != correction)


def _adopt(content: str) -> None:
    name = "the saved corrections"
    stored = parse_corrections(content.encode(), name).corrections if content else []
    if kept() and not is_known():  # one was made before the browser answered
        replace_all([*stored, *kept()])
    else:
        st.session_state.corrections = list(stored)


STORED = Item("semtree.corrections", "list of corrections", _adopt)
