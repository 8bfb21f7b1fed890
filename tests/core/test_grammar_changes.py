import pytest

from semtree import read_grammar
from semtree.core.grammar.changes import changes, unreachable
from semtree.core.grammar.files import SHIPPED, parse_grammar, to_toml
from semtree.util import paths


@pytest.mark.parametrize("name", SHIPPED)
def test_a_downloaded_grammar_is_the_same_and_all_of_it_can_be_reached(name):
    grammar = read_grammar(name)
    again = parse_grammar(to_toml(grammar), "download")
    assert (again, again.rules) == (grammar, grammar.rules)
    assert changes(grammar, again) == unreachable(grammar) == []


def test_what_a_grammar_adds_and_removes():
    old = read_grammar("feedback")
    new = read_grammar(paths.ROOT / "examples" / "hearsay.toml")
    added = changes(old, new)
    assert added == [
        "Adds the labels: X (doubt word).",
        "Adds rules of doubt: X P -> N.",
        "Adds words of X (doubt word): supposedly, allegedly, purportedly.",
    ]
    assert changes(new, old) == [line.replace("Adds", "Removes") for line in added]


def test_what_cannot_be_reached():
    content = b"""
    name = "idle"
    extends = "extended"
    labels.X = { name = "never made" }
    labels.Y = { name = "dead end" }
    kinds.idle.rules = ["X P -> N", "D D -> Y"]
    """
    assert unreachable(parse_grammar(content, "idle")) == [
        "No word or rule gives: X.",
        "No rule leads to a root from: Y.",
        "No tree can use: X P -> N, D D -> Y.",
    ]
