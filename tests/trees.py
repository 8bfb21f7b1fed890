"""Explanations written by hand, and the checks that every real one must pass."""

import math

from semtree import Explanation, Node, SentenceExplanation
from semtree.grammar import EXTENDED, polarity


def explanation_of(tree):
    """Build from nested (label, left, right), with leaves (word, label) or (word, "O", role)."""
    words = []

    def build(item):
        start = sum(len(word) + 1 for word in words)
        if isinstance(item[1], str):
            words.append(item[0])
            rule = "word" if len(item) == 2 else "cancelled"
            return Node(item[1], rule, start, start + len(item[0]), item[0], 1.0, role=item[-1])
        left, right = build(item[1]), build(item[2])
        rule = EXTENDED.kind(left.label, right.label, item[0])
        return Node(item[0], rule, start, right.end, " ".join(words)[start:], 1.0, (left, right))

    root = build(tree)
    label = polarity(root.label)
    shares = {name: 0.8 if name == label else 0.1 for name in ("negative", "neutral", "positive")}
    sentence = SentenceExplanation(label, shares, 1.0, root)
    return Explanation(label, shares, "by-hand", root.text, (sentence,))


def assert_well_formed(explanation):
    assert math.isclose(sum(explanation.probabilities.values()), 1)
    assert math.isclose(sum(s.weight for s in explanation.sentences), 1, abs_tol=1e-4)
    for sentence in explanation.sentences:
        assert polarity(sentence.tree.label) == sentence.label
        assert math.isclose(sentence.tree.probability, 1, abs_tol=1e-3)
        for node in sentence.tree.walk():
            assert node.text == explanation.text[node.start : node.end]
            assert 0 <= node.probability <= 1
            if node.children:
                left, right = node.children
                assert node.rule == EXTENDED.kind(left.label, right.label, node.label)
                assert node.start == left.start < left.end <= right.start < right.end == node.end
            else:
                assert node.label == (node.role if node.rule == "word" else "O")


def leaf_labels(explanation):
    return {leaf.text: leaf.label for s in explanation.sentences for leaf in s.tree.leaves()}
