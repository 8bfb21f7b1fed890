import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
from hypothesis import settings
from playwright.sync_api import expect

import semtree
from tests.bases import write_wide_model
from tests.browser import PATIENCE, chromium, serving
from tests.corpus import write_corpus
from tests.grammars import FROZEN

SHARED = Path(__file__).resolve().parents[2] / "shared"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)  # before -m chooses
def pytest_collection_modifyitems(items):
    for item in items:
        if {"browser", "url"} & set(item.fixturenames):
            item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="session")
def model():
    return semtree.load("bilstm")


@pytest.fixture(scope="session")
def frozen_model():
    return semtree.load(FROZEN)


@pytest.fixture(scope="session")
def paper_model():
    return semtree.load("bilstm-paper")


@pytest.fixture(scope="session")
def corpora_folder():
    if not (SHARED / "data" / "sst").is_dir():
        pytest.skip("the corpora are not in ../shared/data")
    return SHARED / "data"


@pytest.fixture(scope="session")
def toy_corpus(tmp_path_factory):
    return write_corpus(tmp_path_factory.mktemp("corpus"))


@pytest.fixture
def toy_nltk(toy_corpus, monkeypatch):
    monkeypatch.setattr("nltk.data.path", [str(toy_corpus / "nltk")])


@pytest.fixture(scope="session", autouse=True)
def runs_folder(tmp_path_factory):
    """No test touches the user's own runs of the Reviews page."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SEMTREE_RUNS", str(folder := tmp_path_factory.mktemp("runs")))
        yield folder


@pytest.fixture(scope="session", autouse=True)
def opening_model():
    """The app opens on the same model, whichever bases this machine has downloaded."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SEMTREE_APP_MODEL", "bilstm")
        yield


@pytest.fixture(scope="session")
def url(tmp_path_factory):
    wide = write_wide_model(tmp_path_factory.mktemp("models") / "wide")
    models = f"--model={FROZEN}", f"--model={wide}"
    with serving([sys.executable, "-m", "semtree"], *models) as address:
        yield address


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def visit(browser, url):
    """Open a path as a new visitor. No visitor may be left looking at a traceback."""
    pages = []

    def opened(path="", **options):
        context = contexts.enter_context(browser.new_context(**options))
        pages.append(page := context.new_page())
        page.set_default_timeout(PATIENCE)
        page.goto(url + path)
        return page

    with ExitStack() as contexts:
        yield opened
        for page in pages:
            expect(page.get_by_test_id("stException")).to_have_count(0)
