import pandas as pd
import pytest

import semtree
from semtree import SemtreeError, render

TEXTS = ["The food was tasty. The room was grim.", None, "The staff were grim."]
ENTRIES = {"tasty": "P", "grim": "N", "the food was": "O", "the room was": "O"}


@pytest.mark.parametrize("dtype", [object, "string", "str", "category"])
def test_a_series_with_missing_values_gives_a_row_for_each(paper_model, dtype):
    texts = pd.Series(TEXTS, index=["a", "b", "c"], dtype=dtype)
    results = paper_model.explain_many(texts)
    frame = semtree.to_frame(results, index=texts.index)
    assert list(frame.index) == ["a", "b", "c"]
    assert frame.loc["b"].isna().all()
    assert frame.loc["c", "reason"] == render.reason(results[2])
    assert list(frame.score.dropna()) == [results[0].score, results[2].score]


def test_a_missing_value_in_a_list_is_still_an_error(paper_model):
    with pytest.raises(SemtreeError, match=r"inputs\[1\]"):
        paper_model.predict_many(TEXTS)


def test_progress_is_shown_and_changes_nothing(paper_model, capsys):
    shown = paper_model.predict_many(pd.Series(TEXTS), progress=True)
    assert "3/3" in capsys.readouterr().err
    assert shown == paper_model.predict_many(TEXTS, errors="skip")
    assert capsys.readouterr().err == ""


def test_rows_for_sentences_and_opinions(paper_model):
    results = paper_model.explain_many(TEXTS, ENTRIES, errors="skip")
    sentences = semtree.to_frame(results, "sentence")
    assert list(zip(sentences.index, sentences.sentence, strict=True)) == [(0, 0), (0, 1), (2, 0)]
    opinions = semtree.to_frame(results, "opinion")
    assert len(opinions) == len(results[0].opinions) + len(results[2].opinions)
    grim = opinions[opinions.text == "grim"]
    assert list(zip(grim.index, grim.sentence, grim.label, strict=True)) == [
        (0, 1, "negative"),
        (2, 0, "negative"),
    ]
    assert (list(grim.kind), list(grim.strength)) == (["opinion"] * 2, [-2, -2])


@pytest.mark.parametrize("rows", ["input", "sentence", "opinion"])
@pytest.mark.parametrize("results", [[], [None]])
def test_no_results_keep_the_columns(rows, results):
    assert "label" in semtree.to_frame(results, rows)


def test_what_cannot_be_tabulated(paper_model):
    verdicts = paper_model.predict_many(["Good."])
    assert list(semtree.to_frame(verdicts))[:2] == ["label", "score"]
    with pytest.raises(SemtreeError, match="explain_many"):
        semtree.to_frame(verdicts, "sentence")
    with pytest.raises(SemtreeError, match=r"results\[0\] is of the type str"):
        semtree.to_frame(["Good."])
    with pytest.raises(SemtreeError, match="index has 2"):
        semtree.to_frame(verdicts, index=[1, 2])
