"""Every kind of model on the simulated device. `test_devices.py` runs these in a new process."""

import pytest
import torch

import semtree
from semtree import store
from semtree.nn.runtime import devices
from semtree.training.data.examples import Example, sentences_of
from semtree.training.recipe import ParserRecipe, Recipe, read_recipe
from semtree.training.run import loop, prior, semantic
from semtree.training.syntax import models as syntax
from semtree.training.syntax import parsing
from semtree.training.teaching import corrections as teaching
from semtree.util import paths
from tests import simulated_device
from tests.bases import write_base
from tests.grammars import FROZEN

DEVICE = simulated_device.NAME
TEXTS = ["The film is not good. However, a score was far from bad!", "Lovely"]
RECIPES = sorted(path.stem for path in paths.RECIPES.glob("*.toml"))
SMALL_SOURCES = {"sst": 0.05, "opinions": 0.05, "amazon": 0.05, "composed": 0.0005}

pytestmark = pytest.mark.usefixtures("toy_nltk")


@pytest.fixture(scope="module", autouse=True)
def _device():
    simulated_device.install()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(devices, "_gpus", lambda: [DEVICE])
        patch.setattr(prior, "_STEPS", 10)
        review = Example(sentences_of("The plot is good. The film is bad."), 0)
        patch.setattr(semantic, "rated_reviews", lambda *_: [review])
        yield


def test_a_tensor_left_behind_is_noticed():
    with pytest.raises(RuntimeError, match="wrong device"):
        torch.ones(2, device=DEVICE) + torch.ones(2)
    with pytest.raises(RuntimeError, match="wrong device"):
        torch.ones(2)[torch.tensor([0], device=DEVICE)]


def shrunk(recipe, folder):
    """The same kinds of layer and loss, on a tiny base and a few examples."""
    content = recipe.model_dump() | {"epochs": 1, "checks": 1}
    if isinstance(recipe, Recipe):
        content |= {"start_from": None, "final_sources": {}}
        if recipe.lexicon == "guided":
            content["sources"] = {n: x for n, x in SMALL_SOURCES.items() if n in recipe.sources}
        if (encoder := content["network"]["encoder"])["kind"] == "transformer":
            family = "Roberta" if "roberta" in encoder["base"] else "Bert"
            encoder |= {"base": str(write_base(folder, family)), "frozen_layers": 0}
            encoder["role_layer"] = 1
    return type(recipe).model_validate(content)


def assert_same_explanations(folder):
    placed, plain = (semtree.load(folder, device) for device in (DEVICE, "cpu"))
    assert next(placed._network.parameters()).device.type == DEVICE
    for found, wanted in zip(placed.explain_many(TEXTS), plain.explain_many(TEXTS), strict=True):
        assert found.probabilities == pytest.approx(wanted.probabilities, abs=0.02)
    return placed


@pytest.fixture
def first_step_only(monkeypatch):
    def fit(task, schedule, epochs, output, whole=loop.fit):
        assert next(task.network.parameters()).device.type == DEVICE
        return whole(task, schedule, [epochs[0][:1]], output)

    monkeypatch.setattr(loop, "fit", fit)
    monkeypatch.setattr(teaching, "_MOST_REHEARSED", 1)
    # The toy corpus repeats its held-out sentences, so none would be left to train on.
    monkeypatch.setattr(parsing, "training_parses", lambda corpora: corpora.parses("dev"))


@pytest.mark.parametrize("name", RECIPES)
def test_a_training_step_and_an_explanation(name, toy_corpus, tmp_path, first_step_only):
    recipe, output = shrunk(read_recipe(name), tmp_path / "base"), tmp_path / "model"
    if isinstance(recipe, ParserRecipe):
        parsing.train_parser(recipe, toy_corpus, output, DEVICE)
        (parse,) = semtree.load_parser(output, DEVICE).parse("Not good.")
        assert len(parse.words) == 3
    else:
        train = semantic.train if isinstance(recipe, Recipe) else syntax.train_syntax
        train(recipe, toy_corpus, output, DEVICE)
        assert_same_explanations(output)


def test_questions_and_edits():
    model = assert_same_explanations(store.locate("bilstm"))
    analysis = model.analyse(TEXTS[0], {"score": "P", "far from": "D"})
    analysis = analysis.edited(semtree.PinLabel(4, 8, "N"), semtree.SwitchOff("irrealis"))
    assert analysis.explanation.sentences[0].tree.leaves()[1].label == "N"
    assert len(analysis.top_trees(3)) == 3
    assert len(analysis.word_effects()) == len(analysis.span_marginals().words) == 6
    assert analysis.account(0)
    assert analysis.smallest_flip(sentence=1)
    assert model.look_up("good")[0].word == "good"


def test_teaching(tmp_path, first_step_only):
    correction = semtree.Correction("The cast is sick.", (semtree.PinLabel(12, 16, "P"),))
    semtree.teach(FROZEN, [correction], tmp_path / "taught", device=DEVICE)
    assert_same_explanations(tmp_path / "taught")
