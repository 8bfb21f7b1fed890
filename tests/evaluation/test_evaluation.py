import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from semtree.cli import main
from semtree.corpora.reading import Corpora
from semtree.evaluation import everyday_suites, metrics, suites


def test_tree_f1_is_a_mean_over_sentences():
    pairs = [({(0, 3), (0, 2), (0, 1)}, {(0, 3)}), ({(0, 2)}, {(0, 2)})]
    assert metrics.tree_f1(pairs) == pytest.approx(100 * (2 / 3 + 1) / 2)


def test_mean_recall_weighs_classes_alike():
    assert metrics.mean_recall([("a", "a")] * 9 + [("a", "b")]) == 50


def test_calibration_error():
    answers = [(0.75, True)] * 3 + [(0.75, False), (1.0, False)]
    assert metrics.calibration_error(answers) == pytest.approx(20)


def test_the_command(toy_corpus, capsys):
    assert main(["evaluate", "--data", str(toy_corpus), "--only", "sst", "entries", "--json"]) == 0
    figures = json.loads(capsys.readouterr().out)
    assert figures["sst2_accuracy"] > 90
    assert figures["entries_obeyed"] > 90
    assert figures["entries_outweighed"] > 90


@pytest.mark.slow
def test_the_metric_gives_the_published_ceiling_and_the_papers_model_its_targets(
    paper_model, corpora_folder
):
    corpora = Corpora(corpora_folder)
    figures = suites.skeleton(paper_model, corpora, "test") | suites.sst(
        paper_model, corpora, "test"
    )
    assert round(figures["tree_f1_binarised_parse"], 2) == 77.19
    assert round(figures["tree_f1_right_branching"], 2) == 41.86
    assert figures["tree_f1"] >= 46.85
    assert figures["sst2_accuracy"] >= 86.5


@pytest.mark.slow
def test_figures_equal_the_reference_scorers(model, corpora_folder):
    scorer = corpora_folder.parent / "checks" / "score.py"
    if not scorer.is_file():
        pytest.skip("there is no reference scorer")
    names = ["sst", "skeleton", "composition", "everyday", "opinions"]
    printed = subprocess.check_output(
        [sys.executable, scorer, "bilstm", "--only", *names], text=True
    )
    ours = {}
    for name in names:
        ours |= (suites.suites_for(model) | everyday_suites.SUITES)[name](
            model, Corpora(corpora_folder), "dev"
        )
    theirs = {name: float(value) for name, value in map(str.split, printed.splitlines())}
    # The reference also scores polar leaves, which users never get.
    theirs = {k: v for k, v in theirs.items() if not k.startswith(("voice", "clean", "reversals"))}
    assert len(theirs) == 12
    assert {name: ours[name] for name in theirs} == pytest.approx(theirs, abs=0.06)


@pytest.mark.slow
def test_the_default_model_uses_its_rules(model, tmp_path):
    shutil.copytree(Path(__file__).parents[1] / "data", tmp_path / "eval")
    figures = suites.composition(model, Corpora(tmp_path), "dev")
    assert figures.pop("rule_use_irrealis") >= 65
    assert min(figures.values()) >= 85
