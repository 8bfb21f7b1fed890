"""A GPU gives what the processor gives. These tests use no fixture, so `--noconftest` works."""

import pytest
import torch
from torch.testing import assert_close

import semtree
from semtree import store
from tests.chart.test_chart import moved, results
from tests.enumeration import random_potentials
from tests.grammars import EXTENDED, WIDE

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA device")
DEVICE = "cuda"
TEXTS = ["The film is not good. However, the score was far from bad!", "Lovely", "Awful service."]


@pytest.mark.parametrize("grammar", [EXTENDED, WIDE], ids=["extended", "wide"])
def test_the_chart_has_the_same_values_gradients_and_best_trees(grammar):
    potentials = random_potentials(grammar, [30, 1, 12], seed=4, forbidden=0.05)
    there, here = (results(moved(potentials, device), None) for device in (DEVICE, "cpu"))
    assert_close(there, here, check_device=False, rtol=1e-3, atol=1e-3)


@pytest.mark.parametrize("name", dict.fromkeys(["bilstm", store.DEFAULT_MODEL, "te-lstm"]))
def test_a_model_gives_the_same_verdicts(name):
    there, here = (
        semtree.load(name, device, int8=False).explain_many(TEXTS) for device in (DEVICE, "cpu")
    )
    for found, wanted in zip(there, here, strict=True):
        assert found.probabilities == pytest.approx(wanted.probabilities, abs=0.01)


def test_an_edit_and_the_questions_about_it():
    analysis = semtree.load("bilstm", DEVICE).analyse(TEXTS[0]).edited(semtree.PinLabel(4, 8, "N"))
    assert analysis.explanation.sentences[0].tree.leaves()[1].label == "N"
    assert len(analysis.top_trees(3)) == 3
    assert len(analysis.word_effects()) == 6
