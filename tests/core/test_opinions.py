"""Opinions are read off the tree, with their operators and targets."""

from dataclasses import replace
from functools import partial, reduce

import numpy as np
import pytest

from semtree import PinLabel, render
from semtree.core.results.opinions import read_opinions
from semtree.core.results.tree import FlatTree
from semtree.models.semantic.targets import targets_by_head
from tests.grammars import WIDE
from tests.trees import explanation_of

SUBJECT = "O", ("O", ("the", "O"), ("lift", "O")), ("is", "O")


def said(tree):
    found = explanation_of(tree, WIDE)
    assert all(o.text == found.text[o.start : o.end] for o in found.opinions)
    return [(o.label, o.text, o.node.rule, o.target and o.target.text) for o in found.opinions]


@pytest.mark.parametrize(
    ("phrase", "opinion"),
    [
        (("quick", "P"), ("positive", "quick", "word")),
        (("P", ("very", "M"), ("quick", "P")), ("positive", "quick", "word")),
        (
            ("N", ("not", "D"), ("P", ("very", "M"), ("quick", "P"))),
            ("negative", "not very quick", "negation"),
        ),
        (("N", ("too", "T"), ("small", "A")), ("negative", "too small", "excess")),
        (("N", ("playing", "B"), ("up", "B")), ("negative", "playing up", "expression")),
        (
            ("N", ("D", ("far", "D"), ("from", "O")), ("quick", "P")),
            ("negative", "far from quick", "negation"),
        ),
    ],
)
def test_an_opinion_holds_the_operators_that_change_it(phrase, opinion):
    label = phrase[1] if isinstance(phrase[1], str) else phrase[0]
    assert said((label, SUBJECT, phrase)) == [(*opinion, "lift")]


def test_the_losing_side_is_an_opinion_but_what_is_imagined_is_not():
    praise, complaint = ("P", ("nice", "P"), ("bed", "O")), ("N", ("bad", "N"), ("food", "O"))
    assert said(("N", praise, ("N+", ("but", "+"), complaint))) == [
        ("positive", "nice", "word", "bed"),
        ("negative", "bad", "word", "food"),
    ]
    assert said(("O", ("if", "I"), praise)) == []


def test_a_head_may_give_one_opinion_two_targets():
    things = "O", ("food", "O"), ("O", ("and", "O"), ("service", "O"))
    tree = explanation_of(("P", ("great", "P"), things), WIDE).sentences[0].tree
    odds = np.tile([2.0, 2.0, -2.0, 2.0, 9.0], (5, 1))  # the last column is padding
    found = read_opinions(FlatTree.of(tree), partial(targets_by_head, odds))
    assert [(o.text, o.target.text) for o in found] == [("great", "food"), ("great", "service")]


@pytest.mark.parametrize(
    ("text", "target"),
    [
        ("pool . They are bad", None),
        ("pool !! They are bad", None),
        ("bad . pool", None),
        ("pool . Ours is bad", "pool"),
        ("pool . bad it", "pool"),
        ("pool ? bad", "pool"),
        ("pool ... bad", "pool"),
        ("They are . bad pool", "pool"),
    ],
)
def test_a_target_is_in_the_opinions_sentence_unless_that_points_back(text, target):
    leaves = [(word, "N" if word == "bad" else "O") for word in text.split()]
    root = reduce(lambda a, b: ("N" if "bad" in str((a, b)) else "O", a, b), leaves)
    tree = FlatTree.of(explanation_of(root, WIDE).sentences[0].tree)
    odds = np.tile([2.0 if word == "pool" else -2.0 for word, _ in leaves], (len(leaves), 1))
    (opinion,) = read_opinions(tree, partial(targets_by_head, odds))
    assert (opinion.target and opinion.target.text) == target


def test_a_guessed_target_is_not_taken_from_the_sentence_before():
    assert said(("N", ("O", ("pool", "O"), (".", "O")), ("bad", "N"))) == [
        ("negative", "bad", "word", None)
    ]
    assert said(("N", ("O", ("pool", "O"), (".", "O")), (":P", "N")))[0][-1] == "pool"


def test_entries_and_pins_change_the_opinions(paper_model):
    text = "The fee isn't a rip off."
    analysis = paper_model.analyse(text, {"rip off": "N", "fee": "O", "is": "O", "a": "O"})
    analysis = analysis.edited(PinLabel(0, 3, "O"), PinLabel(23, 24, "O"))
    acting, idle = (analysis.edited(PinLabel(10, 13, role)).explanation for role in "DO")
    assert [(o.label, o.text) for o in acting.opinions] == [("positive", "isn't a rip off")]
    assert [(o.label, o.text) for o in idle.opinions] == [("negative", "rip off")]
    assert idle.to_dict()["opinions"][0]["target"] == {"start": 4, "end": 7, "text": "fee"}
    assert "Criticism of “fee”: “rip off”" in render.to_text(idle)
    assert "Criticism of “fee”" in render.to_html(idle)


def test_a_close_rival_is_named_in_the_reasoning_and_marked_in_the_drawing():
    plain = explanation_of(("O", ("it", "O"), ("drips", "O")))
    rival = explanation_of(("N", ("it", "O"), ("drips", "N"))).sentences[0].tree
    shares = {"negative": 0.45, "neutral": 0.5, "positive": 0.05}
    sentence = replace(plain.sentences[0], probabilities=shares, rival=rival)
    doubted = replace(plain, probabilities=shares, sentences=(sentence,))
    story = "A close rival tree makes it negative (45%). Negative word: “drips”."
    for shown in (render.to_text, render.to_html, render.reason):
        assert story in shown(doubted)
        assert "rival" not in shown(plain)
    assert "in doubt" in render.to_dot(doubted)


def test_only_close_verdicts_get_a_rival(paper_model):
    texts = [
        f"The {noun} {verb}." for noun in ("box", "film", "van") for verb in ("came", "is awful")
    ]
    sentences = [found.sentences[0] for found in paper_model.explain_many(texts)]
    close = [sentence.probabilities[sentence.runner_up] >= 0.3 for sentence in sentences]
    assert set(close) == {True, False}
    rivals = [sentence.rival and sentence.rival.polarity for sentence in sentences]
    assert rivals == [s.runner_up if c else None for s, c in zip(sentences, close, strict=True)]


def test_each_half_of_a_contraction_is_quoted_by_itself_where_they_differ(paper_model):
    analysis = paper_model.analyse("It couldn't hurt", {"could": "I", "hurt": "N", "it": "O"})
    found = analysis.edited(PinLabel(3, 8, "O"), PinLabel(8, 11, "D")).explanation
    steps = render.reasoning(found.sentences[0].tree)
    assert "“could” can be an irrealis blocker, but does not act here." in steps
    assert "“couldn't” reverses “hurt”, which makes it positive." in steps
