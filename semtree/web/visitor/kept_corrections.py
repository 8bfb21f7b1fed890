"""One visitor's corrections. They live in their session, and their browser keeps a copy."""

import uuid
from collections.abc import Iterable
from importlib.resources import files

import streamlit as st

from semtree import Correction, SemtreeError
from semtree.core.correction_files import parse_corrections, written
from semtree.web.visitor.browser_events import draw_hidden

MOST = 500  # more are taught on the command line
_LEXICONS_SCRIPT = (files(__package__) / "store.js").read_text("utf-8")
_SCRIPT = _LEXICONS_SCRIPT.replace('"semtree.lexicon"', '"semtree.corrections"')  # another key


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
    st.session_state.corrections_revision = uuid.uuid4().hex


def add(corrections: Iterable[Correction]) -> None:
    replace_all([*kept(), *corrections])


def remove(correction: Correction) -> None:
    replace_all(other for other in kept() if other != correction)


def keep_in_browser() -> None:
    """Draw this once on a page that shows or changes corrections."""
    state = st.session_state
    revision = state.get("corrections_revision")
    draw_hidden(
        "semtree_corrections",
        _SCRIPT,
        key="corrections_store",
        data={
            "ask": not state.get("corrections_loaded"),
            "revision": revision,
            "content": written(kept()).decode() if revision else None,
        },
        on_found=_adopt,
        on_refused_change=_refused,
    )


def _adopt(found: dict[str, str | None] | None) -> None:
    state = st.session_state
    first = not state.get("corrections_loaded")
    state.corrections_loaded = True
    if not found:
        return
    try:
        content = (found["content"] or "").encode()
        stored = parse_corrections(content, "the saved corrections").corrections if content else []
    except (SemtreeError, UnicodeError):
        st.toast("The corrections saved in this browser could not be read.")
        return
    early = kept() if first else []  # those made before the browser answered
    state.corrections = list({own.text: own for own in (*stored, *early)}.values())
    state.corrections_revision = uuid.uuid4().hex if early else None


def _refused() -> None:
    st.toast("This browser cannot keep the corrections. Download them, or a reload will lose them.")
