from pathlib import Path

import pytest
from hypothesis import settings

import semtree
from tests.corpus import write_corpus

SHARED = Path(__file__).resolve().parents[2] / "shared"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def model():
    return semtree.load("bilstm")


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
