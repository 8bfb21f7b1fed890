"""Which model the app opens on, and what it says of each. No test sees the machine's cache."""

import json

import pytest

from semtree import store
from semtree.util import paths
from semtree.web.models import catalogue
from semtree.web.widgets import model_choice


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("SEMTREE_BASE", raising=False)
    monkeypatch.delenv(model_choice.OPENING_VARIABLE)
    return tmp_path / "cache"


@pytest.fixture
def roberta(tmp_path, monkeypatch):
    """Ship only the settings of bilstm, and those of bert on RoBERTa's base."""
    for name, source in (("bilstm", "bilstm-paper"), ("roberta", "bert")):
        settings = json.loads((store.locate(source) / store.SETTINGS).read_text())
        if name == "roberta":
            settings["network"]["encoder"]["base"] = "FacebookAI/roberta-base"
        (folder := tmp_path / "shipped" / name).mkdir(parents=True)
        (folder / store.SETTINGS).write_text(json.dumps(settings))
    monkeypatch.setattr(paths, "TRAINED_MODELS", folder.parent)
    return folder


def download(cache):
    repository = cache / "models--FacebookAI--roberta-base"
    for name, content in (("refs/main", "abc"), ("snapshots/abc/model.safetensors", "")):
        (repository / name).parent.mkdir(parents=True)
        (repository / name).write_text(content)


def test_the_app_opens_on_the_default_model_unless_another_is_named(cache, roberta, monkeypatch):
    download(cache)
    assert model_choice.opening_model() == store.DEFAULT_MODEL
    monkeypatch.setenv(model_choice.OPENING_VARIABLE, "bilstm")
    assert model_choice.opening_model() == "bilstm"


def test_a_model_names_its_download_until_the_next_visit_after_it(cache, roberta, monkeypatch):
    monkeypatch.setattr("streamlit.session_state", {})
    assert model_choice.with_download("roberta", roberta) == "roberta (500 MB download)"
    assert model_choice.with_download("bilstm", store.locate("bilstm")) == "bilstm"
    download(cache)
    assert model_choice.with_download("roberta", roberta) == "roberta (500 MB download)"
    monkeypatch.setattr("streamlit.session_state", {})
    assert model_choice.with_download("roberta", roberta) == "roberta"


def test_any_model_whose_card_has_figures_on_feedback_shows_them(roberta):
    (listing,) = (own for own in catalogue.listings({}) if own.name == "roberta")
    assert listing.figure("complaint_recall") == "–"
    (roberta / store.CARD).write_text("| Whole reviews | `complaint_recall` | 87.5 |")
    assert "Complaints found: </small>87.5" in catalogue.table_html([listing])


@pytest.mark.parametrize("name", store.shipped())
def test_each_card_gives_the_models_page_its_accuracy(name):
    (listing,) = (listing for listing in catalogue.listings({}) if listing.name == name)
    assert 50 < float(listing.figure("sst2_accuracy")) < 100
    assert "| SST-2 accuracy |" in listing.card
