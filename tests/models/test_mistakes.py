"""A mistake in a call is a SemtreeError that says what is wrong."""

from functools import cache

import pytest

import semtree
from semtree import Lexicon, Parse, PinLabel, SemtreeError, SwitchOff, render
from tests.released.frozen import DATA, MODELS

SHORT = "The plot is not dull."


@cache
def load(name):
    return semtree.load(MODELS / name)


MISTAKES = {
    "no such model": lambda: semtree.load(DATA / "nothing"),
    "no such device": lambda: semtree.load(MODELS / "paper", "abacus"),
    "no such parser": lambda: semtree.load_parser(MODELS / "paper"),
    "empty text": lambda: load("paper").explain(" "),
    "long text": lambda: load("paper").explain("a " * 100_001),
    "one text as a batch": lambda: load("paper").explain_many(SHORT),
    "no such policy": lambda: load("paper").predict_many([SHORT], errors="ignore"),
    "no such role": lambda: load("paper").explain(SHORT, {"plot": "sparkly"}),
    "two roles": lambda: Lexicon.from_pairs([("a", "P"), ("A", "N")]),
    "no such file": lambda: Lexicon.read(DATA / "nothing.csv"),
    "no such label": lambda: load("paper").analyse(SHORT).edited(PinLabel(4, 8, "Z")),
    "half a word": lambda: load("paper").analyse(SHORT).edited(PinLabel(4, 6, "P")),
    "an operator phrase": lambda: load("paper").analyse(SHORT).edited(PinLabel(0, 8, "D")),
    "no such kind": lambda: load("paper").analyse(SHORT).edited(SwitchOff("sparkle")),
    "no such sentence": lambda: load("paper").analyse(SHORT).top_trees(sentence=1),
    "no trees": lambda: load("paper").analyse(SHORT).top_trees(0),
    "no such verdict": lambda: load("paper").analyse(SHORT).best_tree("happy"),
    "no such format": lambda: render.export(load("paper").explain(SHORT), "sparkle"),
    "open brackets": lambda: Parse.from_brackets("(S (NP it"),
    "other words": lambda: semtree.compare(
        load("paper").explain(SHORT).sentences[0].tree, Parse.from_brackets("(S (NP it))")
    ),
}


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_mistake_is_a_semtree_error(mistake):
    with pytest.raises(SemtreeError, match=r"\w"):
        MISTAKES[mistake]()


def test_an_error_in_a_batch_names_the_position():
    with pytest.raises(SemtreeError, match=r"\b2\b"):
        load("paper").predict_many([SHORT, SHORT, ""])
