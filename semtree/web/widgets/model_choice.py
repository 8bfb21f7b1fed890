"""Choosing a model, and loading it for all visitors."""

import os
from functools import cache
from pathlib import Path

import streamlit as st

import semtree
from semtree import store
from semtree.store import bases
from semtree.util.quoting import in_markdown
from semtree.web import visitor
from semtree.web.visitor import own_models
from semtree.web.visitor.tab_memory import remembered

OPENING_VARIABLE = "SEMTREE_APP_MODEL"
_MOST_LOADED = 12  # models in memory, of all visitors
_base_of = cache(bases.base_of)


class DownloadError(semtree.SemtreeError):
    """Trying again may help."""


def opening_model() -> str:
    """The default model, unless SEMTREE_APP_MODEL names another."""
    named = os.environ.get(OPENING_VARIABLE, "")
    return named if named in store.offered() else store.DEFAULT_MODEL


def offered() -> dict[str, Path]:
    """Return the folder of each model that this visitor can choose: the app's, and their own."""
    taught = own_models.VisitorModels(visitor.key()).models()
    return store.offered() | {model.name: model.folder for model in taught if model.is_kept}


def is_offered(name: str) -> bool:
    """Whose taught model it is shows once the browser has answered, so the page waits for that."""
    if own_models.SUFFIX in name and name not in offered() and not visitor.is_known():
        st.stop()
    return name in offered()


def chosen_model() -> str:
    """The choice holds on every page. A link's model wins over the one that the tab last had."""
    state = st.session_state
    if not is_offered(state.get(remembered("model", restore="came_by_link" not in state)) or ""):
        state.model = opening_model()
    return state.model


def switch_to(name: str) -> None:
    """Choose a model, before the page's list is drawn."""
    st.session_state[remembered("model")] = name


def with_download(title: str, folder: Path) -> str:
    """Add the size of a model's download to its title, unless that was done before this visit.

    A list would lose its choice if a title changed under it, so the answer holds for the visit.
    """
    if not (base := _base_of(folder)) or not base.megabytes:
        return title
    present = st.session_state.setdefault("bases_on_machine", {})
    if base.source not in present:
        present[base.source] = base.is_on_machine()
    return title if present[base.source] else f"{title} ({base.megabytes} MB download)"


def choose_model() -> str:
    folders = offered()
    # Each page's list is a widget of its own, and takes over the choice only if that is assigned.
    st.session_state.model = chosen_model()
    return st.selectbox(
        "Model",
        list(folders),
        format_func=lambda name: with_download(name, folders[name]),
        key="model",
        persist_state="session",
        help="A download happens once, on first use. The Models page helps you choose.",
    )


def model_folder(name: str) -> Path:
    """A visitor names a model, never a path.

    Two visitors' models can have one name, so whatever is cached for all goes by the folder.
    """
    if not is_offered(name):
        raise semtree.SemtreeError(f"this app has no model {name!r}")
    return offered()[name]


def grammar_of(name: str) -> semtree.Grammar:
    """Return a model's grammar, without loading or downloading the model."""
    return _read_grammar(model_folder(name))


@st.cache_resource(max_entries=_MOST_LOADED, show_spinner=False)
def _read_grammar(folder: Path) -> semtree.Grammar:
    return store.read_manifest(folder, store.Manifest).grammar


def load_model(name: str) -> "semtree.Model":
    base = _base_of(folder := model_folder(name))
    if not base or base.is_on_machine() or Path(base.source).is_absolute():
        return load_folder(folder)
    size = f" (about {base.megabytes} MB)" if base.megabytes else ""
    try:
        with st.spinner(in_markdown(f"Downloading {base.name}{size}, once."), show_time=True):
            return load_folder(folder)
    except semtree.SemtreeError as error:
        if base.is_on_machine():
            raise
        raise DownloadError(
            f"the encoder {base.name} could not be downloaded. Check the network, choose a model "
            f"that needs no download, or name a copy of it in {bases.BASE_VARIABLE}"
        ) from error


@st.cache_resource(max_entries=_MOST_LOADED, show_spinner="Loading the model")
def load_folder(folder: Path) -> "semtree.Model":
    return semtree.Model.load(folder)
