import json
from dataclasses import replace

import pytest
import torch
import transformers

import semtree
from semtree import SemtreeError, store
from semtree.chart import TreeDistribution
from semtree.cli import main
from semtree.core.settings import NetworkSettings
from semtree.corpora.reading import Corpora
from semtree.models.semantic.edits import Pin
from semtree.nn.network import Network
from semtree.nn.weights import read_weights
from semtree.training.data.examples import Example, Sentence
from semtree.training.data.word_roles import paper_roles
from semtree.training.objectives.losses import Objective
from semtree.training.objectives.tree_losses import tree_terms
from semtree.training.recipe import Losses, Recipe, read_recipe
from semtree.training.run import loop, semantic
from semtree.util import paths
from tests.corpus import ADJECTIVES, NOUNS
from tests.grammars import FROZEN, SENTIMENT
from tests.trees import assert_well_formed, leaf_labels

pytestmark = pytest.mark.usefixtures("toy_nltk")
SMALL = {"kind": "bilstm", "hidden": 16}


def toy_recipe(**changes):
    settings = {"name": "toy", "epochs": 3, "batch_size": 8, "network": {"encoder": SMALL}}
    return Recipe.model_validate(settings | changes)


def weights_in(folder):
    return read_weights(folder, store.read_manifest(folder, store.Manifest))


@pytest.mark.slow
def test_the_command_trains_a_model_that_loads(toy_corpus, tmp_path, capsys):
    (recipe := tmp_path / "toy.toml").write_text(
        'name = "toy"\nepochs = 25\nbatch_size = 8\nlearning_rate = 0.01\n'
        '[network]\nencoder = { kind = "bilstm", hidden = 16 }\n'
    )
    arguments = ["train", str(recipe), "--data", str(toy_corpus), "-o", str(tmp_path / "out")]
    assert main(arguments) == 0
    assert "150/150" in capsys.readouterr().err
    verdicts = semtree.load(tmp_path / "out").predict_many(["It is good.", "The plot is not good."])
    assert [verdict.label for verdict in verdicts] == ["positive", "negative"]
    assert {path.name for path in (tmp_path / "out").iterdir()} == {
        store.SETTINGS,
        store.WEIGHTS,
    }
    assert main(arguments) == 2
    assert "already holds a model" in capsys.readouterr().err


@pytest.mark.slow
def test_a_killed_run_resumes_to_the_same_weights(toy_corpus, tmp_path, monkeypatch):
    semantic.train(toy_recipe(), toy_corpus, tmp_path / "whole")
    calls, real = [], Objective.__call__

    def dying(*arguments):
        calls.append(None)
        if len(calls) == 10:
            raise KeyboardInterrupt
        return real(*arguments)

    monkeypatch.setattr(Objective, "__call__", dying)
    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)
    with pytest.raises(KeyboardInterrupt):
        semantic.train(toy_recipe(), toy_corpus, tmp_path / "broken")
    with pytest.raises(SemtreeError, match="other settings"):
        semantic.train(toy_recipe(seed=2), toy_corpus, tmp_path / "broken")
    semantic.train(toy_recipe(), toy_corpus, tmp_path / "broken")
    assert len(calls) == 18 + 1
    torch.testing.assert_close(*(weights_in(tmp_path / run) for run in ("whole", "broken")))


@pytest.mark.slow
def test_the_best_epoch_on_the_development_set_is_kept(toy_corpus, tmp_path, monkeypatch):
    seen, scores = [], iter([60, 80, 70])

    def accuracy(self):
        seen.append(self.scores)
        return next(scores)

    monkeypatch.setattr(semantic.Development, "accuracy", accuracy)
    monkeypatch.setattr(semantic.Development, "calibrate", lambda self, _: seen.append(self.scores))
    semantic.train(toy_recipe(), toy_corpus, tmp_path)
    assert [torch.equal(scores, seen[-1]) for scores in seen[:3]] == [False, True, False]


@pytest.mark.slow
def test_the_guided_recipe_runs_through_the_same_loop(toy_corpus, tmp_path):
    sources = {"sst": 1, "amazon": 1, "pros_cons": 1, "composed": 0.02}
    stored = json.loads((FROZEN / store.SETTINGS).read_text())
    changes = {"sources": sources, "epochs": 4}
    kept = {k: v for k, v in stored["training"]["recipe"].items() if k in Recipe.model_fields}
    recipe = Recipe(name="toy", network=stored["network"], **kept | changes)
    semantic.train(recipe, toy_corpus, tmp_path)
    explanation = semtree.load(tmp_path).explain("The cast is not dull. A plot.")
    assert_well_formed(explanation)
    assert leaf_labels(explanation)["dull"] == "N"


@pytest.mark.slow
def test_a_glue_model_has_no_operators(toy_corpus, tmp_path):
    semantic.train(toy_recipe(network={"grammar": "glue", "encoder": SMALL}), toy_corpus, tmp_path)
    model = semtree.load(tmp_path)
    rules = {node.rule for node in model.explain("It is not good.").sentences[0].tree.walk()}
    assert rules == {"glue", "word"}
    with pytest.raises(SemtreeError, match="no negator role"):
        model.explain("Good.", {"not": "D"})


@pytest.mark.parametrize("family", ["Bert", "DistilBert"])
@pytest.mark.slow
def test_any_encoder_can_be_adapted_from_a_folder(family, toy_corpus, tmp_path):
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "##s", "a", "the", "is", "not", "."]
    words += [*ADJECTIVES, *NOUNS]
    sizes = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2}
    config = getattr(transformers, f"{family}Config")(vocab_size=len(words), **sizes)
    transformers.AutoModel.from_config(config).save_pretrained(base := tmp_path / "base")
    transformers.BertTokenizer(vocab={w: n for n, w in enumerate(words)}).save_pretrained(base)
    encoder = {"kind": "transformer", "base": str(base), "rank": 2, "frozen_layers": 1}
    semantic.train(toy_recipe(network={"encoder": encoder}), toy_corpus, tmp_path / "out")
    stored = [name for name in weights_in(tmp_path / "out") if name.startswith("encoder.")]
    assert stored
    assert all("lora_" in name and ".1." in name for name in stored)

    model = semtree.load(tmp_path / "out", base=base.rename(tmp_path / "moved"))
    texts = ["The films is not good.", ["a-a-a-a-a-a"] * 150]  # more pieces than positions
    together, _ = model.explain_many(texts)
    assert together.score == pytest.approx(model.explain(texts[0]).score, abs=1e-4)
    with pytest.raises(SemtreeError, match=r"--base.*bilstm"):
        semtree.load(tmp_path / "out")
    for path in (tmp_path / "moved").glob("*"):
        if path.name not in ("config.json", "model.safetensors"):
            path.unlink()
    with pytest.raises(SemtreeError, match="tokenizer"):
        semtree.load(tmp_path / "out", base=tmp_path / "moved")


def test_the_three_losses_are_the_papers():
    network = Network(NetworkSettings(), SENTIMENT).eval()
    forms = ("not", "very", "good")
    example = Example((Sentence(forms, brackets=frozenset({(1, 3)})),), label=0)
    weights = Losses(verdict=1, roles=0.5, structure=0.1)
    potentials, spans, *_ = network([forms])
    objective = Objective(toy_recipe(losses=weights), SENTIMENT, {"not": "D", "good": "P"})
    found = objective(network, [example])
    verdict = -TreeDistribution(potentials).root_probabilities[0, 1].log()
    roles = -(potentials.word[0, 0, 3] + potentials.word[0, 2, 0]) / 2
    structure = (spans[0, 0, 1] - spans[0, 1, 2]).exp().log1p()
    torch.testing.assert_close(found, verdict + 0.5 * roles + 0.1 * structure)


def test_a_guided_tree_is_given_its_verdict_and_an_annotated_one_learns_it():
    network = Network(NetworkSettings(), SENTIMENT).eval()
    guided = Sentence(("not", "very", "good"), pins=(Pin(1, 3, ("P",)),))
    batch = [guided, replace(guided, annotated=True), guided]
    trees = TreeDistribution(network([sentence.forms for sentence in batch]).potentials)
    losses, annotated = tree_terms(trees, batch, [0, 0, None])
    assert annotated.tolist() == [False, True]
    assert losses[0] > 0
    torch.testing.assert_close(losses[1], losses[0] - trees.class_scores[0].log_softmax(-1)[0])


def test_the_papers_lexicon():
    roles = paper_roles(SENTIMENT)
    found = [roles.get(word) for word in ("not", "but", "the", ",", "good", "bad", "fine")]
    assert found == ["D", "+", "O", "O", "P", "N", None]


@pytest.mark.parametrize("path", sorted(paths.RECIPES.glob("*.toml")), ids=lambda path: path.stem)
def test_a_shipped_model_was_trained_with_its_recipe(path):
    recipe = read_recipe(path).model_copy(update={"description": ""})
    stored = json.loads((paths.TRAINED_MODELS / path.stem / store.SETTINGS).read_text())
    own = {"name": stored["name"], "network": stored["network"]}
    assert type(recipe)(**own, **stored["training"]["recipe"]) == recipe


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('name = "a"\nepoch = 3', "epoch: Extra"),
        ('name = "a"\nepochs = 0', "epochs"),
        ("=", "TOML"),
    ],
)
def test_a_bad_recipe(tmp_path, content, message):
    (path := tmp_path / "recipe.toml").write_text(content)
    with pytest.raises(SemtreeError, match=message):
        read_recipe(path)


@pytest.mark.parametrize("start", ["bilstm-paper", "bilstm"])
@pytest.mark.slow
def test_a_model_adapts_to_a_file_of_stars(start, tmp_path, capsys):
    nouns = "tune song beat album track solo chorus remix riff band show set gig mix bass verse"
    rows = [
        f"{opening} {noun} is {word}.;{stars}"
        for noun in nouns.split()
        for opening in ("The", "This", "Their")
        for word, stars in (("sick", 5), ("nasty", 4), ("tame", 1), ("dull", 2))
    ]
    (source := tmp_path / "slang.csv").write_text("\n".join(["text;stars", *rows, *rows, ";5"]))
    assert main(["train", "--from", start, str(source), "-o", str(tmp_path / "mine")]) == 0
    record = store.read_manifest(tmp_path / "mine", store.Manifest).training
    assert (record["trained_on"], record["held_out"]) == (192 - 57, 38)
    assert record["after"] > record["before"]
    assert f"{record['before']:.1f} before, {record['after']:.1f} after" in capsys.readouterr().out
    model = semtree.load(tmp_path / "mine")
    assert (model.name, model.explain("The drop is sick.").label) == ("mine", "positive")


@pytest.mark.parametrize(
    ("content", "message"),
    [("text,label\nGood,1\nBad,0", "50 are needed"), ("text,id\nGood,17", "hold labels")],
)
def test_a_file_that_cannot_be_learned_from(tmp_path, capsys, content, message):
    (source := tmp_path / "in.csv").write_text(content)
    assert main(["train", "--from", "bilstm", str(source), "-o", str(tmp_path / "out")]) == 2
    assert message in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


@pytest.mark.slow
def test_a_run_with_a_restart_ends_between_its_two_stages(toy_corpus, tmp_path, monkeypatch):
    average, stages = loop.average_weights, []

    def watched(network, earlier):
        stages.extend([earlier["binary"], network.binary.detach().clone()])
        average(network, earlier)

    monkeypatch.setattr(loop, "average_weights", watched)
    recipe = toy_recipe(epochs=2, restart=0.5)
    network, record = semantic.fit_network(recipe, Corpora(toy_corpus), tmp_path, "cpu", None)
    before, after = stages
    assert not torch.allclose(before, after)
    assert torch.allclose(network.binary, (before + after) / 2, atol=1e-6)
    assert len(record["dev_accuracy"]) == 1


@pytest.mark.slow
def test_a_run_of_one_epoch_ignores_its_restart(toy_corpus, tmp_path):
    plain, restarted = (
        semantic.fit_network(
            toy_recipe(epochs=1, restart=restart), Corpora(toy_corpus), tmp_path / name, "cpu", None
        )[0]
        for name, restart in (("plain", 0), ("restarted", 0.5))
    )
    assert torch.equal(plain.binary, restarted.binary)
