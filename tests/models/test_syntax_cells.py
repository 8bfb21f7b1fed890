"""Each cell and regulariser against arithmetic done by hand, and batches against recursion."""

import random
from math import exp, log, tanh

import pytest
import torch

from semtree import Parse
from semtree.core.syntax_settings import (
    RecursiveSettings,
    SequentialSettings,
    SyntaxSettings,
    TreeLSTMSettings,
)
from semtree.models.syntax.cells import RecursiveCell, TreeLSTMCell
from semtree.models.syntax.networks import build
from semtree.models.syntax.regularisers import INTENSIFIERS, NEGATORS, Regularisers
from semtree.models.syntax.trees import TaggedTree, commonest_tags
from semtree.study.syntax_runs import MODELS

TAGS = torch.tensor([[0, 1, 2]])  # the parent's, the left child's, the right child's
WORDS = ["not", "very", "good", "dull", "film", "well-made", "zzzq"]


def sigmoid(x):
    return 1 / (1 + exp(-x))


def filled(module, **values):
    """All other weights are zero."""
    with torch.no_grad():
        for name, weight in module.named_parameters():
            given = values.pop(name.replace(".", "_"), None)
            weight.copy_(torch.tensor(given).view_as(weight) if given else torch.zeros(()))
    assert not values
    return module


def recursive(parent=0, *, weights, **settings):
    cell = RecursiveCell(RecursiveSettings(kind="recursive", size=1, tag_size=1, **settings), 1, 3)
    return filled(cell, **weights)(
        torch.tensor([[[0.5], [-0.2]]]), torch.tensor([[parent, 1, 2]])
    ).states.item()


def test_rnn():
    found = recursive(weights={"matrices_weight": [2.0, 3.0], "matrices_bias": [0.1]})
    assert found == pytest.approx(tanh(1.0 - 0.6 + 0.1))


def test_rntn():
    found = recursive(tensor=True, weights={"matrices_weight": [1.0, 0], "tensor": [1.0, 2, 3, 4]})
    assert found == pytest.approx(tanh(0.5 + (0.25 - 0.2 - 0.3 + 0.16) / 2))


@pytest.mark.parametrize(("parent", "total"), [(0, 0.5), (1, -0.2), (2, -0.2)])
def test_tg_rnn_has_a_matrix_for_common_tags_and_one_for_the_rest(parent, total):
    weights = {"matrices_weight": [1.0, 0, 0, 1]}
    found = recursive(parent, tags="guided", private_matrices=1, weights=weights)
    assert found == pytest.approx(tanh(total))


def test_te_rnn_and_te_rntn_read_the_tags_of_the_children():
    weights = {"embedding_weight": [9.0, 0.3, -0.1], "matrices_weight": [1.0, 2, 3, 4]}
    linear = 0.5 + 0.6 - 0.6 - 0.4
    assert recursive(tags="embedded", weights=weights) == pytest.approx(tanh(linear), abs=1e-6)
    weights["tensor"] = [0, 1.0] + [0] * 14  # the left vector times the left tag
    found = recursive(tags="embedded", tensor=True, weights=weights)
    assert found == pytest.approx(tanh(linear + 0.15 / 4), abs=1e-6)


BY_CHILDREN = [1.0, 1, 2, 0, 0, 2, 1, 0, 0, 1]  # the update, then each gate
FROM_CHILDREN = (1.0, -0.4, 0.5, -0.2)
TABLES = {"own_weight": [0.1, 0.2, 9, 9, 9, 9], "forget_weight": [9, 0.3, 0.4]}
PAIRS = TABLES | {"forget_weight": [9, 0.5, 0.6, 9, 9, 9, 9, 9, 9]}
EMBEDDED = {"embedding_weight": [0.1, 0.3, 0.4], "own_weight": [1.0, 2], "forget_weight": [1.0]}
EMBEDDED_PAIRS = EMBEDDED | {"forget_weight": [2.0, 1]}


@pytest.mark.parametrize("combined", [False, True])
@pytest.mark.parametrize(
    ("tags", "paired", "weights", "from_tags"),
    [
        ("none", False, {}, None),
        ("weighted", False, TABLES, (0.1, 0.2, 0.3, 0.4)),
        ("weighted", True, PAIRS, (0.1, 0.2, 0.5, 0.6)),
        ("embedded", False, EMBEDDED, (0.1, 0.2, 0.3, 0.4)),
        ("embedded", True, EMBEDDED_PAIRS, (0.1, 0.2, 0.5, 0.6)),
    ],
)
def test_tree_lstms(tags, paired, weights, from_tags, combined):
    options = {"tags": tags, "paired": paired, "combined": combined, "tag_share": 0.25}
    cell = TreeLSTMCell(TreeLSTMSettings(kind="tree-lstm", size=1, tag_size=1, **options), 1, 3)
    filled(cell, by_children_weight=BY_CHILDREN if cell.reads_children else [1.0, 1], **weights)
    gates = from_tags or FROM_CHILDREN
    if from_tags and combined:
        gates = [0.25 * a + 0.75 * b for a, b in zip(from_tags, FROM_CHILDREN, strict=True)]
    enter, output, left, right = map(sigmoid, gates)
    memory = enter * tanh(0.5 - 0.2) + left * 2 + right * -1
    found = cell(torch.tensor([[[0.5, 2.0], [-0.2, -1.0]]]), TAGS)
    assert found.states[0].tolist() == pytest.approx([output * tanh(memory), memory])
    assert found.gates[0].tolist() == pytest.approx([left, right])


def test_a_tree_lstms_leaf():
    cell = filled(
        TreeLSTMCell(TreeLSTMSettings(kind="tree-lstm", size=1), 1, 3), leaf_weight=[2.0, -1]
    )
    assert cell.words(torch.tensor([[0.3]]))[0].tolist() == pytest.approx(
        [sigmoid(-0.3) * tanh(0.6), 0.6]
    )


def divergence(p, q):
    """Between two classes, from the probabilities of the first."""
    return (p - q) * (log(p / q) - log((1 - p) / (1 - q))) / 2


def regularised(words, *readers, kinds, margin=0.0):
    settings = SequentialSettings(kind="lstm", regularisers=kinds, margin=margin)
    matrices = [0, 1.0, 1, 0] * len(NEGATORS) + [3.0, 0, 0, 3] * len(INTENSIFIERS)
    module = filled(Regularisers(settings, 2), shifts=[0.2, -0.2] + [0] * 6, matrices=matrices)
    first = torch.tensor(readers)[:, None, :, None]
    return module(torch.cat([first, 1 - first], -1), [words], {"dull": 0}).item() * len(words)


@pytest.mark.parametrize(
    ("word", "kind", "expected"),
    [
        ("film", "non-sentiment", 0.7),
        ("dull", "sentiment", 0.9),
        ("not", "negation", sigmoid(0.3 - 0.7)),
        ("very", "intensity", sigmoid(3 * (0.7 - 0.3))),
    ],
)
def test_each_regulariser(word, kind, expected):
    """The reader from the right is at 0.7 after the last word, and at `now` after the first."""
    now, last = (0.2, "dull") if kind in ("non-sentiment", "negation") else (0.8, "film")
    found = regularised([word, last], [now, 0.7], kinds=[kind], margin=0.01)
    assert found == pytest.approx(max(0, divergence(now, expected) - 0.01), abs=1e-5)
    assert regularised([word, word], [now, 0.7], kinds=[]) == 0
    assert regularised([word, last], [now, 0.7], kinds=[kind], margin=9) == 0


def test_a_negator_may_act_on_either_side():
    found = regularised(["film", "not", "film"], [0.9, 0.3, 0.1], kinds=["negation"])
    assert found == pytest.approx(divergence(0.3, sigmoid(0.1 - 0.9)), abs=1e-5)


def test_two_readers_keep_the_smaller_loss():
    found = regularised(["film", "dull"], [0.1, 0.7], [0.6, 0.5], kinds=["non-sentiment"])
    assert found == pytest.approx(divergence(0.6, 0.5), abs=1e-5)


def random_tree(rng):
    forms = rng.choices(WORDS, k=rng.randint(1, 12))

    def spans(i, j):
        yield i, j
        if j > i + 1:
            yield from spans(i, k := rng.randint(i + 1, j - 1))
            yield from spans(k, j)

    labels = {span: (rng.choice("ABCD"),) for span in spans(0, len(forms))}
    return TaggedTree.tagged(forms, labels, Parse(tuple(forms), labels))


def network_of(model):
    family, encoder = MODELS[model]
    settings = SyntaxSettings(encoder=family["network"]["encoder"] | encoder | {"size": 6})
    torch.manual_seed(0)
    network = build(settings, 5, ("A", "B", "C", "other")).double().eval()
    for weight in network.parameters():
        torch.nn.init.normal_(weight, std=0.2)
    return network


@pytest.mark.parametrize(
    "model", [m for m in MODELS if MODELS[m][0]["network"]["encoder"]["kind"] != "lstm"]
)
def test_the_batched_encoder_matches_recursion(model):
    network, rng = network_of(model), random.Random(1)
    trees = [random_tree(rng) for _ in range(7)]

    def state(tree, i, j):
        if j == i + 1:
            return network.cell.words(network.words(tree.forms[i:j]))
        k = next(k for k in range(i + 1, j) if {(i, k), (k, j)} <= set(tree.spans))
        tags = [
            network.tags.get(tree.tags[tree.spans.index(s)], 3) for s in ((i, j), (i, k), (k, j))
        ]
        children = torch.stack([state(tree, i, k), state(tree, k, j)], 1)
        return network.cell(children, torch.tensor([tags])).states

    plain = torch.cat([state(tree, *span) for tree in trees for span in tree.spans])
    plain, batched = network.classifier(plain[:, :6]), network(trees).logits
    torch.testing.assert_close(batched, plain)
    weights = list(network.parameters())
    torch.testing.assert_close(
        *(torch.autograd.grad(x.square().sum(), weights) for x in (batched, plain))
    )


def test_a_sequential_reader_sees_only_its_side_and_no_padding():
    network = network_of("lr-bi-lstm")
    alone = network([["very", "dull"]])
    both = network([["not", "very", "dull"], ["very", "dull"], ["very", "dull", "film"]])
    torch.testing.assert_close(both.logits[1], alone.logits[0])
    torch.testing.assert_close(both.readers[0, 0, 1:], alone.readers[0, 0])
    torch.testing.assert_close(both.readers[1, 2, :2], alone.readers[1, 0])


def test_a_parse_is_binarised_around_its_heads():
    parse = Parse.from_brackets("(S (NP (DT a) (JJ b) (NN c)) (VP (VB d) (RB e) (JJ f)) (. .))")
    tree = TaggedTree.of(parse.words, parse)
    assert dict(zip(tree.spans[7:], tree.tags[7:], strict=True)) == {
        (1, 3): "@NP",
        (0, 3): "NP",
        (3, 5): "@VP",
        (3, 6): "VP",
        (3, 7): "@S",
        (0, 7): "S",
    }
    assert tree.heights[-1] == 4
    assert commonest_tags([tree])[6:8] == ("JJ", "DT")
