import subprocess
import sys

import pytest

from semtree import PinLabel
from semtree.study.teaching import _correction
from semtree.study.teaching_results import CORRECTIONS, ENTRIES, LABELS, Curves, Point
from semtree.util import paths


def test_the_simulated_user_pins_only_what_disagrees_with_the_marks(paper_model):
    text = "Good notes , free videos"
    marks = [{"label": "positive", "opinion": span} for span in ([0, 4], [14, 17])]
    row = {"text": text, "opinions": marks}
    entries = {"good": "P", "notes": "P", ",": "O", "free": "O", "videos": "O"}
    correction = _correction(row, paper_model.explain(text, entries))
    assert correction.pins == (PinLabel(5, 10, "O"), PinLabel(13, 17, "P"))
    assert correction.verdict == "positive"
    right = paper_model.explain(text, entries | {"notes": "O", "free": "P"})
    assert _correction(row, right) is None


def test_the_summary_takes_the_mean_of_the_runs(tmp_path):
    untaught = {"voice_f1": 60.0, "sst2_accuracy": 90.0, "rule_use": 95.0}
    points = [
        Point(help=kind, size=5, seed=seed, figures=untaught | {"voice_f1": f1, "as_corrected": 80})
        for kind, runs in {CORRECTIONS: (61, 65), LABELS: (59, 59), ENTRIES: (60, 61)}.items()
        for seed, f1 in enumerate(runs)
    ]
    curves = Curves(model="m", fingerprint="f", sentences=9, untaught=untaught, points=points)
    curves.save(tmp_path / "curves.json")
    assert (
        Curves.read(tmp_path / "curves.json")
        .summary()
        .startswith(
            "5 corrections move voice F1 by +3.0 points, 5 verdict labels by −1.0, and 5 lexicon "
            "entries by +0.5."
        )
    )


@pytest.mark.slow
def test_the_quick_benchmark_runs(corpora_folder):
    script = paths.ROOT / "benchmarks" / "teaching.py"
    command = [sys.executable, script, "--quick", "--data", corpora_folder]
    assert "4 corrections move voice F1 by" in subprocess.check_output(command, encoding="utf-8")
