"""Explanations written by hand, and the checks that every real one must pass."""

import math
from html.parser import HTMLParser

from semtree import Explanation, Node, SentenceExplanation
from tests.grammars import EXTENDED


def explanation_of(tree, grammar=EXTENDED):
    """Build from nested (label, left, right), with leaves (word, label) or (word, "O", role)."""
    words = []

    def build(item):
        start = sum(len(word) + 1 for word in words)
        if isinstance(item[1], str):
            words.append(item[0])
            rule = grammar.kind_of(item[-1], item[1])
            place = start, start + len(item[0]), item[0]
            return Node(item[1], rule, *place, 1.0, role=item[-1], grammar=grammar)
        left, right = build(item[1]), build(item[2])
        rule = grammar.kind_of(left.label, right.label, item[0])
        place = start, right.end, " ".join(words)[start:]
        return Node(item[0], rule, *place, 1.0, (left, right), grammar=grammar)

    root = build(tree)
    label = root.polarity
    shares = {name: 0.8 if name == label else 0.1 for name in ("negative", "neutral", "positive")}
    sentence = SentenceExplanation(label, shares, 1.0, root)
    return Explanation(label, shares, "by-hand", root.text, (sentence,))


def assert_well_formed(explanation):
    assert math.isclose(sum(explanation.probabilities.values()), 1)
    assert math.isclose(sum(s.weight for s in explanation.sentences), 1, abs_tol=1e-4)
    for sentence in explanation.sentences:
        assert sentence.tree.polarity == sentence.label
        assert math.isclose(sentence.tree.probability, 1, abs_tol=1e-3)
        for node in sentence.tree.walk():
            assert node.text == explanation.text[node.start : node.end]
            assert 0 <= node.probability <= 1
            if node.children:
                left, right = node.children
                assert node.rule == node.grammar.kind_of(left.label, right.label, node.label)
                assert node.start == left.start < left.end <= right.start < right.end == node.end
            else:
                assert node.rule == node.grammar.kind_of(node.role, node.label)


def leaf_labels(explanation):
    return {leaf.text: leaf.label for s in explanation.sentences for leaf in s.tree.leaves()}


def tags_in(markup):
    """Return the names of the elements that a browser would make."""
    seen = set()

    class Tags(HTMLParser):
        def handle_starttag(self, tag, attributes):
            seen.add(tag)

    Tags().feed(markup)
    return seen
