"""The models that users get without naming one never fall below a floor, whatever is changed.

Each floor lies a few points under the model's figure, so that only a fault trips it.
"""

import json
from functools import cache
from pathlib import Path
from statistics import fmean

import pytest

import semtree
from semtree import store
from semtree.corpora.reading import Corpora
from semtree.evaluation.everyday_suites import feedback
from semtree.store.bases import base_of

COMPOSITION = Path(__file__).parents[1] / "data" / "composition.jsonl"
# In percent: three-way accuracy on the composition set, and two-way on SST-2's development set.
FLOORS = {store.DEFAULT_MODEL: (90, 84), "bilstm": (90, 83), "roberta": (92, 89)}
NAMES = [pytest.param(name, marks=[pytest.mark.slow] * (name == "roberta")) for name in FLOORS]


@cache
def load(name):
    if (base := base_of(store.locate(name))) and not base.is_on_machine():
        pytest.skip(f"{base.name} has not been downloaded")
    return semtree.load(name)


@pytest.mark.parametrize("name", NAMES)
def test_negation_contrast_and_irrealis(name):
    rows = list(map(json.loads, COMPOSITION.read_bytes().splitlines()))
    verdicts = load(name).predict_many([row["text"] for row in rows])
    right = [verdict.label == row["label"] for verdict, row in zip(verdicts, rows, strict=True)]
    assert 100 * fmean(right) >= FLOORS[name][0]


@pytest.mark.slow
@pytest.mark.parametrize("name", FLOORS)
def test_sentences_of_film_reviews(name, corpora_folder):
    lines = (corpora_folder / "parses" / "sst2_dev.tsv").read_text("utf-8").splitlines()
    labels, parses = zip(*(line.split("\t") for line in lines), strict=True)
    verdicts = load(name).predict_many([list(semtree.Parse.from_brackets(p).words) for p in parses])
    right = [(v.score > 0) == (label == "P") for v, label in zip(verdicts, labels, strict=True)]
    assert 100 * fmean(right) >= FLOORS[name][1]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "f1", "recall"), [(store.DEFAULT_MODEL, 81, 79), ("bilstm", 77, 78)]
)
def test_the_complaints_in_real_reviews_are_found(name, f1, recall, corpora_folder):
    figures = feedback(load(name), Corpora(corpora_folder), "dev")
    assert figures["opinion_f1"] >= f1
    assert figures["complaint_recall"] >= recall
