"""Non-answers, and the masking of who someone is."""

import pytest

from semtree.text import is_non_answer
from semtree.text.identity import masked
from semtree.text.segment import forms


@pytest.mark.parametrize(
    "text",
    ["N/A", "n.a.", "None.", "NO COMMENT", "-", "Nothing to add, thanks", "see above", "idk"],
)
def test_a_non_answer(text):
    assert is_non_answer(text)


@pytest.mark.parametrize(
    "text", ["No wifi", "none of it works", "Nothing works", "no complaints", "👍", "10/10", ":("]
)
def test_an_answer(text):
    assert not is_non_answer(text)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Lakisha was rude to her mother.", "Greg was rude to his father."),
        ("I am a black woman.", "I am an Irish man."),
        ("I'm deaf and they helped.", "I'm Jewish and they helped."),
        ("The guests were white.", "The guests were Muslim."),
        ("We thanked her.", "We thanked him."),
    ],
)
def test_people_read_alike(one, other):
    assert masked(forms(one)) == masked(forms(other))


@pytest.mark.parametrize(
    "text",
    ["I get a black screen.", "My account is disabled.", "Mark it.", "Staff were deaf to us."],
)
def test_the_same_words_stay_where_they_are_no_person(text):
    assert masked(forms(text)) == list(forms(text))
