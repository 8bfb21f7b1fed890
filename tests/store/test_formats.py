"""Format 2 stores scores by rule, format 1 migrates to it, and damage to either is noticed."""

import json
import shutil
from dataclasses import replace

import pytest

import semtree
from semtree import SemtreeError, store
from semtree.core.grammar.files import to_definition
from semtree.nn.network import load_network
from semtree.nn.weights import save_network
from tests.grammars import FROZEN
from tests.released.frozen import BASE, MODELS

SEMANTIC = ("guided", "paper", "glue", "transformer", "adapted")
SYNTAX = ("recursive", "tree-lstm", "sequential")
TEXTS = ["The plot is not dull.", "It could have been good, but it is awful. Lovely cast."]


def load(folder, name=""):
    return semtree.load(folder, base=BASE if name == "transformer" else None, int8=False)


def saved_again(source, target, name=""):
    manifest, network = load_network(source, BASE if name == "transformer" else None)
    target.mkdir()
    save_network(target, network, manifest)
    return target


def rule_scores(model):
    return {rule[:3]: rule.score for rule in model.rules}


@pytest.mark.parametrize(
    "name", [pytest.param(n, marks=[pytest.mark.slow] * (n == "transformer")) for n in SEMANTIC]
)
def test_format_1_is_saved_as_format_2_with_equal_results(name, tmp_path):
    folder = saved_again(MODELS / name, tmp_path / "new", name)
    settings = json.loads((folder / store.SETTINGS).read_text())
    old, new = load(MODELS / name, name), load(folder, name)
    assert (settings["format"], settings["grammar"]) == (2, to_definition(old.grammar))
    assert rule_scores(new) == rule_scores(old)
    assert new.explain_many(TEXTS) == old.explain_many(TEXTS)


@pytest.mark.parametrize("source", [FROZEN, MODELS / "paper"], ids=["deep heads", "linear heads"])
def test_the_order_of_a_stored_grammar_changes_no_score(source, tmp_path):
    folder = saved_again(source, tmp_path / "new")
    before = load(folder)
    grammar = before.grammar
    kinds = {n: replace(k, rules=k.rules[::-1]) for n, k in reversed(grammar.kinds.items())}
    labels = dict(reversed(grammar.labels.items()))
    turned = replace(grammar, labels=labels, kinds=kinds, roots=grammar.roots[::-1])
    path = folder / store.SETTINGS
    path.write_text(json.dumps(json.loads(path.read_text()) | {"grammar": to_definition(turned)}))
    after = load(folder)
    assert after.grammar.symbols == grammar.symbols[::-1]
    assert [rule[:3] for rule in after.rules] != [rule[:3] for rule in before.rules]
    assert rule_scores(after) == rule_scores(before)
    for old, new in zip(before.predict_many(TEXTS), after.predict_many(TEXTS), strict=True):
        assert new.probabilities == pytest.approx(old.probabilities, abs=1e-5)


def test_a_rule_without_a_stored_score_is_an_error(tmp_path):
    path = saved_again(MODELS / "paper", tmp_path / "new") / store.SETTINGS
    settings = json.loads(path.read_text())
    settings["grammar"]["kinds"]["negation"]["rules"].append("D O -> N")
    path.write_text(json.dumps(settings))
    with pytest.raises(SemtreeError, match="do not fit its settings"):
        load(path.parent)


def fill_with_zeros(path, share):
    """Keep the header, as a copy that was cut short does."""
    content = path.read_bytes()
    body = len(content) - 8 - int.from_bytes(content[:8], "little")
    lost = int(share * body)
    path.write_bytes(content[:-lost] + bytes(lost))


@pytest.mark.parametrize("share", [1, 0.5])
@pytest.mark.parametrize("format", [1, 2])
def test_weights_filled_with_zeros(format, share, tmp_path):
    folder = (shutil.copytree if format == 1 else saved_again)(FROZEN, tmp_path / "model")
    fill_with_zeros(folder / store.WEIGHTS, share)
    with pytest.raises(SemtreeError, match=r"^[^\n]*weights\.safetensors is damaged[^\n]*$"):
        load(folder)


@pytest.mark.parametrize("name", SYNTAX)
def test_a_syntax_model_filled_with_zeros(name, tmp_path):
    folder = shutil.copytree(MODELS / name, tmp_path / "model")
    fill_with_zeros(folder / store.WEIGHTS, 1)
    with pytest.raises(SemtreeError, match="is damaged"):
        semtree.load(folder)


def test_the_base_comes_from_the_environment_or_from_where_the_folder_says(monkeypatch):
    expected = load(MODELS / "transformer", "transformer").predict_many(TEXTS)
    monkeypatch.setenv("SEMTREE_BASE", str(BASE))
    assert load(MODELS / "transformer").predict_many(TEXTS) == expected
    monkeypatch.delenv("SEMTREE_BASE")
    monkeypatch.chdir(MODELS)
    assert load("transformer").predict_many(TEXTS) == expected
