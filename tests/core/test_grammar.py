from collections import Counter

from semtree.core.grammar.definition import LABELS
from tests.grammars import EXTENDED, GLUE, SENTIMENT


def test_the_papers_grammar_has_its_62_rules():
    kinds = Counter(rule.kind for rule in SENTIMENT.binary + SENTIMENT.unary)
    assert kinds == {
        "propagation": 15,
        "negation": 4,
        "priority": 16,
        "conflict": 12,
        "irrealis": 4,
        "word": 7,
        "cancelled": 4,
    }
    assert len(LABELS) == 11


def test_children_commute_and_determine_their_parent():
    parents = {(rule.left, rule.right): rule.parent for rule in SENTIMENT.binary}
    assert len(parents) == 51
    assert all(parents[right, left] == parent for (left, right), parent in parents.items())
    assert parents["D", "P"] == "N"
    assert parents["N+", "P-"] == "N"
    assert ("P", "N") not in parents


def test_the_extension_adds_rules_and_roots():
    assert EXTENDED.binary[:51] == SENTIMENT.binary
    added = Counter(rule.kind for rule in EXTENDED.binary[51:])
    assert added == {"outweighing": 4, "counterfactual": 4, "reinforcement": 8}
    assert set(EXTENDED.roots) == {"P", "N", "O", "P+", "N+", "P-", "N-"}


def test_glue_joins_anything():
    assert len({(rule.left, rule.right, rule.parent) for rule in GLUE.binary}) == 27
    assert GLUE.roles == ("P", "N", "O")
