import json

import pytest

import semtree
from semtree import Bracket, Correction, PinLabel, SemtreeError
from semtree.core.correction_files import holds_corrections, parse_corrections, written

TEXT = "The café isn't bad 😀, not \u2028 bad \ud83d"
KEPT = [
    Correction(TEXT, (PinLabel(15, 18, "N"),), (Bracket(0, 8),), "positive"),
    Correction("Meh.", verdict="negative"),
]


def line(**fields):
    own = {"format": 1, "kind": "correction", "text": "Good food, good wine."}
    return json.dumps(own | fields)


def test_corrections_are_saved_and_read_whole(tmp_path):
    semtree.save_corrections(KEPT, path := tmp_path / "mine.txt")
    corrections, skipped = semtree.read_corrections(path)
    assert (corrections, skipped) == (KEPT, [])
    assert corrections[1].source == f"{path}, line 2"
    assert holds_corrections(path)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_is_the_same(encoding):
    content = written(KEPT).decode().replace("\n", "\r\n\r\n").encode(encoding)
    assert parse_corrections(content, "f") == (KEPT, [])


def test_words_stand_for_offsets_and_a_labelled_row_for_a_verdict():
    lines = [
        line(text="A wine, a swine.", pins=[{"text": "wine", "label": "P"}]),
        json.dumps({"id": 7, "text": "Meh.", "label": "negative"}),
    ]
    found, _ = parse_corrections("\n".join(lines).encode(), "f")
    assert found == [Correction("A wine, a swine.", (PinLabel(2, 6, "P"),)), KEPT[1]]


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        (line(verdict="positive")[:-5], "not one whole JSON object"),
        (line(), "needs a pin, a bracket or a verdict"),
        (line(verdict="great"), "not one of negative"),
        (line(verdict="positive", format=2), "upgrade semtree"),
        (line(verdit="positive"), "verdit"),
        (line(verdict="positive", text=" "), "empty"),
        (line(brackets=[{"text": "ood "}]), "occurs 2 times"),
        (line(brackets=[{"text": "beer"}]), "not in the text"),
        (line(brackets=[{"start": 5, "end": 99}]), "no characters 5 to 99"),
        (line(pins=[{"start": 0, "end": 4, "text": "food", "label": "P"}]), "are not “food”"),
        (line(pins=[{"text": "food"}]), "label"),
        (json.dumps({"text": "Meh.", "label": 2}), "file of their own"),
    ],
)
def test_a_bad_line_is_named_and_skipped(bad, message):
    found, (fault,) = parse_corrections(written(KEPT) + bad.encode(), "f")
    assert found == KEPT
    assert fault.startswith("f, line 3: ")
    assert message in fault
    with pytest.raises(SemtreeError, match="f, line 1"):
        parse_corrections(bad.encode(), "f")


def test_a_correction_holds_where_the_tree_has_all_of_it(paper_model):
    text, pins = "The very dull film.", (PinLabel(9, 13, "P"), PinLabel(4, 13, "P"))
    pinned = paper_model.analyse(text).edited(*pins).explanation
    assert Correction(text, pins, [(4, 13)], pinned.label).holds_in(pinned)
    assert not Correction(text, pins, verdict=pinned.opposite).holds_in(pinned)
    assert not Correction(text, brackets=[(0, 8)]).holds_in(pinned)
    assert not Correction(text, (PinLabel(9, 13, "N"),)).holds_in(pinned)
