"""Awkward files all the way through `semtree predict`."""

import json

import pandas as pd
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


@pytest.mark.parametrize("format", ["parquet", "jsonl"])
def test_a_row_comes_out_once_for_each_opinion_in_its_own_format(tmp_path, format):
    reviews = ["The food was great. The bed was awful.", "", "The staff were rude."]
    frame = pd.DataFrame({"text": reviews * 400, "by": [{"id": n} for n in range(1_200)]})
    source, output = (tmp_path / f"{name}.{format}" for name in ("in", "out"))
    if format == "parquet":
        frame.to_parquet(source)
    else:
        frame.to_json(source, orient="records", lines=True)
    command = ["predict", str(source), "-o", str(output), "--opinions", "--model", "bilstm-paper"]
    assert main(command) == 0
    found = pd.read_parquet(output) if format == "parquet" else pd.read_json(output, lines=True)
    assert [by["id"] + 1 for by in found.by] == list(found.row)
    assert list(found.row) == [n + 1 for n in range(1_200) for _ in range((2, 0, 1)[n % 3])]


def test_nested_rows_keep_their_shape_beside_the_results(tmp_path):
    record = {"review": {"text": "Not bad at all", "stars": 4}, "status": {"live": True}}
    (source := tmp_path / "in.json").write_text(json.dumps({"data": [record]}, indent=1))
    (row,) = predicted(source, tmp_path / "out.json")
    assert {key: row[key] for key in record} == record
    assert row["semtree_status"] == "ok"
