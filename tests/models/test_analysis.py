"""Each question of the workbench, against a list of all trees."""

import math
from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

import semtree
from semtree import PinLabel, SemtreeError, SwitchOff
from semtree.chart import TreeDistribution
from semtree.core.grammar.definition import CLASSES, LABELS
from semtree.nn.network import Network
from semtree.render import charts
from tests.enumeration import Enumeration, log_total, random_potentials
from tests.grammars import EXTENDED, GLUE, ROLES, SENTIMENT, polarity
from tests.trees import assert_well_formed, leaf_labels

WORDS = ["a", "b", "c"]  # word n is at character 2n
seeds = st.integers(0, 10_000)


class World:
    """An analysis of three words with random potentials, and all its trees."""

    def __init__(self, model, seed, scale=1.5):
        potentials = random_potentials(EXTENDED, [len(WORDS)], seed, scale)
        real = model.analyse(WORDS)
        floats = potentials.with_parts(*(part.float() for part in potentials.parts))
        (batch,) = real._batches
        batch = batch._replace(reading=batch.reading._replace(potentials=floats))
        self.analysis = replace(real, _batches=(batch,))
        self.listing = Enumeration(floats, 0)
        self.trees = self.listing.rooted(EXTENDED.roots)
        self.calibrate = model._network.pooling.sentences

    def probabilities(self, trees):
        totals = [log_total(self.of(label, trees)) for label in CLASSES]
        return dict(zip(CLASSES, self.calibrate(torch.tensor(totals)).exp().tolist(), strict=True))

    def of(self, label, trees=None):
        return [t for t in (self.trees if trees is None else trees) if polarity(t[0]) == label]

    def under(self, edit):
        if isinstance(edit, SwitchOff):
            rules = {"binary": EXTENDED.binary, "unary": EXTENDED.unary}
            return [
                tree
                for tree in self.trees
                if not any(p[0] in rules and rules[p[0]][p[1]].kind == edit.kind for p in tree[2])
            ]
        span = (edit.start // 2, edit.end // 2)
        return [t for t in self.trees if nodes(t).get(span, "?").startswith(edit.label)]


def nodes(tree):
    return {(p[1], p[2]): LABELS[p[3]] for p in tree[2] if p[0] == "node"}


def nodes_of(node):
    return {(i, j - 1): found.label for (i, j), found in node.by_words().items()}


def best(trees):
    return nodes(max(trees, key=lambda tree: tree[1]))


WORD_PINS = [PinLabel(2 * at, 2 * at + 1, role) for at in range(3) for role in ROLES]
PHRASE_PINS = [PinLabel(start, start + 3, label) for start in (0, 2) for label in "PNO"]
SWITCHES = [SwitchOff(kind) for kind in EXTENDED.switches]


@given(seed=seeds, edit=st.sampled_from(WORD_PINS + PHRASE_PINS + SWITCHES))
def test_an_edit_gives_the_verdict_and_tree_of_the_trees_that_obey_it(model, seed, edit):
    world = World(model, seed)
    explanation, trees = world.analysis.edited(edit).explanation, world.under(edit)
    assert explanation.probabilities == pytest.approx(world.probabilities(trees), abs=1e-4)
    assert nodes_of(explanation.sentences[0].tree) == best(world.of(explanation.label, trees))
    assert_well_formed(explanation)


@given(seed=seeds, label=st.sampled_from(CLASSES))
def test_the_best_tree_of_each_label(model, seed, label):
    world = World(model, seed)
    assert nodes_of(world.analysis.best_tree(label)) == best(world.of(label))


@given(seed=seeds, k=st.sampled_from([1, 7, 60]))
def test_top_trees(model, seed, k):
    world = World(model, seed)
    shares = world.probabilities(world.trees)
    totals = {label: log_total(world.of(label)) for label in CLASSES}
    expected = sorted(
        (
            (shares[polarity(t[0])] * math.exp(t[1] - totals[polarity(t[0])]), nodes(t))
            for t in world.trees
        ),
        key=lambda pair: -pair[0],
    )[:k]
    found = world.analysis.top_trees(k)
    assert [p for _, p in found] == pytest.approx([p for p, _ in expected], rel=1e-3)
    assert [nodes_of(tree) for tree, _ in found] == [tree for _, tree in expected]


@given(seed=seeds, grammar=st.sampled_from([SENTIMENT, EXTENDED, GLUE]), words=st.integers(1, 4))
def test_asking_for_more_trees_than_exist_gives_them_all(seed, grammar, words):
    potentials = random_potentials(grammar, [words], seed, forbidden=0.3)
    scores = sorted((t[1] for t in Enumeration(potentials, 0).rooted(grammar.roots)), reverse=True)
    found = TreeDistribution(potentials).top_k(100, torch.zeros(len(grammar.labels)))
    assert [score for score, _ in found] == pytest.approx(scores[:100])


@given(seed=seeds)
def test_span_marginals(model, seed):
    world = World(model, seed)
    label = world.analysis.explanation.label
    expected = np.zeros((3, 3, len(LABELS)))
    roots = [root for root in EXTENDED.roots if polarity(root) == label]
    for (name, *index), share in world.listing.marginals(roots).items():
        if name == "node":
            expected[tuple(index)] = share
    np.testing.assert_allclose(world.analysis.span_marginals().probabilities, expected, atol=1e-6)


@given(seed=seeds, scale=st.sampled_from([0.5, 3.0]), forced=st.booleans())
def test_the_smallest_flip_is_the_likeliest_of_the_smallest_kind(model, seed, scale, forced):
    world = World(model, seed, scale)
    analysis, pins = world.analysis, WORD_PINS
    if forced:  # with every word pinned, only a rule or a phrase is left to change
        pinned = [PinLabel(0, 1, "D"), PinLabel(2, 3, "P"), PinLabel(4, 5, "N")]
        for pin in pinned:
            world.trees = world.under(pin)
        analysis, pins = analysis.edited(*pinned), []
    target = analysis.explanation.opposite

    def flips(edit):
        shares = world.probabilities(world.under(edit))
        return shares[target] > 0 and max(shares, key=shares.get) == target

    sizes = ([edit for edit in edits if flips(edit)] for edits in (pins, SWITCHES, PHRASE_PINS))
    smallest = next(filter(None, sizes), [])
    found = analysis.smallest_flip()
    assert (found is None) == (not smallest)
    if found:
        assert found in smallest
        most = max(log_total(world.under(edit)) for edit in smallest)
        assert log_total(world.under(found)) == pytest.approx(most)
        assert analysis.edited(found).explanation.label == target


@pytest.mark.parametrize(
    "text",
    [
        "The soup was good.",
        "I bought this kettle. It is terribly noisy. The lid broke.",
        "The room was awful. The bed was bad. The view was nice. The staff were rude.",
    ],
)
def test_a_text_is_flipped_by_edits_that_are_all_needed(frozen_model, text):
    analysis = frozen_model.analyse(text)
    target, edits = analysis.explanation.opposite, analysis.text_flip()
    assert analysis.edited(*edits).explanation.label == target
    for spared in edits:
        others = (edit for edit in edits if edit != spared)
        assert analysis.edited(*others).explanation.label != target
    with pytest.raises(SemtreeError, match="already"):
        analysis.text_flip(analysis.explanation.label)


def test_a_text_of_very_many_like_sentences_has_no_small_flip(frozen_model):
    assert frozen_model.analyse("The room was awful. " * 40).text_flip() is None


@given(seed=seeds)
def test_the_account_holds_expected_scores_and_entropy(model, seed):
    world = World(model, seed)
    account = world.analysis.account()

    def difference(measure):
        """The expectation under the verdict, less that under the runner-up."""
        means = []
        for label in (account.label, account.against):
            total = log_total(trees := world.of(label))
            means.append(sum(math.exp(t[1] - total) * measure(t, total) for t in trees))
        return pytest.approx(means[0] - means[1], abs=1e-5)

    def score_of(*names):
        return lambda tree, _: world.listing._score([p for p in tree[2] if p[0] in names])

    assert account.total("entropy") == difference(lambda tree, total: total - tree[1])
    assert account.total("word") == difference(score_of("word", "side"))
    assert account.total("rule") == difference(score_of("binary", "unary"))
    assert account.total("context", "phrase", "bracketing") == difference(score_of("node"))
    shares = world.probabilities(world.trees)
    log_odds = math.log(shares[account.label] / shares[account.against])
    assert sum(c.value for c in account.contributions) == pytest.approx(log_odds, abs=1e-4)
    assert sum(value for _, value in charts.bars(account)) == pytest.approx(log_odds, abs=1e-4)
    assert 0 < account.bypass_share < 1


def test_calibration_is_the_temperature_and_nothing_else(model):
    sharpness, _, sharpness_of_documents = model._network.pooling.calibration.tolist()
    account = model.analyse("It is pretty, but it is useless.").account()
    assert {account.label, account.against} == {"positive", "negative"}
    raw = account.log_odds - account.total("calibration")
    assert account.log_odds == pytest.approx(raw * math.exp(sharpness), abs=1e-4)

    account = model.analyse("It is pretty. It is useless. I hate it.").account()
    sharpness = sharpness_of_documents + model._network.pooling.log_sharpness.item()
    assert [c.name for c in account.contributions[:2]] == ["It is pretty.", "It is useless."]
    expected = account.total("sentence") * math.exp(sharpness)
    assert account.log_odds == pytest.approx(expected, abs=1e-4)


def test_no_question_runs_the_encoder_or_changes_the_analysis(model, monkeypatch):
    analysis = model.analyse("Fine. The soup was not bad.")
    first = analysis.explanation
    monkeypatch.setattr(Network, "forward", lambda *_: pytest.fail("the encoder ran"))
    edited = analysis.with_lexicon({"soup": "O"}).edited(PinLabel(23, 26, "P"))
    assert edited.explanation.sentences[1].label == "negative"
    assert edited.explanation.to_dict()["edits"] == [
        {"edit": "pin", "start": 23, "end": 26, "label": "P"}
    ]
    assert edited.top_trees(2, sentence=1)[0].tree == edited.best_tree("negative", 1)
    assert edited.span_marginals(1).words == ("The", "soup", "was", "not", "bad", ".")
    assert (
        edited.edited(edited.smallest_flip(sentence=1)).explanation.sentences[1].label == "positive"
    )
    assert edited.account(1).label == "negative"
    assert analysis.with_lexicon(None).explanation == first


def test_a_pin_beats_the_closed_classes_an_entry_and_an_earlier_pin(model):
    analysis = model.analyse("The soup was good.", {"good": "N"})
    pins = PinLabel(9, 12, "P"), PinLabel(9, 12, "D"), PinLabel(13, 17, "P")
    explanation = analysis.edited(*pins).explanation
    assert (leaf_labels(explanation)["was"], leaf_labels(explanation)["good"]) == ("D", "P")
    assert (explanation.label, explanation.edits) == ("negative", pins[1:])


def test_edits_that_leave_no_tree_give_way_and_are_named(model):
    analysis = model.analyse("The soup was good.")
    crossing = analysis.edited(PinLabel(0, 12, "O"), PinLabel(9, 17, "P")).explanation
    assert_well_formed(crossing)
    assert len(crossing.warnings) == 1
    assert "pin that makes" in crossing.warnings[0]
    pinned = analysis.edited(PinLabel(0, 8, "O"), SwitchOff("propagation")).explanation
    assert "overruled" in pinned.warnings[0]


def test_a_label_with_no_tree(model):
    analysis = model.analyse("Good", {"good": "P"})
    assert analysis.explanation.probabilities["negative"] == 0
    assert (analysis.best_tree("negative"), analysis.account()) == (None, None)
    assert analysis.smallest_flip() is None
    assert [p for _, p in analysis.top_trees()] == pytest.approx([1])


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda a: a.edited(PinLabel(1, 3, "P")), "not whole words"),
        (lambda a: a.edited(PinLabel(4, 13, "P")), "of one sentence"),
        (lambda a: a.edited(PinLabel(0, 8, "D")), "no phrase can be negator"),
        (lambda a: a.edited(PinLabel(0, 3, "P+")), "no word can be"),
        (lambda a: a.edited(PinLabel(0, 3, "X")), "not a label"),
        (lambda a: a.edited(SwitchOff("glue")), "no glue rules"),
        (lambda a: a.edited("negation"), "PinLabel or a SwitchOff"),
        (lambda a: a.best_tree("good"), "not one of"),
        (lambda a: a.top_trees(0), "from 1 to"),
        (lambda a: a.account(2), "no sentence 2"),
    ],
)
def test_a_bad_question(model, ask, message):
    with pytest.raises(SemtreeError, match=message):
        ask(model.analyse("Not good. Bad."))


def test_the_longest_sentence_can_be_questioned(model):
    analysis = model.analyse(["not", "good", "but", "fine", ","] * 16)
    assert len(analysis.top_trees(20)) == 20
    assert math.isfinite(analysis.account().bypass_share)


def test_the_rules_and_the_lexicon_can_be_read(model, paper_model):
    assert (len(paper_model.rules), len(model.rules)) == (62, 78)
    assert ("negation", ("D", "P"), "N") in [rule[:3] for rule in model.rules]
    word, *completions = model.look_up("Wonder")
    assert (word.word, word.listed) == ("wonder", ())
    assert next(b for b in completions if b.word == "wonderful").roles["P"] > 0.8
    assert {"not", "never"} <= {b.word for b in model.look_up("negator") if b.listed == ("D",)}
    assert semtree.load("bilstm-glue").roles == ("P", "N", "O")


@pytest.mark.parametrize("lexicon", [{}, {"cold": "P"}])
def test_a_words_effect_is_that_of_an_entry_that_makes_it_neutral(model, lexicon):
    analysis = model.analyse("Cold soup, but not bad", lexicon)
    label = analysis.explanation.label
    effects = analysis.word_effects()
    assert [effect.text for effect in effects] == ["Cold", "soup", ",", "but", "not", "bad"]
    assert max(effect.fall for effect in effects) > 0.1
    for effect in effects:
        neutral = analysis.with_lexicon(lexicon | {effect.text.lower(): "O"}).explanation
        fall = analysis.explanation.probabilities[label] - neutral.probabilities[label]
        assert effect.fall == pytest.approx(fall, abs=1e-4)
