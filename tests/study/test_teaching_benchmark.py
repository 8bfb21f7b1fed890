import subprocess
import sys

import pytest

from semtree import PinLabel
from semtree.corpora.marks import Mark
from semtree.evaluation.opinions import opinion_f1
from semtree.study.teaching import Reading, simulated_correction
from semtree.study.teaching_results import CORRECTIONS, KINDS, Results, Run
from semtree.util import paths
from tests.grammars import FROZEN


def test_the_simulated_user_pins_only_what_disagrees_with_the_marks(paper_model):
    text = "Good notes , free videos"
    marks = [Mark((0, 4), "positive"), Mark((14, 17), "positive")]
    entries = {"good": "P", "notes": "P", ",": "O", "free": "O", "videos": "O"}
    wrong = Reading(marks, paper_model.explain(text, entries))
    correction = simulated_correction(wrong)
    assert correction.pins == (PinLabel(5, 10, "O"), PinLabel(13, 17, "P"))
    assert correction.verdict == "positive"
    right = Reading(marks, paper_model.explain(text, entries | {"notes": "O", "free": "P"}))
    assert simulated_correction(right) is None
    assert [opinion_f1(own) for own in ([wrong], [right], [wrong, right])] == [50, 100, 75]


def test_a_gain_is_a_mean_with_students_interval(tmp_path):
    others = {"other_gain": -1, "other_changed": 2, "negation": 90}
    runs = [
        Run(help=kind, seed=gain, figures=others | {"same_gain": gain})
        for kind in KINDS
        for gain in (1, 2, 3, 4, 5)
    ]
    Results(model="m", fingerprint="f", domain="d", count=9, negation=90, runs=runs).save(
        tmp_path / "r.json"
    )
    # 2.776 √(2.5 / 5) = 1.96
    assert f"| {CORRECTIONS} | +3.0 ± 2.0 | −1.0 ± 0.0 | 2.0% |" in (
        Results.read(tmp_path / "r.json").markdown()
    )


def test_the_manual_shows_the_stored_figures():
    manual = " ".join((paths.ROOT / "docs" / "teaching.md").read_text("utf-8").split())
    results = Results.read()
    assert " ".join(results.markdown().split()) in manual
    assert results.summary() in manual


@pytest.mark.slow
def test_the_quick_benchmark_runs(corpora_folder):
    script = paths.ROOT / "benchmarks" / "teaching.py"
    command = [sys.executable, script, "--quick", "--model", FROZEN, "--data", corpora_folder]
    assert "the mean of 2 runs" in subprocess.check_output(command, encoding="utf-8")
