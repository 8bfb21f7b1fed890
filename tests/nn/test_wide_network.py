"""What the wide grammar forbids, and the parts of the network that came with it."""

import pytest
import torch

from semtree import PinLabel, render
from semtree.core.settings import NetworkSettings
from semtree.models.semantic.model import Model
from semtree.nn.heads.constraints import Constraints
from semtree.nn.heads.pooling import DiscoursePooling
from semtree.nn.network import Network
from tests.grammars import WIDE
from tests.trees import assert_well_formed, leaf_labels

SETTINGS = NetworkSettings(
    closed_classes=True,
    discourse=True,
    target_width=4,
    encoder={"kind": "bilstm", "hidden": 4, "spelling": 4},
)


@pytest.fixture
def network():
    torch.manual_seed(0)
    return Network(SETTINGS, WIDE).eval()


def possible_roles(text, at):
    allowed = Constraints(WIDE).roles([text.split()])[0, at].isfinite()
    return {role for role, ok in zip(WIDE.roles, allowed, strict=True) if ok}


def possible_labels(text):
    words = text.split()
    blank = torch.zeros(1, len(words), len(words), len(WIDE.labels))
    allowed = Constraints(WIDE).limit_widths(blank, [words])[0, 0, -1].isfinite()
    return {label for label, ok in zip(WIDE.symbols, allowed, strict=True) if ok}


def test_roles_depend_on_the_word_and_on_its_phrase():
    assert possible_roles("a pretty mess", 1) == {*"PNOMAGB"}
    assert possible_roles("a pretty mess", 0) == {*"OAGB"}
    assert possible_roles("a , b", 1) == {"O"}
    assert not possible_roles("a but b", 1) & {*WIDE.parts}
    assert "D" in possible_roles("not good", 0)
    assert possible_roles("not only good", 0) == {"O"}
    assert "C" in possible_roles("used to be", 0) - possible_roles("used it", 0)


def test_parts_are_short_and_only_listed_phrases_are_operators():
    assert possible_labels("a b c") >= {*"AGB"}
    assert possible_labels("a b c d") & {*"AGB"} == {"A"}
    assert "D" in possible_labels("far from") - possible_labels("far away")


def test_an_entry_overrides_the_whole_expression_around_its_word(network):
    with torch.no_grad():
        network.heads.word.bias[WIDE.role_index["B"]] = 12
    model = Model("toy", network)
    assert set(leaf_labels(model.explain("came right off")).values()) == {"B"}
    found = model.explain("came right off", {"off": "P"})
    assert leaf_labels(found) == {"came": "O", "right": "O", "off": "P"}


@pytest.mark.parametrize(
    ("entries", "step"),
    [
        ({"zap": "shifter", "mud": "N"}, "“zap” takes “mud” away, which is positive."),
        ({"zap": "excess", "mud": "P"}, "“zap” makes “mud” more than is good, which is negative."),
        ({"zap": "degree", "mud": "P"}, "“zap” only says how much, so “mud” decides."),
    ],
)
def test_a_lexicon_can_give_the_new_roles(network, entries, step):
    found = Model("toy", network).explain("zap mud", entries)
    assert_well_formed(found)
    assert step in render.reasoning(found.sentences[0].tree)


def test_an_operator_of_several_words_is_drawn_and_quoted_as_one(network):
    analysis = Model("toy", network).analyse("far from good", {"good": "P"})
    found = analysis.edited(PinLabel(0, 3, "D"), PinLabel(0, 8, "D")).explanation
    assert "“far from” negator" in render.to_text(found)
    assert "“far from” reverses “good”, which makes it negative." in render.to_text(found)


def test_spelling_tells_unknown_words_apart(network):
    first, second = network.encoder([["qqxzzvjw"], ["jjwvkkqx"]]).top
    assert not torch.allclose(first, second)


def test_a_turn_outweighs_the_sentence_before_it_but_not_in_another_review():
    pooling, verdicts = DiscoursePooling(1), torch.full((4, 3), 1 / 3).log()
    turns = torch.tensor([[0.0, 0.0], [0.0, 0.0], [0.0, 1.0], [0.0, 0.0]])
    plain = pooling(verdicts, 0 * turns, torch.tensor([4])).weights
    turned = pooling(verdicts, turns, torch.tensor([4])).weights
    assert turned[2] > plain[2]
    assert turned[1] < plain[1]
    apart = (pooling(verdicts, x, torch.tensor([2, 2])).weights[:2] for x in (turns, 0 * turns))
    assert torch.allclose(*apart)


@pytest.mark.parametrize("facts", [1, 10, 200])
def test_no_number_of_facts_drowns_an_opinion(facts):
    verdicts = torch.tensor([[0.15, 0.8, 0.05]] * facts + [[0.01, 0.01, 0.98]]).log()
    pooled = DiscoursePooling(1)(verdicts, torch.zeros(facts + 1, 2), torch.tensor([facts + 1]))
    assert pooled.weights[-1] > 0.8
    assert pooled.log_probabilities.argmax() == 2
