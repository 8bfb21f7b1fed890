"""A grammar file alone adds labels and rules: they train, are stored, and are drawn."""

import json
from pathlib import Path

import nltk
import pytest

import semtree
from semtree import PinLabel, SemtreeError, SwitchOff, render
from semtree.cli import main
from semtree.core.grammar.files import from_reference
from tests.trees import assert_well_formed, leaf_labels

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("toy_nltk")]
GRAMMARS = Path(__file__).parents[1] / "data" / "grammars"
RECIPE = """
name = "mine"
epochs = {epochs}
batch_size = 8
learning_rate = 0.01
head_learning_rate = 0.01
[network]
grammar = "grammar.toml"
closed_classes = true
encoder = {{ kind = "bilstm", hidden = 8 }}
"""


def trained(grammar, corpus, folder, epochs=2):
    """The grammar file is gone by the time that the model is loaded."""
    (copy := folder / "grammar.toml").write_bytes((GRAMMARS / grammar).read_bytes())
    (recipe := folder / "recipe.toml").write_text(RECIPE.format(epochs=epochs))
    assert main(["train", str(recipe), "--data", str(corpus), "-o", str(folder / "out")]) == 0
    copy.unlink()
    return semtree.load(folder / "out")


def test_a_new_label_and_kind_of_rule(toy_corpus, tmp_path):
    model = trained("excess.toml", toy_corpus, tmp_path)
    assert model.grammar == semtree.read_grammar(GRAMMARS / "excess.toml")
    scores = {rule.children: rule.score for rule in model.rules if rule.kind == "excess"}
    assert scores.keys() == {("T", "P"), ("T", "N"), ("T", "O")}

    analysis = model.analyse("too funny").edited(PinLabel(0, 3, "T"), PinLabel(4, 9, "P"))
    explanation = analysis.explanation
    assert_well_formed(explanation)
    assert (explanation.label, explanation.sentences[0].tree.rule) == ("negative", "excess")
    files = {format: render.export(explanation, format) for format in render.FORMATS}
    step = "“too” makes “funny” more than is wanted, which is negative."
    assert step in files["text"].decode()
    assert render.reason(explanation) == f"Excess: {step}"
    assert files["ptb"] == b"(N (T too) (P funny))\n"
    assert from_reference(json.loads(files["json"])["grammar"], "it") == model.grammar
    assert files["png"].startswith(b"\x89PNG")
    for format in ("dot", "svg", "html"):
        assert all(x in files[format] for x in (b"excess word", b"#e4d7f5", b"#7b4fb8", b"pinned"))
    assert b"more than is good" in files["html"]

    off = model.analyse("too funny").edited(SwitchOff("excess")).explanation
    assert off.sentences[0].tree.leaves()[0].label != "T"
    entered = model.analyse("way funny", {"way": "excess word", "funny": "P"})
    assert entered.best_tree("negative").rule == "excess"


def test_a_grammar_with_other_symbols(toy_corpus, tmp_path):
    model = trained("renamed.toml", toy_corpus, tmp_path, epochs=25)
    found = model.predict_many(["The film is good.", "The film is not good."])
    assert [verdict.label for verdict in found] == ["positive", "negative"]

    analysis = model.analyse("It is not good", {"it": "plain", "is": "flat", "good": "cheer"})
    explanation = analysis.edited(PinLabel(6, 9, "N")).explanation
    assert_well_formed(explanation)
    assert explanation.label == "negative"
    assert leaf_labels(explanation) == {"It": "flat", "is": "flat", "not": "N", "good": "up"}
    assert "“not” flips “good” to negative." in render.reasoning(explanation.sentences[0].tree)
    assert nltk.Tree.fromstring(render.to_brackets(explanation)).label() == "P"
    for format in ("text", "dot", "svg", "html"):
        assert all(x in render.export(explanation, format) for x in (b"grumble", b"flipper"))

    analysis = model.analyse("The film is not good.")
    account = analysis.account()
    assert sum(c.value for c in account.contributions) == pytest.approx(account.log_odds)
    assert analysis.edited(analysis.smallest_flip()).explanation.label == "positive"
    assert "flipping" in {node.rule for node in analysis.top_trees(3)[0].tree.walk()}
    assert max(analysis.word_effects(), key=lambda effect: effect.fall).text in ("not", "good")
    shares = analysis.span_marginals(labels=model.grammar.symbols).probabilities
    assert shares[0, -1, model.grammar.index["P"]] == pytest.approx(1)
    with pytest.raises(SemtreeError, match="'D' is not a label of mine"):
        analysis.edited(PinLabel(0, 3, "D"))


def test_a_bad_grammar_stops_the_command_in_one_line(toy_corpus, tmp_path, capsys):
    (tmp_path / "grammar.toml").write_text('name = "a"\nextends = "glue"\nroots = ["P"]')
    (recipe := tmp_path / "recipe.toml").write_text(RECIPE.format(epochs=1))
    assert main(["train", str(recipe), "--data", str(toy_corpus), "-o", str(tmp_path / "o")]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert line.endswith("grammar.toml: roots: N is missing")
    assert not (tmp_path / "o").exists()
