"""Awkward files all the way through `semtree predict`."""

import json

import pytest

from semtree.cli import main
from tests.tables.samples import FILES


def predicted(source, output):
    assert main(["predict", str(source), "-o", str(output), "--model", "bilstm-paper"]) == 0
    return json.loads(output.read_bytes())


@pytest.mark.parametrize(
    ("name", "first_cell", "clean"),
    [
        (
            "garbled.csv",
            "It wasnâ€™t good.",
            [
                "It wasn’t good.",
                "✅ Trip Verified | The crew were lovely.",
                "The café didn’t disappoint.",
            ],
        ),
        ("mixed_encoding.csv", "It wasnâ€™t good", ["It wasn’t good", "It isn’t bad", "Nice café"]),
    ],
)
def test_mangled_text_scores_as_clean_text_does(tmp_path, paper_model, name, first_cell, clean):
    rows = predicted(FILES / name, tmp_path / "out.json")
    scores = [found.score for found in paper_model.predict_many(clean)]
    assert [row["score"] for row in rows] == pytest.approx(scores, abs=1e-3)
    assert rows[0]["review"] == first_cell


def test_nested_rows_keep_their_shape_beside_the_results(tmp_path):
    record = {"review": {"text": "Not bad at all", "stars": 4}, "status": {"live": True}}
    (source := tmp_path / "in.json").write_text(json.dumps({"data": [record]}, indent=1))
    (row,) = predicted(source, tmp_path / "out.json")
    assert {key: row[key] for key in record} == record
    assert row["semtree_status"] == "ok"
