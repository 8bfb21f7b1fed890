"""The model-written texts with inline marks."""

import pytest

from semtree.corpora import marks
from semtree.corpora.written import read_line, written_rows
from semtree.training.data.marked import MarkReader
from tests.grammars import FEEDBACK


def test_a_line_gives_its_text_and_the_places_of_its_marks():
    row = read_line("-2 One lid is {o+1 fine}; the other lid {e-2 [never] arrived|lid}.")
    assert row["text"] == "One lid is fine; the other lid never arrived."
    assert row["verdict"] == -2
    praise, event = marks.feedback_marks(row)
    assert praise == marks.Mark((11, 15), "positive", "opinion", (), None, 1)
    assert event == marks.Mark((31, 44), "negative", "event", ((31, 36),), (27, 30), 2)


def test_every_shipped_text_is_read_whole_and_stands_once():
    texts = [row["text"] for row in written_rows()]
    assert len(texts) > 4_000
    assert len(set(texts)) == len(texts)


@pytest.mark.parametrize(
    ("line", "cause"), [("2 It is {o2 good}.", "malformed"), ("2 {o+2 Good|lid}.", "'lid' is not")]
)
def test_a_bad_line_is_refused(line, cause):
    with pytest.raises(ValueError, match=cause):
        read_line(line)


@pytest.mark.parametrize("subject", ["niece", "party"])
def test_the_target_of_an_aside_is_its_other_subject(subject):
    row = read_line(f"0 My niece was {{a+2 lovely|{subject}}} at the party.")
    (sentence,) = MarkReader(FEEDBACK, {}).example(marks.completely_marked(row)).sentences
    assert [sentence.forms[pin.start] for pin in sentence.pins if pin.labels == ("J",)] == [subject]
