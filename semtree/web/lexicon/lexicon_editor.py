"""The controls that change a visitor's lexicon."""

import uuid
from collections.abc import Callable
from functools import wraps

import pandas as pd
import streamlit as st

from semtree import Grammar, Lexicon, SemtreeError
from semtree.lexicon.phrases import key_of, match_key
from semtree.lexicon.roles import known_roles
from semtree.util.quoting import in_markdown
from semtree.web import visitor, widgets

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
            st.session_state.table_lexicon = None  # so the table drops what was not saved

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
    state, old = st.session_state, visitor.lexicon()
    if not (file := state.lexicon_file):
        return old
    state.was_import = True
    found = Lexicon.from_bytes(file.getvalue(), file.name)
    updated = old.updated(found).compiled()
    new = len(updated) - len(old)
    changed = sum(old.get(phrase) != role for phrase, role in found.items()) - new
    counted = f"{len(found):,} {'entry' if len(found) == 1 else 'entries'}"
    summary = f"Imported {counted} from {file.name}: {new:,} new, {changed:,} changed."
    state.lexicon_note = in_markdown(" ".join([summary, *found.warnings]))
    return updated


def _table_rows() -> list[tuple[str, str]]:
    """The table reports all its edits since it was filled, so they apply to those first rows."""
    state = st.session_state
    edits = state[state.table_key]
    rows = [
        row | edits["edited_rows"].get(at, {})
        for at, row in enumerate(state.table_rows)
        if at not in edits["deleted_rows"]
    ]
    rows += edits["added_rows"]
    return [((row.get(_WORD) or "").strip(), row.get(_ROLE) or "") for row in rows]


@_change
def _read_table() -> Lexicon:
    pairs = [(phrase, role) for phrase, role in _table_rows() if phrase and role]
    saved = visitor.lexicon()
    names = {match_key(phrase): saved.name_of(role) for phrase, role in saved.items()}
    roles: dict[str, str] = {}
    for phrase, role in pairs:
        if roles.setdefault(key := match_key(key_of(phrase)), role) != role:
            held = names.get(key, roles[key])
            raise SemtreeError(f"that change was undone: “{phrase}” already has the role {held}")
    st.session_state.table_lexicon = lexicon = Lexicon.from_pairs(pairs).compiled()
    return lexicon


def editor(grammar: Grammar) -> None:
    """Offer the roles that the chosen model has, and any others that the entries hold."""
    state, lexicon = st.session_state, visitor.lexicon()
    known = known_roles()
    names = [name for role, name in known.items() if role in grammar.entry_roles]
    in_table = list(dict.fromkeys([*names, *(known[role] for role in lexicon.values())]))
    with st.form("entry", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        st.text_input(_WORD, key="new_phrase", placeholder="such as: rip off")
        st.selectbox(_ROLE, names, width=190, **widgets.kept("new_role"))
        st.form_submit_button("Add", type="primary", on_click=_add)
    problem = st.empty()
    # The table is filled afresh only when something else changed the lexicon, or on a new visit.
    if state.get("table_lexicon") is not lexicon or state.table_key not in state:
        state.table_lexicon, state.table_key = lexicon, f"table_{uuid.uuid4().hex}"
        state.table_rows = [
            {_WORD: phrase, _ROLE: lexicon.name_of(role)} for phrase, role in lexicon.items()
        ]
    st.caption("Your entries. Double-click a cell to change it.")
    st.data_editor(
        pd.DataFrame(state.table_rows, columns=[_WORD, _ROLE], dtype="string"),
        key=state.table_key,
        on_change=_read_table,
        num_rows="dynamic",
        hide_index=True,
        placeholder="",
        column_config={_ROLE: st.column_config.SelectboxColumn(options=in_table)},
    )
    unsaved = st.empty()
    if any(bool(phrase) != bool(role) for phrase, role in _table_rows()):
        unsaved.warning("A row is saved only once it has both a word and a role.")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.selectbox(
            "Remove an entry",
            list(lexicon),
            index=None,
            key="to_remove",
            placeholder="Choose one",
            on_change=_remove,
            disabled=not lexicon,
        )
        with st.popover("Import"):
            st.file_uploader(
                "Add the entries of a CSV, TSV, JSON or Excel file",
                key="lexicon_file",
                on_change=_import,
                max_upload_size=_MOST_MEGABYTES,
            )
            beside_upload = st.empty()
        was_import = state.pop("was_import", False)
        if error := state.pop("lexicon_error", None):
            if was_import:
                beside_upload.error(f"{error} Nothing was imported.")
            else:
                problem.error(error)
        elif note := state.pop("lexicon_note", None):
            beside_upload.success(note)
        with st.popover("Export", disabled=not lexicon):
            for format in ("csv", "tsv", "json"):
                content, name = lexicon.to_bytes(format), f"lexicon.{format}"
                st.download_button(format.upper(), content, name, on_click="ignore")
