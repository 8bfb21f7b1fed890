import multiprocessing
import pickle
from concurrent.futures import ProcessPoolExecutor

import pytest

import semtree
from tests.released.frozen import DATA

TEXT = "The cast is good, but the film is not funny."


def copied(value):
    return pickle.loads(pickle.dumps(value))


@pytest.mark.parametrize("name", ["guided", "sequential", "tree-lstm"])
def test_a_used_model_pickles_without_the_word_vectors(name):
    model = semtree.load(DATA / "models" / name)
    explanation = model.explain(TEXT)
    assert copied(model).explain(TEXT) == copied(explanation) == explanation
    assert name == "tree-lstm" or len(pickle.dumps(model)) < 1_000_000  # that one holds the parser


def test_a_used_lexicon_pickles(paper_model):
    lexicon = semtree.Lexicon({"funny": "N"})
    explanation = paper_model.explain(TEXT, lexicon)
    assert paper_model.explain(TEXT, copied(lexicon)) == explanation


@pytest.mark.slow
@pytest.mark.parametrize("int8", [True, False])
def test_a_transformer_pickles_as_its_adapters(int8):
    folders = DATA / "models"
    model = semtree.load(folders / "transformer", base=folders / "tiny-bert", int8=int8)
    assert copied(model).explain(TEXT) == model.explain(TEXT)
    assert b"word_embeddings" not in pickle.dumps(model)


@pytest.mark.slow
def test_a_model_travels_to_a_new_process(paper_model):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        found = pool.submit(paper_model.explain, TEXT).result()
    assert found.score == pytest.approx(paper_model.explain(TEXT).score, abs=1e-5)
