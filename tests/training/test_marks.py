"""From marked opinions to what is known of a tree, and training on it."""

import json
import re
import subprocess
import sys
from dataclasses import replace

import pytest
import tomli_w
import torch

import semtree
from semtree import SemtreeError
from semtree.chart import TreeDistribution
from semtree.core.settings import NetworkSettings
from semtree.corpora import marks
from semtree.corpora.marks import Mark, MarkedText
from semtree.corpora.reading import Corpora
from semtree.models.semantic.edits import with_entries
from semtree.nn.network import Network, load_network
from semtree.training.data.composed import Composer
from semtree.training.data.examples import Example, sentences_of
from semtree.training.data.held_out import HeldOut
from semtree.training.data.labelled_sources import RATED
from semtree.training.data.marked import MarkReader
from semtree.training.data.teacher import Teacher, taught_examples, unlabelled_texts
from semtree.training.objectives.losses import Objective
from semtree.training.objectives.tree_losses import tree_terms
from semtree.training.recipe import Recipe
from semtree.training.run import semantic
from semtree.training.run.batches import plan, rate_factors
from semtree.training.run.development import Development
from semtree.training.run.weighing import fit_weighing, rated_reviews
from tests.grammars import FEEDBACK, FROZEN, WIDE
from tests.trees import assert_well_formed

ROLES = dict.fromkeys(("clean", "pretty", "best"), "P") | dict.fromkeys(("dirty", "leak"), "N")
SMALL = {"kind": "bilstm", "hidden": 16, "spelling": 4}


def annotated(written, *known, verdict=None, complete=True):
    """Marks stand in «», and their operators in []. Each has a kind and a score in `known`."""
    text = re.sub(r"[«»\[\]]", "", written)

    def place(match):
        start = len(re.sub(r"[«»\[\]]", "", written[: match.start()]))
        return start, start + len(re.sub(r"[«»\[\]]", "", match[0]))

    operators = [place(match) for match in re.finditer(r"\[.*?\]", written)]
    own = []
    for match, (kind, score) in zip(re.finditer("«.*?»", written), known, strict=True):
        start, end = place(match)
        inside = tuple(x for x in operators if start <= x[0] < end) if complete else None
        own.append(Mark((start, end), marks.class_of(score), kind, inside, None, abs(score)))
    return MarkReader(FEEDBACK, ROLES).example(MarkedText(text, verdict, tuple(own), complete))


def known_labels(example):
    (sentence,) = example.sentences
    leaves = (pin for pin in sentence.pins if pin.end == pin.start + 1 and pin.labels[0] != "O")
    return " ".join(f"{sentence.forms[pin.start]}/{pin.labels[0]}" for pin in sorted(leaves))


def tree_losses(examples):
    network = Network(NetworkSettings(closed_classes=True, encoder=SMALL), FEEDBACK).eval()
    sentences = [example.sentences[0] for example in examples]
    with torch.no_grad():
        potentials = network([sentence.forms for sentence in sentences]).potentials
        trees = TreeDistribution(with_entries(potentials, [s.matches for s in sentences]))
        return tree_terms(trees, sentences, [example.label for example in examples])[0]


@pytest.mark.parametrize(
    ("text", "kind", "score", "labels"),
    [
        ("it is «[not] very clean»", "opinion", -2, "not/D very/M clean/P"),
        ("it is «pretty dirty»", "opinion", -2, "pretty/M dirty/N"),
        ("it is «a bit dirty»", "opinion", -1, "a/M bit/M dirty/N"),
        ("the bed is «[too] soft»", "opinion", -2, "too/T soft/A"),
        ("it is «[not] too soft»", "opinion", 1, "not/D too/T soft/A"),
        ("it is «[not] long enough»", "opinion", -1, "not/D long/A enough/E"),
        ("it «[used to] be clean»", "opinion", -2, "used/C to/C clean/P"),
        ("«[Lidl] is cheaper»", "opinion", -1, "lidl/C cheaper/P"),
        ("it «does the job right»", "opinion", 1, "job/G right/G"),
        ("there is «[no] lift»", "event", -2, "no/D lift/A"),
        ("there was «[no] queue»", "event", 1, "no/D queue/U"),
        ("they «[fixed] the leak»", "event", 1, "fixed/S leak/U"),
        ("they «charged me twice»", "event", -2, "charged/U me/U twice/U"),
        ("I «[wish] it were clean»", "request", -1, "wish/W it/A were/A clean/A"),
        ("«add dark mode»", "request", -1, "add/R dark/R mode/R"),
        ("«Is it dirty? [Not at all]».", "opinion", 2, "dirty/N not/K at/K all/K"),
        ("«I thought it was clean. [It wasn't]».", "opinion", -2, "clean/P it/K was/K n't/K"),
        ("«Is it clean? Yes».", "opinion", 2, "clean/P yes/Y"),
        ("«[People say] it is dirty»", "aside", -2, "people/H say/H dirty/N"),
        ("«[I was afraid] it was dirty»", "aside", -2, "afraid/F dirty/N"),
        ("«[If] it is dirty», call", "aside", -2, "if/I dirty/N"),
        ("«[Is] it clean»?", "aside", 2, "clean/P ?/Q"),
        ("I went to «Best Buy»", "aside", 3, "best/P buy/L"),
        ("My kitchen is «dirty»", "aside", -2, "kitchen/J dirty/N"),
    ],
)
def test_a_mark_gives_its_words_roles_and_has_a_tree(text, kind, score, labels):
    verdict = "neutral" if kind == "aside" else marks.class_of(score)
    example = annotated(text, (kind, score), verdict=verdict)
    assert known_labels(example) == labels
    assert tree_losses([example]).isfinite().all()


def test_no_tree_of_another_verdict_agrees_with_a_mark():
    event = annotated("they «charged me twice»", ("event", -2), verdict="positive")
    unreal = annotated("it «[could] be clean»", ("opinion", -1), verdict="neutral")
    assert not tree_losses([event, unreal]).isfinite().any()


def test_degree_words_are_taken_out_of_the_strength_that_a_word_learns():
    (opinion,) = annotated("«a bit dirty»", ("opinion", -1)).sentences[0].opinions
    assert opinion.strength == pytest.approx(1 / 0.6)


def test_but_settles_marks_that_disagree_unless_the_verdict_says_otherwise():
    given = "«clean» beds but «dirty» floors", ("opinion", 2), ("opinion", -2)
    assert known_labels(annotated(*given)) == "clean/P but/+ dirty/N"
    assert known_labels(annotated(*given, verdict="positive")) == "clean/P dirty/N"


def test_unmarked_words_are_neutral_only_where_marks_are_complete():
    whole, partial = (
        annotated("nice beds, «clean» floors", ("opinion", 2), complete=x) for x in (True, False)
    )
    assert [len(e.sentences[0].pins) for e in (whole, partial)] == [5, 1]
    negated = annotated("not very «clean»", ("opinion", -2), complete=False)
    assert not negated.sentences[0].pins


def test_marks_need_the_feedback_grammar():
    with pytest.raises(SemtreeError, match="need the feedback grammar"):
        MarkReader(WIDE, ROLES)


def test_split_contractions_are_rejoined_and_marks_follow(tmp_path, monkeypatch):
    text = "Well , it isn ' t clean ( at all ) ."
    mark = {"label": "negative", "opinion": [18, 23], "target": [7, 9]}
    (tmp_path / "opinions").mkdir()
    (tmp_path / "opinions/x_train.jsonl").write_text(json.dumps({"text": text, "opinions": [mark]}))
    monkeypatch.setattr(marks, "TRAINING_FILES", ["x"])
    (found,) = marks.opinions(Corpora(tmp_path))
    assert found.text == "Well, it isn't clean (at all)."
    assert [found.text[slice(*x)] for x in found.marks[0][::4]] == ["clean", "it"]


def test_composed_sentences_have_trees():
    composer = Composer.from_templates(FEEDBACK, seed=3)
    examples = [composer.example() for _ in range(600)]
    assert tree_losses(examples).isfinite().float().mean() >= 0.99
    shown = {pin.labels[0] for example in examples for pin in example.sentences[0].pins}
    assert shown >= set("DISMTCHFQLKY")


def toy_recipe(**changes):
    network = {"grammar": "feedback", "closed_classes": True, "discourse": True, "head_width": 16}
    settings = {
        "name": "toy",
        "lexicon": "guided",
        "epochs": 4,
        "batch_size": 16,
        "learning_rate": 0.01,
        "head_learning_rate": 0.01,
        "network": network | {"target_width": 8, "strength": True, "encoder": SMALL},
        "losses": {"trees": 1, "pinned_roles": 1, "targets": 1, "strength": 1},
    }
    return Recipe.model_validate(settings | changes)


def test_the_weighing_learns_which_sentence_the_rating_follows():
    _, network = load_network(FROZEN, None)
    good, bad = "The film is wonderful.", "The film is awful."
    reviews = [
        Example(sentences_of(f"{first} {last}"), label, maybe_neutral=True)
        for first, last, label in [(good, bad, 0), (bad, good, 2)]
    ]
    rules = network.binary.tolist()
    fit_weighing(network, reviews)
    assert Development(network, reviews).accuracy() == 100
    fit_weighing(network, reversed_ := [replace(e, label=2 - e.label) for e in reviews])
    assert Development(network, reversed_).accuracy() == 100
    assert network.binary.tolist() == rules


def test_rated_reviews_are_middling_and_leave_lounges_out(tmp_path):
    text = "It was fine. " * 9
    rows = [{"stars": 1}, {"stars": 2}, {"stars": 4}, {"rating_of_10": 4, "part": "lounge"}]
    rows += [{"rating_of_10": 8, "part": "lounge"}]
    for name in (*(f"text/{x}" for x in RATED), "extra/imdb_counterfactual_train"):
        lines = [json.dumps(row | {"text": f"{text}{at}"}) for at, row in enumerate(rows)]
        (path := tmp_path / f"{name}.jsonl").parent.mkdir(exist_ok=True)
        path.write_text("\n".join(lines))
    found = rated_reviews(Corpora(tmp_path), 99, HeldOut())
    assert {(e.sentences[-1].forms[-1], e.label) for e in found} == {("1", 0), ("2", 2)}
    for path in tmp_path.glob("*/*.jsonl"):
        path.write_text(json.dumps({"text": "Too short.", "stars": 2}))
    with pytest.raises(SemtreeError, match="no rated reviews"):
        rated_reviews(Corpora(tmp_path), 99, HeldOut())


def test_a_cost_falls_on_opinion_words_alone():
    network = Network(NetworkSettings(encoder=SMALL), FEEDBACK)
    before = network.unary.tolist()
    semantic.bias_rules(network, toy_recipe(opinion_word_cost=1.0))
    pairs = zip(FEEDBACK.unary, before, network.unary.tolist(), strict=True)
    assert {rule.parent for rule, old, new in pairs if new < old} == set("PNAGBVURZ")


def test_a_bonus_goes_to_an_expression_once_whatever_its_length():
    network = Network(NetworkSettings(encoder=SMALL), FEEDBACK)
    before = network.binary.tolist()
    semantic.bias_rules(network, toy_recipe(expression_bonus=1.0))
    pairs = zip(FEEDBACK.binary, before, network.binary.tolist(), strict=True)
    raised = {str(rule) for rule, old, new in pairs if new > old}
    assert {"U U -> N", "G G -> P", "W A -> N"} <= raised
    assert raised.isdisjoint({"U U -> U", "D P -> N", "P O -> P", "H P -> O"})


@pytest.mark.slow
def test_marks_teach_opinions_and_targets_and_a_teacher_passes_them_on(
    toy_corpus, tmp_path, monkeypatch
):
    sources = {"feedback": 3, "opinions": 0.2, "tweets": 0.2, "ratings": 0.1, "composed": 0.002}
    semantic.train(toy_recipe(sources=sources | {"sst": 0.2}), toy_corpus, tmp_path / "teacher")
    taught = toy_recipe(teacher=str(tmp_path / "teacher"), sources={"taught": 6})
    semantic.train(taught, toy_corpus, tmp_path / "student")
    for name in ("teacher", "student"):
        found = semtree.load(tmp_path / name).explain("The plot was not very good.")
        assert_well_formed(found)
        pairs = [(o.label, o.text, o.target.text) for o in found.opinions]
        assert pairs == [("negative", "not very good", "plot")]
    monkeypatch.delattr("semtree.models.semantic.model.Model.load")  # the marks were saved
    teacher = Teacher(taught.teacher, "cpu", None, tmp_path / "student")
    texts = unlabelled_texts(Corpora(toy_corpus), 16_000, HeldOut())
    assert len(taught_examples(teacher, texts, FEEDBACK)) == len(texts) > 40


def test_the_teacher_never_sees_a_development_text(toy_corpus):
    held_out = HeldOut([Example(sentences_of("The plot was not very good."), 0)])
    for own, seen in ((HeldOut(), True), (held_out, False)):
        texts = unlabelled_texts(Corpora(toy_corpus), 16_000, own)
        assert any("plot was not very good" in text for text in texts) == seen


@pytest.mark.slow
def test_two_processes_share_a_run(toy_corpus, tmp_path):
    recipe = toy_recipe(sources={"feedback": 3}).model_dump(exclude_none=True)
    (tmp_path / "toy.toml").write_text(tomli_w.dumps(recipe))
    launch = "-m", "torch.distributed.run", "--nproc-per-node=2", "--master-addr=127.0.0.1"
    train = "train", tmp_path / "toy.toml", "--data", toy_corpus, "-o", tmp_path / "shared"
    subprocess.run([sys.executable, *launch, "-m", "semtree", *train], check=True)
    model = semtree.load(tmp_path / "shared")
    texts = "The plot was very good.", "The plot was not very good."
    assert [verdict.label for verdict in model.predict_many(texts)] == ["positive", "negative"]


def test_a_margin_changes_the_loss_of_marked_texts_alone():
    torch.manual_seed(0)
    network = Network(NetworkSettings(encoder=SMALL), FEEDBACK).eval()
    marked = annotated("They «charged me twice».", ("event", -2))
    unmarked = Example(sentences_of("They charged me twice."), 0)

    def loss(example, margin):
        recipe = toy_recipe(expression_margin=margin)
        return Objective(recipe, FEEDBACK, {})(network, [example]).item()

    assert loss(unmarked, 2.0) == loss(unmarked, 0.0)
    assert loss(marked, 2.0) != pytest.approx(loss(marked, 0.0))


def test_the_last_epoch_has_its_own_sources_and_rises_to_its_own_rate():
    first, last = (Example(sentences_of(text), 1) for text in ("First.", "Last."))
    recipe = toy_recipe(epochs=3, restart=0.5, sources={"sst": 1}, final_sources={"written": 2})
    epochs = plan({"sst": [(first,)], "written": [(last,)]}, recipe)
    assert epochs == [[[first]], [[first]], [[last, last]]]
    factors = rate_factors(recipe, 60, 40)
    assert (max(factors[:40]), max(factors[40:])) == (1.0, 0.5)
    assert factors[39] < 0.05


def test_a_text_that_shares_a_longer_sentence_with_a_held_out_one_is_known():
    held_out = HeldOut([Example(sentences_of("Great. The crew lost both of our bags."), 0)])

    def overlaps(text):
        return held_out.overlaps(Example(sentences_of(text), None).forms)

    assert overlaps("Awful! the crew lost both of our bags.")
    assert not overlaps("Great. The crew found both of our bags.")
