"""The state of the Explain page: a text with its what-ifs, kept in step with the address."""

import uuid
from contextlib import suppress
from dataclasses import dataclass, field, replace
from urllib.parse import parse_qs, urlencode

import streamlit as st

import semtree
from semtree import Lexicon, Node, SemtreeError, store
from semtree.core.parse import Span
from semtree.core.results.whatif import Edit, PinLabel
from semtree.util.limits import checked_text
from semtree.web import visitor, widgets
from semtree.web.explain.examples import EXAMPLES
from semtree.web.links import LONGEST, Link
from semtree.web.visitor import tab_memory
from semtree.web.widgets import model_choice

SENTENCE = "sentence"  # the key of the choice of a sentence
_PROMPT = "A sentence or a review, in English"
Analyses = tuple["semtree.Analysis", "semtree.Analysis"]


@dataclass
class Workbench:
    text: str
    history: list[tuple[Edit, ...]] = field(default_factory=list)  # the edits after each step
    linked: Lexicon = field(default_factory=Lexicon)  # entries that came with a link
    selected: Span | None = None  # the words that a pin would apply to
    link_error: str = ""  # what was wrong with the link, until another text is opened
    is_opening_example: bool = False
    sent: Lexicon | None = None  # all the entries of the link that it came by
    focus_request: str = ""  # a new value moves the keyboard's focus into the tree
    _analysed: tuple[object, Analyses] | None = None  # the last result, and what it was made from

    @property
    def edits(self) -> tuple[Edit, ...]:
        return self.history[-1] if self.history else ()

    def add(self, *edits: Edit) -> None:
        """Take one step, unless it is the step that was just taken."""
        if self.edits[-len(edits) :] != edits:
            self.history.append((*self.edits, *edits))

    def pin(self, label: str) -> None:
        """Give the selected words a label, and go back to them."""
        if self.selected:
            self.add(PinLabel(*self.selected, label))
            self.request_focus()

    def request_focus(self) -> None:
        self.focus_request = uuid.uuid4().hex

    def undo(self) -> None:
        del self.history[-1:]

    def reset(self) -> None:
        self.history, self.linked, self.selected = [], Lexicon(), None

    def select(self, span: Span | None) -> None:
        self.selected = span

    def selection_in(self, tree: Node) -> Span | None:
        """Return the selected words. Opening another sentence ends the selection."""
        starts, ends = zip(*((leaf.start, leaf.end) for leaf in tree.leaves()), strict=True)
        if self.selected and not (self.selected[0] in starts and self.selected[1] in ends):
            self.selected = None
        return self.selected

    def analyses(self, model: str) -> Analyses:
        """Return the text without and with its what-ifs."""
        checked_text(self.text)
        lexicon = visitor.lexicon_for(widgets.load_model(model), self.linked)
        given = widgets.model_folder(model), dict(lexicon), self.edits
        if self._analysed and self._analysed[0] == given:
            return self._analysed[1]
        before = after = widgets.analyse(model, self.text, lexicon)
        left_out = []
        for edit in self.edits:
            try:
                after = after.edited(edit)
            except SemtreeError as error:
                left_out.append(st.warning(f"A what-if was left out. {widgets.as_sentence(error)}"))
        self._analysed = None if left_out else (given, (before, after))
        return before, after

    def link(self, model: str) -> Link:
        """Return all that the page shows, with those of the visitor's entries that occur in it."""
        own = visitor.lexicon()
        used = own.used_in(self.text) if own and len(self.text) <= LONGEST else Lexicon()
        sentence = widgets.chosen_sentence(self.text, SENTENCE)
        full = st.session_state.get("full", False)
        return Link(self.text, model, self.edits, used.updated(self.linked), sentence, full)

    def publish(self, model: str) -> None:
        """Put the page's link in the address, and in the tab, which keeps one of any length."""
        link = self.link(model)
        query = link.to_query() if self.text.strip() else ""
        # Until its script has run, the page would add a second step to the browser's history.
        is_ready = visitor.is_known() or not self.is_opening_example
        if is_ready and (query or "") != _query():
            st.query_params.from_dict(parse_qs(query))
        st.session_state.address = _query()
        tab_memory.keep("workbench", replace(link, entries=self.linked).whole_query(), _restore)
        if self.link_error:
            st.error(self.link_error)
        if self.sent is not None and set(link.entries) - set(self.sent):
            st.caption("Your own entries apply here too, and were not part of the link.")
        if query is None:
            st.caption("This is too long for the address, so only this tab keeps it.")


def open_text(text: str) -> None:
    """Put a text on the Explain page. Call this before its widgets are drawn."""
    _open(Workbench(text))


def text_box() -> Workbench:
    """Draw the box, and return the page's state: from the address if the visitor came by a link."""
    state = st.session_state
    first_run = "box_was_drawn" not in state  # a run may be cut short before it draws the box
    if "workbench" not in state:
        state.workbench = Workbench(next(iter(EXAMPLES.values())), is_opening_example=True)
    if _query() != state.get("address"):
        _follow_address()
    if first_run:
        # After a lost connection the box still holds the visitor's words. A default leaves them.
        state.pop("text", None)
    # Streamlit also overwrites the box whenever its value is not its default.
    was_set = state.pop("box_was_set", False) and not first_run
    # Not a form, which would drop its words on a change of page: leaving the box submits them.
    with st.container(horizontal=True, vertical_alignment="bottom"):
        text = st.text_area(
            _PROMPT,
            "" if was_set else state.workbench.text,
            key="text",
            height="content",
            placeholder=_PROMPT,
            label_visibility="collapsed",
            persist_state="session",
            on_change=_ignore_address,
        )
        st.button("Explain", type="primary", on_click=_ignore_address)
    state.box_was_drawn = True
    if text != state.workbench.text:
        state.workbench = Workbench(text)
    bench, own = state.workbench, visitor.lexicon()
    # The address holds the visitor's own entries too, so a reload brings them back as a link's.
    bench.linked = Lexicon({p: role for p, role in bench.linked.items() if own.get(p) != role})
    return bench


def _ignore_address() -> None:
    """A press just after leaving the box still carries the address of the text before."""
    if "address" in st.session_state:
        st.session_state.address = _query()


def _open(bench: Workbench) -> None:
    st.session_state.text, st.session_state.workbench = bench.text, bench
    st.session_state.box_was_set = True


def _follow_address() -> None:
    state = st.session_state
    try:
        if link := Link.from_query(_query(), store.DEFAULT_MODEL):
            state.came_by_link = True
            _follow(link)
            if not model_choice.is_offered(link.model):
                raise SemtreeError(f"the link's model {link.model!r} is not in this app")
            model_choice.switch_to(link.model)
    except SemtreeError as error:
        if (text := st.query_params.get("text")) and text != state.workbench.text:
            open_text(text)  # the part of the link that can be saved
        state.workbench.link_error = widgets.as_sentence(error)


def _follow(link: Link) -> None:
    steps = [link.edits[:count] for count in range(1, len(link.edits) + 1)]
    _open(Workbench(link.text, steps, link.entries.compiled(), sent=link.entries))
    widgets.open_sentence(link.text, SENTENCE, link.sentence)
    st.session_state.full = link.full


def _restore(query: str) -> None:
    """Go back to what the tab last showed, unless the visitor has opened something since."""
    bench = st.session_state.workbench
    with suppress(SemtreeError):  # then it cannot be shown
        link = Link.from_query(query, store.DEFAULT_MODEL)
        if link and bench.is_opening_example and not bench.link_error:
            _follow(link)


def _query() -> str:
    values = {name: st.query_params.get_all(name) for name in st.query_params}
    return urlencode(values, doseq=True, errors="replace")
