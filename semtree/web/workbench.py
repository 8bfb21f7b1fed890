"""The state of the Explain page: a text with its what-ifs, kept in step with the address."""

from dataclasses import dataclass, field
from urllib.parse import urlencode

import streamlit as st

import semtree
from semtree import Lexicon, SemtreeError, storage
from semtree.limits import checked_text
from semtree.links import Link
from semtree.web import visitor, widgets
from semtree.web.examples import EXAMPLES
from semtree.whatif import Edit


@dataclass
class Workbench:
    text: str
    history: list[tuple[Edit, ...]] = field(default_factory=list)  # the edits after each step
    linked: Lexicon = field(default_factory=Lexicon)  # entries that came with a link

    @property
    def edits(self) -> tuple[Edit, ...]:
        return self.history[-1] if self.history else ()

    def add(self, edit: Edit) -> None:
        self.history.append((*self.edits, edit))

    def undo(self) -> None:
        del self.history[-1:]

    def reset(self) -> None:
        self.history, self.linked = [], Lexicon()

    def analyses(self, model: str) -> tuple["semtree.Analysis", "semtree.Analysis"]:
        """Return the text without and with its what-ifs."""
        checked_text(self.text)
        lexicon = visitor.lexicon_for(widgets.load_model(model), self.linked)
        before = after = widgets.analyse(model, self.text, lexicon)
        for edit in self.edits:
            try:
                after = after.edited(edit)
            except SemtreeError as error:
                st.warning(f"A what-if was left out. {widgets.as_sentence(error)}")
        return before, after

    def show_in_address(self, model: str) -> None:
        values = Link(self.text, model, self.edits, self.linked).parameters() or {}
        if not self.text.strip():
            values = {}
        if urlencode(values, doseq=True, errors="replace") != _query():
            st.query_params.from_dict(values)
        st.session_state.address = _query()


def open_text(text: str) -> None:
    """Put a text on the Explain page. Call this before its widgets are drawn."""
    st.session_state.text = text
    st.session_state.workbench = Workbench(text)


def current() -> Workbench:
    """Return the page's state, from the address if the visitor came by a link."""
    state = st.session_state
    if "workbench" not in state:
        open_text(next(iter(EXAMPLES.values())))
    if _query() != state.get("address"):
        with widgets.user_errors(stop=False):
            if link := Link.from_query(_query(), storage.DEFAULT_MODEL):
                _follow(link)
    if state.setdefault("text", state.workbench.text) != state.workbench.text:
        state.workbench = Workbench(state.text)
    return state.workbench


def _follow(link: Link) -> None:
    link.entries.compiled()
    open_text(link.text)
    steps = [link.edits[:count] for count in range(1, len(link.edits) + 1)]
    st.session_state.workbench = Workbench(link.text, steps, link.entries)
    if link.model not in storage.offered():
        raise SemtreeError(f"the link's model {link.model!r} is not in this app")
    st.session_state.model = link.model


def _query() -> str:
    values = {name: st.query_params.get_all(name) for name in st.query_params}
    return urlencode(values, doseq=True, errors="replace")
