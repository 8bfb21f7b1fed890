"""The Teach page's button, and the visitor's taught models with what changed in each."""

import streamlit as st

from semtree import Correction, SemtreeError
from semtree.core.correction_files import written
from semtree.render import html, tables
from semtree.render.palette import class_colour
from semtree.util.files import read_bytes
from semtree.util.quoting import in_html, in_markdown, shortened
from semtree.web import visitor, widgets
from semtree.web.teach import jobs, teach_corrections
from semtree.web.visitor import kept_corrections
from semtree.web.visitor.own_models import CORRECTIONS, Record, TaughtModel, VisitorModels
from semtree.web.widgets import model_choice
from semtree.web.widgets.two_trees import side_by_side

_MOST_COMPARED = 300  # sentences of the open file
_CHANGES_IN_VIEW = 6  # more of them scroll


def controls(start: str) -> None:
    owned, corrections = VisitorModels(visitor.key()), kept_corrections.kept()
    job = jobs.latest(owned)
    is_teaching = job is not None and job.is_alive()
    models = owned.models()
    is_done = any(_was_taught(model, start, corrections) for model in models)
    count = f"{len(corrections)} correction{'s' * (len(corrections) != 1)}"
    if st.button(
        f"Teach {in_markdown(start)} from {count}",
        type="primary",
        key="teach",
        disabled=is_teaching or is_done or not corrections,
    ):
        with widgets.user_errors(stop=False):
            reviews = teach_corrections.open_reviews(start)
            texts = [s.tree.text for review in reviews for s in review.explanation.sentences]
            folder = widgets.model_folder(start)
            jobs.begin(owned, (start, folder), corrections, texts[:_MOST_COMPARED])
            st.rerun()
    with st.container():
        if job and is_teaching:
            _progress(job)
        elif job and job.failure and job.corrections == corrections:
            st.warning(widgets.as_sentence(job.failure))
    if models:
        with st.container(border=True, key="taught"):
            _result(_choose_model(models))


def _was_taught(model: TaughtModel, start: str, corrections: list[Correction]) -> bool:
    """Whether the model is `start`, or comes from it, and has learned just these corrections."""
    try:
        is_related = start in (model.name, model.read().start)
        return is_related and read_bytes(model.folder / CORRECTIONS) == written(corrections)
    except SemtreeError:
        return False


@st.fragment(run_every=1)
def _progress(job: jobs.Job) -> None:
    if not job.is_alive():
        st.rerun()
    doing = "Teaching" if job.done < 1 else "Checking"
    st.progress(job.done, f"{doing} {in_markdown(job.model.name)}. You can leave this page.")


def _choose_model(models: list[TaughtModel]) -> TaughtModel:
    """The key names the newest model, so that the list opens on it."""
    by_name = {model.name: model for model in models}
    if len(models) == 1:
        return models[0]
    key = f"taught_{models[0].folder.parent.name}"
    return by_name[widgets.kept_choice("Your taught models", list(by_name), key)]


def _result(model: TaughtModel) -> None:
    try:
        record = model.read()
    except SemtreeError as error:
        st.warning(widgets.as_sentence(error))
        _delete_button(model, "")
        return
    st.markdown(
        f"**{in_markdown(model.name)}**, from {in_markdown(record.start)}: {record.held_after} of "
        f"{record.taught} corrections come out as corrected, against {record.held_before} before. "
        f"Of {record.compared} other sentences, **{len(record.changed)} changed their verdict**."
    )
    teach_corrections.warn_of([f"Skipped {message}." for message in record.skipped])
    if record.changed:
        with st.container(height=280 if len(record.changed) > _CHANGES_IN_VIEW else "content"):
            widgets.show_html(_changes_html(record), "changed_verdicts")
    with st.container(horizontal=True):
        if not record.is_kept:
            key = f"keep_{model.folder.parent.name}"
            st.button("Keep this model", key, type="primary", on_click=_keep, args=(model,))
        st.download_button(
            "Download the model", model.zipped, f"{model.name}.zip", on_click="ignore"
        )
        _delete_button(model, record.start)
    st.caption(
        "It is in the Model list of every page, for this browser alone, until you delete it."
        if record.is_kept
        else "Keep it if these changes are right, and it joins the Model list of every page."
    )
    with widgets.user_errors(stop=False):
        _compare(model, record)


def _changes_html(record: Record) -> str:
    rows = (
        (in_html(shortened(text, 200)), *(html.chip(class_colour(x), x) for x in verdicts))
        for text, *verdicts in record.changed
    )
    return tables.table(("Another sentence", "Before", "After"), rows)


def _keep(model: TaughtModel) -> None:
    with widgets.user_errors(stop=False):
        model.keep()
        model_choice.switch_to(model.name)


def _delete_button(model: TaughtModel, start: str) -> None:
    def delete() -> None:
        model.delete()
        if st.session_state.get("model") == model.name:
            model_choice.switch_to(start)

    own = model.folder.parent.name
    with st.popover("Delete" if model.is_kept else "Discard", key=f"ask_{own}"):
        st.write("Your corrections stay. A run of Reviews that it read can no longer be opened.")
        st.button(f"Delete {in_markdown(model.name)}", f"delete_{own}", on_click=delete)


def _compare(model: TaughtModel, record: Record) -> None:
    """Show both models' trees: at first, of the sentence that was corrected last."""
    described = [
        *((t, "Not learned" if t in record.missed else "Corrected") for t in record.corrected),
        *((text, f"Other, {before} → {after}") for text, before, after in record.changed),
    ]
    names = {
        f"{number}. {kind}: {shortened(text, 90)}": text
        for number, (text, kind) in enumerate(described, 1)
    }
    own, (listed, typed) = model.folder.parent.name, st.columns(2)
    chosen = listed.selectbox(
        "What changed",
        list(names),
        on_change=lambda: st.session_state.update({f"tried_{own}": ""}),
        **widgets.kept(f"change_{own}"),
    )
    text = typed.text_input(
        "Or try a sentence of your own", max_chars=500, **widgets.kept(f"tried_{own}")
    )
    text = text if text.strip() else names[chosen]
    if not model_choice.is_offered(record.start):
        st.write(f"The app no longer has {in_markdown(record.start)} to compare it with.")
        return
    old, new = widgets.load_model(record.start), model_choice.load_folder(model.folder)
    side_by_side(old.explain(text), new.explain(text), ("Before", "After"), "taught")
