"""Taught models on disk, and the joining of corrections."""

import json
from datetime import UTC, datetime

import pytest

from semtree import Bracket, Correction, PinLabel, SemtreeError, store
from semtree.web.visitor import model_shelf
from semtree.web.visitor.kept_corrections import merged
from semtree.web.visitor.model_shelf import ModelShelf, Record

COUNTS = dict.fromkeys(("taught", "held_before", "held_after", "compared"), 1)
LISTS = {name: [] for name in ("corrected", "missed", "skipped", "changed")}


@pytest.fixture
def shelf(tmp_path, monkeypatch):
    monkeypatch.setenv("SEMTREE_RUNS", str(tmp_path))
    return ModelShelf("mine")


def add(shelf, start="tiny"):
    (model := shelf.reserve(start)).folder.mkdir(parents=True)
    (model.folder / store.WEIGHTS).touch()
    model.write(Record(start=start, created=datetime.now(UTC), **COUNTS, **LISTS))
    return model


def test_models_get_distinct_names_and_belong_to_one_visitor(shelf):
    first, second = add(shelf), add(shelf, "tiny-taught")
    assert (first.name, second.name) == ("tiny-taught", "tiny-taught-2")
    second.keep()
    assert (first.is_kept, second.is_kept) == (False, True)
    assert ModelShelf("yours").models() == []
    first.delete()
    assert shelf.models() == [second]
    assert add(shelf).folder != first.folder  # which a cache may still hold


def test_a_full_shelf_deletes_nothing(shelf):
    for _ in range(model_shelf.MOST_MODELS):
        add(shelf)
    with pytest.raises(SemtreeError, match="delete one first"):
        shelf.reserve("tiny")
    assert len(shelf.models()) == model_shelf.MOST_MODELS


@pytest.mark.parametrize(
    ("content", "message"), [("{", "damaged"), (json.dumps({"format": 2}), "newer semtree")]
)
def test_an_unreadable_record_is_listed_but_not_offered(shelf, content, message):
    ((model := add(shelf)).folder / "teaching.json").write_text(content)
    assert (shelf.models(), model.is_kept) == ([model], False)
    with pytest.raises(SemtreeError, match=message):
        model.read()


def test_a_later_correction_wins_only_where_the_two_conflict():
    text, a, b = "a b c d", PinLabel(0, 1, "P"), PinLabel(2, 3, "P")
    old = Correction(text, [a, b], [Bracket(0, 3), Bracket(0, 5)], "positive")
    new = Correction(text, [other := PinLabel(2, 3, "N")], [Bracket(2, 5)])
    assert merged(old, new) == Correction(text, [a, other], [(0, 5), (2, 5)], "positive")
    assert merged(old, old) == old
