"""The controls that change a visitor's lexicon."""

import uuid
from collections.abc import Callable
from functools import wraps

import pandas as pd
import streamlit as st

from semtree import Lexicon, SemtreeError
from semtree.grammar import NAMES, ROLES
from semtree.web import visitor, widgets

_NAMES = [NAMES[role] for role in ROLES]
_WORD, _ROLE = "Word or phrase", "Role"
_MOST_MEGABYTES = 2


def _change(edit: Callable[[], Lexicon]) -> Callable[[], None]:
    """Make a callback that keeps the new lexicon, or else the old one and the error."""

    @wraps(edit)
    def callback() -> None:
        try:
            visitor.set_lexicon(edit())
        except SemtreeError as error:
            st.session_state.lexicon_error = widgets.as_sentence(error)

    return callback


@_change
def _add() -> Lexicon:
    state = st.session_state
    if not state.new_phrase.strip():
        raise SemtreeError("type a word or a phrase first")
    updated = visitor.lexicon().updated({state.new_phrase: state.new_role})
    state.new_phrase = ""
    return updated


@_change
def _remove() -> Lexicon:
    gone, st.session_state.to_remove = st.session_state.to_remove, None
    return Lexicon({phrase: role for phrase, role in visitor.lexicon().items() if phrase != gone})


@_change
def _import() -> Lexicon:
    file = st.session_state.lexicon_file
    found = Lexicon.from_bytes(file.getvalue(), file.name) if file else {}
    return visitor.lexicon().updated(found)


@_change
def _read_table() -> Lexicon:
    """The table reports all its edits since it was filled, so they apply to those first rows."""
    state = st.session_state
    edits = state[state.table_key]
    rows = [
        row | edits["edited_rows"].get(at, {})
        for at, row in enumerate(state.table_rows)
        if at not in edits["deleted_rows"]
    ]
    lexicon = Lexicon.from_pairs(
        (row[_WORD], row[_ROLE])
        for row in rows + edits["added_rows"]
        if (row.get(_WORD) or "").strip() and row.get(_ROLE)
    )
    lexicon.compiled()
    state.table_lexicon = lexicon
    return lexicon


def editor() -> None:
    state, lexicon = st.session_state, visitor.lexicon()
    with st.form("entry", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        st.text_input(_WORD, key="new_phrase", placeholder="such as: rip off")
        st.selectbox(_ROLE, _NAMES, key="new_role", width=160)
        st.form_submit_button("Add", type="primary", on_click=_add)
    problem = st.empty()
    if "lexicon_error" in state:
        problem.error(state.pop("lexicon_error"))
    # The table is filled afresh only when something else changed the lexicon, or on a new visit.
    if state.get("table_lexicon") is not lexicon or state.table_key not in state:
        state.table_lexicon, state.table_key = lexicon, f"table_{uuid.uuid4().hex}"
        state.table_rows = [{_WORD: phrase, _ROLE: NAMES[role]} for phrase, role in lexicon.items()]
    st.caption("Your entries. Double-click a cell to change it.")
    st.data_editor(
        pd.DataFrame(state.table_rows, columns=[_WORD, _ROLE], dtype="string"),
        key=state.table_key,
        on_change=_read_table,
        num_rows="dynamic",
        hide_index=True,
        placeholder="",
        column_config={_ROLE: st.column_config.SelectboxColumn(options=_NAMES)},
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.selectbox(
            "Remove an entry",
            list(lexicon),
            index=None,
            key="to_remove",
            on_change=_remove,
            disabled=not lexicon,
        )
        with st.popover("Import"):
            st.file_uploader(
                "Add the entries of a CSV, TSV or JSON file",
                key="lexicon_file",
                on_change=_import,
                max_upload_size=_MOST_MEGABYTES,
            )
        with st.popover("Export", disabled=not lexicon):
            for format in ("csv", "tsv", "json"):
                content, name = lexicon.to_bytes(format), f"lexicon.{format}"
                st.download_button(format.upper(), content, name, on_click="ignore")
