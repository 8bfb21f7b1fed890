"""A model's tree is kept flat, and its nodes behave as if they had all been built."""

import copy
import pickle

import pytest

import semtree
from semtree.core.results.tree import FlatTree
from tests.grammars import FROZEN
from tests.trees import explanation_of

CLAUSE = "N", ("O", ("the", "O"), ("lift", "O")), ("N", ("not", "D"), ("quick", "P"))
TREE = explanation_of(("N", CLAUSE, (".", "O"))).sentences[0].tree


def test_every_node_comes_back_from_a_flat_tree():
    flat = FlatTree.of(TREE)
    assert flat.node() == TREE
    assert {span: flat.node(at) for at, span in enumerate(flat.spans)} == TREE.by_words()
    assert flat.word_labels == ["O", "O", "D", "P", "O"]


@pytest.mark.parametrize("again", [copy.deepcopy, lambda node: pickle.loads(pickle.dumps(node))])
def test_a_copy_of_an_unread_node_is_whole(again):
    assert again(FlatTree.of(TREE).node()) == TREE


def test_a_node_has_only_its_own_attributes_and_cannot_change():
    node = FlatTree.of(TREE).node()
    assert node.children is node.children
    with pytest.raises(AttributeError, match="childern"):
        _ = node.childern
    with pytest.raises(AttributeError):
        node.children = ()


def test_opinions_need_no_nodes_below_their_own(monkeypatch):
    monkeypatch.delattr(FlatTree, "child_nodes")
    explanation = semtree.load(FROZEN).explain("The room was lovely, but the staff were rude.")
    assert [o.text for o in explanation.opinions] == ["lovely", "rude"]
