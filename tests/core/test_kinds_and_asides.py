"""What the feedback grammar's rules make of an opinion: its kind, its strength, or an aside."""

import pytest

from semtree import Explanation
from semtree.core.results.opinions import overall_strength
from semtree.render.reasoning import opinion_lines, reasoning
from tests.grammars import FEEDBACK
from tests.trees import explanation_of

DIRTY, CLEAN = ("dirty", "N"), ("clean", "P")
WAITED = ("N", ("waited", "U"), ("hours", "U"))


def read(tree):
    return explanation_of(tree, FEEDBACK)


@pytest.mark.parametrize(
    ("tree", "text", "label", "kind"),
    [
        (("N", ("we", "O"), WAITED), "waited hours", "negative", "event"),
        (("N", ("it", "O"), ("crashed", "N", "U")), "crashed", "negative", "event"),
        (("P", ("never", "D"), WAITED), "never waited hours", "positive", "event"),
        (("N", ("no", "D"), ("lift", "A")), "no lift", "negative", "event"),
        (("N", ("add", "R"), ("pockets", "R")), "add pockets", "negative", "request"),
        (("N", ("wish", "W"), CLEAN), "wish clean", "negative", "request"),
        (("P", ("N", DIRTY, ("?", "O")), ("no", "K")), "dirty ? no", "positive", "opinion"),
        (("N", ("N", WAITED, ("?", "O")), ("yes", "Y")), "waited hours ? yes", "negative", "event"),
    ],
)
def test_the_rule_gives_the_kind(tree, text, label, kind):
    explanation = read(tree)
    assert [(o.text, o.label, o.kind) for o in explanation.opinions] == [(text, label, kind)]
    assert Explanation.from_dict(explanation.to_dict()).opinions == explanation.opinions
    assert len(reasoning(explanation.sentences[0].tree)) >= 2


@pytest.mark.parametrize(
    ("word", "reason"),
    [
        (("reportedly", "H"), "hearsay"),
        (("afraid", "F"), "hope or fear"),
        (("if", "I"), "condition"),
        (("whether", "Q"), "question"),
        (("harry", "L"), "name"),
        (("weather", "J"), "other subject"),
    ],
)
def test_an_aside_is_listed_apart_with_its_reason(word, reason):
    explanation = read(("P", ("O", word, DIRTY), CLEAN))
    assert [opinion.text for opinion in explanation.opinions] == ["clean"]
    (aside,) = explanation.asides
    assert (aside.text, aside.label, aside.reason) == (f"{word[0]} dirty", "negative", reason)
    assert f"Set aside ({reason}): “{aside.text}”" in opinion_lines(explanation)


def test_degree_words_and_negators_scale_the_strength():
    mild = ("N", ("M", ("a", "M"), ("bit", "M")), DIRTY)
    strong, denied = ("N", ("very", "M"), DIRTY), ("N", ("not", "D"), CLEAN)
    assert [read(tree).strength for tree in (mild, denied, DIRTY, strong)] == [-1.2, -1.7, -2, -2.5]
    assert read(("N", ("utterly", "M"), strong)).strength == -3
    assert "“a bit dirty” has strength -1.2: 2.0 × 0.6 for “a bit”." in opinion_lines(read(mild))


def test_a_degree_word_scales_only_the_nearest_opinion():
    opinions = read(("N", ("very", "M"), ("N", DIRTY, ("loud", "N")))).opinions
    assert [(o.text, o.strength) for o in opinions] == [("very dirty", -2.5), ("loud", -2)]


def test_a_text_is_stronger_with_more_opinions_and_weaker_with_opposed_ones():
    alone, two, mixed = (read(x) for x in (DIRTY, ("N", DIRTY, WAITED), ("N", DIRTY, CLEAN)))
    assert two.strength < alone.strength < mixed.strength < 0
    assert overall_strength("neutral", mixed.opinions) == 0
