"""The shipped syntax models, and training one."""

import json
import math

import pytest
import torch
from nltk import Tree

import semtree
from semtree import SemtreeError, render
from semtree.cli import main
from semtree.corpora.reading import Corpora
from semtree.study.experiments import recipe_of
from semtree.training.recipe import read_recipe
from semtree.training.syntax import examples as syntax_data
from semtree.util import paths

SHIPPED = {"te-rnn": "te-rnn", "te-lstm": "te-lstm+c,p", "lr-bilstm": "lr-bi-lstm"}
TEXTS = [
    "A wonderful, moving film.",
    "The plot is dull and stupid.",
    "It is not good.",
    "Great",
    "<b>$x$ (a) \\ “hi”</b> 😀. Bad!",
]


@pytest.fixture(scope="module", params=SHIPPED)
def syntax_model(request):
    return semtree.load(request.param)


def test_verdicts(syntax_model):
    verdicts = syntax_model.predict_many([*TEXTS, ""], errors="skip")
    assert [v.label for v in verdicts[:4]] == ["positive", "negative", "negative", "positive"]
    assert verdicts[-1] is None
    for text, verdict in zip(TEXTS, verdicts, strict=False):
        five = list(verdict.classes.values())
        assert math.fsum(five) == pytest.approx(1)
        assert verdict.score == pytest.approx(sum(five[3:]) - sum(five[:2]))
        assert syntax_model.explain(text).classes == pytest.approx(verdict.classes, abs=1e-4)


def test_nodes_slice_back_and_only_tree_lstms_have_gates(syntax_model):
    for e in syntax_model.explain_many(TEXTS):
        for sentence in e.sentences:
            _, *below = nodes = list(sentence.tree.walk())
            assert all(node.text == e.text[node.start : node.end] for node in nodes)
            assert all((node.gate is not None) == (e.model == "te-lstm") for node in below)
            assert all((node.from_left is not None) == (e.model == "lr-bilstm") for node in below)


def test_every_format(syntax_model):
    for e in syntax_model.explain_many(TEXTS[-2:]):
        files = {format: render.export(e, format) for format in render.FORMATS}
        assert json.loads(files["json"])["classes"] == e.classes
        assert all(
            Tree.fromstring(line).label() in "01234" for line in files["ptb"].decode().splitlines()
        )
        assert files["png"].startswith(b"\x89PNG")
        assert b"<b>$x$" not in files["html"]
        assert files["text"].decode().startswith(e.label.capitalize())


def test_no_lexicon(syntax_model):
    with pytest.raises(SemtreeError, match="takes no lexicon"):
        syntax_model.explain("Fine.", {"fine": "N"})


def test_not_takes_praise_away_and_very_keeps_it():
    transitions = semtree.load("lr-bilstm").transitions
    assert transitions["not"]["very positive"]["very positive"] < 0.3
    assert transitions["very"]["very positive"]["very positive"] > 0.6


def test_predict(tmp_path, capsys):
    (file := tmp_path / "in.csv").write_text("text\nThe acting is wonderful.\n")
    assert main(["predict", str(file), "--model=te-lstm", "--trees"]) == 0
    row = json.loads(capsys.readouterr().out)
    assert (row["sentiment"], row["explanation"]["kind"]) == ("positive", "syntax")
    assert "wonderful" in row["reason"]
    assert main(["train", "--from=te-lstm", str(file), "--label=1"]) == 2


@pytest.mark.parametrize(("name", "run"), SHIPPED.items())
def test_a_shipped_recipe_is_the_studys(name, run):
    own = {"name": "", "description": ""}
    shipped, studied = read_recipe(paths.RECIPES / f"{name}.toml"), recipe_of(f"{run}.sst5-p")
    assert shipped.model_copy(update=own) == studied.model_copy(update=own)


@pytest.mark.parametrize(("run", "classes"), [("tw-lstm+c,p.sst5-p", 5), ("lr-lstm.mr-0", 2)])
@pytest.mark.slow
def test_the_command_trains_any_run_of_the_study(toy_corpus, tmp_path, run, classes):
    assert main(["train", run, f"--data={toy_corpus}", "--epochs=40", "-o", str(tmp_path)]) == 0
    verdicts = semtree.load(tmp_path).predict_many(
        ["The film is lovely.", "The film is not lovely."]
    )
    assert [(v.label, len(v.classes)) for v in verdicts] == [
        ("positive", classes),
        ("negative", classes),
    ]


def test_sentence_level_data_hides_the_phrase_labels(toy_corpus):
    corpora = Corpora(toy_corpus)
    assert syntax_data.inner_phrases(syntax_data.load("sst5-s", corpora, "cpu").train) == []
    phrases = syntax_data.inner_phrases(syntax_data.load("sst2-p", corpora, "cpu").train)
    assert {(("not", "good"), 0), (("good",), 1)} <= set(phrases)
    assert ("the",) not in dict(phrases)
    assert syntax_data.strengths(corpora, with_sst=True)["lovely"] == 3
    assert syntax_data.strengths(corpora, with_sst=False)["lovely"] == 2


def test_the_callers_torch_modes_change_nothing(syntax_model):
    with torch.inference_mode(), torch.autocast("cpu"):
        found = syntax_model.explain(TEXTS[0])
    assert found == syntax_model.explain(TEXTS[0])
