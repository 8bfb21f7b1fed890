"""Teach a model on the Teach page, and show what changed. It lives in the visitor's session."""

import io
import tempfile
import zipfile
from dataclasses import dataclass
from pathlib import Path

import streamlit as st

import semtree
from semtree import Correction, Explanation, store
from semtree.core.correction_files import written
from semtree.render.boxes import changes
from semtree.training.teaching.adapting import Outcome
from semtree.util.quoting import in_markdown, shortened
from semtree.web import widgets
from semtree.web.teach import teach_corrections
from semtree.web.visitor import kept_corrections
from semtree.web.widgets.two_trees import side_by_side

_MOST_KEPT = 5  # earlier models to go back to
_MOST_COMPARED = 300  # sentences of the open file


@dataclass(frozen=True)
class Change:
    before: Explanation
    after: Explanation
    was_corrected: bool

    @property
    def kind(self) -> str | None:
        if self.before.label != self.after.label:
            return f"{self.before.label} → {self.after.label}"
        pairs = zip(self.after.sentences, self.before.sentences, strict=True)
        return (
            "tree" if any(changes(new.tree, old.tree, full=False) for new, old in pairs) else None
        )


@dataclass(frozen=True)
class Taught:
    start: str  # the app's name of the model that was taught
    name: str
    corrections: list[Correction]
    outcome: Outcome
    archive: bytes  # its folder, zipped
    compared: list[Change]


def _history() -> list[Taught]:
    return st.session_state.setdefault("taught", [])


def controls(start: str) -> None:
    history, corrections = _history(), kept_corrections.kept()
    is_current = bool(history) and (history[-1].start, history[-1].corrections) == (
        start,
        corrections,
    )
    count = f"{len(corrections)} correction{'s' * (len(corrections) != 1)}"
    label = f"Teach {in_markdown(start)} from {count}"
    if st.button(label, type="primary", key="teach", disabled=is_current or not corrections):
        with widgets.user_errors(stop=False):
            history.append(_teach(start, list(corrections)))
            del history[:-_MOST_KEPT]
            st.rerun()
    if history:
        with st.container(border=True):
            _result(history[-1])


def _teach(start: str, corrections: list[Correction]) -> Taught:
    old, name = widgets.load_model(start), f"{store.offered()[start].name}-taught"
    reviews = teach_corrections.open_reviews(start)
    corrected = dict.fromkeys(correction.text for correction in corrections)
    sentences = (s.tree.text for review in reviews for s in review.explanation.sentences)
    texts = list(corrected | dict.fromkeys(sentences))[: len(corrected) + _MOST_COMPARED]
    bar = st.progress(0.0, "Teaching. Stay on this page.")

    def advance(done: float) -> None:
        bar.progress(done, "Teaching. Stay on this page.")

    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, name)
        outcome = semtree.teach(store.offered()[start], corrections, folder, progress=advance)
        bar.progress(1.0, "Comparing the two models")
        archive, new = _zipped(folder, corrections), semtree.Model.load(folder)
    pairs = zip(*(model.explain_many(texts, errors="skip") for model in (old, new)), strict=True)
    compared = [Change(a, b, a.text in corrected) for a, b in pairs if a and b]
    taught = Taught(start, name, corrections, outcome, archive, compared)
    st.session_state.taught_model = taught, new
    return taught


def _zipped(folder: Path, corrections: list[Correction]) -> bytes:
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name in (store.SETTINGS, store.WEIGHTS):
            archive.write(folder / name, f"{folder.name}/{name}")
        archive.writestr(f"{folder.name}/corrections.jsonl", written(corrections))
    return content.getvalue()


def _model_of(taught: Taught) -> "semtree.Model":
    """Only one taught model is in memory at a time."""
    if st.session_state.get("taught_model", (None, None))[0] is not taught:
        with tempfile.TemporaryDirectory() as scratch:
            zipfile.ZipFile(io.BytesIO(taught.archive)).extractall(scratch)
            st.session_state.taught_model = taught, semtree.Model.load(Path(scratch, taught.name))
    return st.session_state.taught_model[1]


def _go_back() -> None:
    del _history()[-1:]
    st.session_state.pop("taught_model", None)


def _result(taught: Taught) -> None:
    outcome, others = taught.outcome, [c for c in taught.compared if not c.was_corrected]
    summary = (
        f"**{in_markdown(taught.name)}:** {outcome.held_after} of {outcome.taught} corrections "
        f"come out as corrected, against {outcome.held_before} before."
    )
    if others:
        verdicts = sum(change.before.label != change.after.label for change in others)
        trees = sum(change.kind == "tree" for change in others)
        summary += (
            f" Of {len(others)} other sentences of the open file, {verdicts} changed their "
            f"verdict, and {trees} only their tree."
        )
    st.markdown(summary)
    teach_corrections.warn_of([f"Skipped {message}." for message in outcome.skipped])
    with st.container(horizontal=True):
        file = f"{taught.name}.zip"
        st.download_button("Download the model", taught.archive, file, on_click="ignore")
        earlier = "the one before" if len(_history()) > 1 else in_markdown(taught.start)
        st.button(f"Go back to {earlier}", key="go_back", on_click=_go_back)
    st.caption(
        "Only you have this model, until you leave or reload. Unzip it, and start the app with "
        "`semtree app --model FOLDER` to use it on every page."
    )
    with widgets.user_errors(stop=False):
        if change := _choose_change(taught):
            side_by_side(change.before, change.after, ("Before", "After"), "taught")


def _choose_change(taught: Taught) -> Change | None:
    changed = sorted((c for c in taught.compared if c.kind), key=lambda c: c.kind == "tree")
    names = {
        f"{number}. {'Corrected' if c.was_corrected else 'Other'}, {c.kind}: "
        f"{shortened(c.before.text, 90)}": c
        for number, c in enumerate(changed, 1)
    }
    listed, typed = st.columns(2)
    chosen = listed.selectbox(
        "What changed", list(names), placeholder="Nothing", key="change", persist_state="session"
    )
    text = typed.text_input(
        "Or try a sentence of your own", max_chars=500, key="tried", persist_state="session"
    )
    if text.strip():
        models = widgets.load_model(taught.start), _model_of(taught)
        return Change(models[0].explain(text), models[1].explain(text), was_corrected=False)
    return names.get(chosen or "")
