"""Taught models on disk, and the joining of corrections."""

import json
from datetime import UTC, datetime

import pytest

from semtree import Bracket, Correction, PinLabel, SemtreeError, store
from semtree.web.visitor import own_models
from semtree.web.visitor.kept_corrections import merged
from semtree.web.visitor.own_models import Record, VisitorModels

COUNTS = dict.fromkeys(("taught", "held_before", "held_after", "compared"), 1)
LISTS = {name: [] for name in ("corrected", "missed", "skipped", "changed")}


@pytest.fixture
def owned(tmp_path, monkeypatch):
    monkeypatch.setenv("SEMTREE_RUNS", str(tmp_path))
    return VisitorModels("mine")


def add(owned, start="tiny"):
    (model := owned.reserve(start)).folder.mkdir(parents=True)
    (model.folder / store.WEIGHTS).touch()
    model.write(Record(start=start, created=datetime.now(UTC), **COUNTS, **LISTS))
    return model


def test_models_get_distinct_names_and_belong_to_one_visitor(owned):
    first, second = add(owned), add(owned, "tiny-taught")
    assert (first.name, second.name) == ("tiny-taught", "tiny-taught-2")
    second.keep()
    assert (first.is_kept, second.is_kept) == (False, True)
    assert VisitorModels("yours").models() == []
    first.delete()
    assert owned.models() == [second]
    assert add(owned).folder != first.folder  # which a cache may still hold


def test_the_limit_deletes_nothing(owned):
    for _ in range(own_models.MOST_MODELS):
        add(owned)
    with pytest.raises(SemtreeError, match="delete one first"):
        owned.reserve("tiny")
    assert len(owned.models()) == own_models.MOST_MODELS


@pytest.mark.parametrize(
    ("content", "message"), [("{", "damaged"), (json.dumps({"format": 2}), "newer semtree")]
)
def test_an_unreadable_record_is_listed_but_not_offered(owned, content, message):
    ((model := add(owned)).folder / "teaching.json").write_text(content)
    assert (owned.models(), model.is_kept) == ([model], False)
    with pytest.raises(SemtreeError, match=message):
        model.read()


def test_a_later_correction_wins_only_where_the_two_conflict():
    text, a, b = "a b c d", PinLabel(0, 1, "P"), PinLabel(2, 3, "P")
    old = Correction(text, [a, b], [Bracket(0, 3), Bracket(0, 5)], "positive")
    new = Correction(text, [other := PinLabel(2, 3, "N")], [Bracket(2, 5)])
    assert merged(old, new) == Correction(text, [a, other], [(0, 5), (2, 5)], "positive")
    assert merged(old, old) == old
