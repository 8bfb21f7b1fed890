"""What the shipped default model must get right, whenever it is retrained."""

import pytest

import semtree
from tests.trees import leaf_labels


@pytest.fixture(scope="module")
def model():
    return semtree.load()


@pytest.mark.parametrize(
    ("text", "label", "word", "role"),
    [
        ("The sofa is not comfortable.", "negative", "not", "D"),
        ("The queue was awful, but the concert was superb.", "positive", "but", "+"),
        ("Although the cover is pretty, the story is dull.", "negative", "Although", "-"),
        ("The tour could have been wonderful.", "negative", "could", "I"),
    ],
)
def test_operators_decide_the_verdict(model, text, label, word, role):
    explanation = model.explain(text)
    assert (explanation.label, leaf_labels(explanation)[word]) == (label, role)


def test_a_review_of_plain_facts_is_neutral(model):
    assert model.explain("I ordered it on Monday. It has two buttons.").label == "neutral"


@pytest.mark.parametrize("place", [0, 1, 2])
def test_an_opinion_outweighs_facts_wherever_it_stands(model, place):
    sentences = ["I ordered it on Monday.", "It has two buttons."]
    sentences.insert(place, "It is wonderful.")
    explanation = model.explain(" ".join(sentences))
    weights = [sentence.weight for sentence in explanation.sentences]
    assert explanation.label == "positive"
    assert weights.pop(place) > max(weights)


def test_the_example_of_each_kind_of_rule_uses_it(model):
    for name, kind in model.grammar.kinds.items():
        tree = model.explain(kind.example).sentences[0].tree
        assert name in {node.rule for node in tree.walk()}, kind.example
