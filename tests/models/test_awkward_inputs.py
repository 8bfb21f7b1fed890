"""Inputs of kinds that broke similar tools. The rows are model-written and model-labelled."""

import json
from functools import cache
from pathlib import Path

import pytest

import semtree
from semtree import render
from tests.trees import assert_well_formed

LINES = (
    (Path(__file__).parents[1] / "data" / "awkward_inputs.jsonl").read_text("utf-8").splitlines()
)
EVERY_ROW = list(map(json.loads, LINES))
ROWS = {row["kind"]: row for row in EVERY_ROW[:27]}  # a model may misread a few of the others
TEXTS = [kind for kind in ROWS if not kind.startswith(("csv-", "lexicon-"))]
MODELS = ["mini", "bilstm", *(pytest.param(x, marks=pytest.mark.slow) for x in ("bert", "roberta"))]
load = cache(semtree.load)


@pytest.mark.parametrize(
    ("name", "most"),
    [("mini", 3), ("bilstm", 3), pytest.param("roberta", 0, marks=pytest.mark.slow)],
)
def test_few_of_the_later_rows_are_misread(name, most):
    rows = EVERY_ROW[len(ROWS) :]
    found = load(name).predict_many([row["text"] for row in rows])
    wrong = [row["text"] for row, v in zip(rows, found, strict=True) if v.label != row["expect"]]
    assert len(wrong) <= most, wrong


@pytest.mark.parametrize("kind", TEXTS)
@pytest.mark.parametrize("name", MODELS)
def test_row(name, kind):
    text, expected = ROWS[kind]["text"], ROWS[kind]["expect"]
    if expected == "clear-error":
        with pytest.raises(semtree.SemtreeError, match="empty"):
            load(name).explain(text)
        return
    explanation = load(name).explain(text)
    assert_well_formed(explanation)
    assert explanation.sentences[-1].end == len(text.rstrip())
    assert "<svg" in render.to_html(explanation)
    assert expected in (explanation.label, "no-crash")
    assert any("not English" in w for w in explanation.warnings) == (kind == "non-english")


@pytest.mark.parametrize("name", MODELS)
def test_a_phrase_entry_moves_the_score(name):
    text = ROWS["multi-word-lexicon"]["text"]
    assert load(name).explain(text, {"rip off": "P"}).label == "positive"


@pytest.mark.parametrize("name", MODELS)
def test_the_full_stop_does_not_decide_an_idiom(name):
    assert load(name).explain(ROWS["negation-cancelled"]["text"].rstrip(".")).label == "positive"


def test_a_lexicon_with_blank_lines(tmp_path):
    (path := tmp_path / "words.tsv").write_text(ROWS["lexicon-blank-line"]["text"])
    assert semtree.Lexicon.read(path) == {"laggy": "N", "snappy": "P"}
