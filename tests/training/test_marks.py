"""From marked opinions to what is known of a tree, and training on it."""

import json
from dataclasses import replace

import pytest
import torch

import semtree
from semtree import SemtreeError
from semtree.chart import TreeDistribution
from semtree.core.settings import NetworkSettings
from semtree.corpora.opinions import Mark, MarkedSentence, marked_sentences
from semtree.corpora.reading import Corpora
from semtree.models.semantic.edits import with_entries
from semtree.nn.network import Network, load_network
from semtree.training.data import teacher_trees
from semtree.training.data.composed import Composer
from semtree.training.data.everyday_sources import RATED
from semtree.training.data.examples import Example, Sentence, sentences_of
from semtree.training.data.marks import Annotator
from semtree.training.data.opinion_words import OpinionWords
from semtree.training.data.unlabelled import Teacher, unlabelled_sentences
from semtree.training.objectives.tree_losses import tree_terms
from semtree.training.recipe import Recipe
from semtree.training.run import semantic
from semtree.training.run.development import Development
from semtree.training.run.weighing import fit_weighing, rated_reviews
from tests.grammars import EXTENDED, FROZEN, WIDE
from tests.trees import assert_well_formed

POLAR = dict.fromkeys(("clean", "nice", "pretty"), "positive")
POLAR |= dict.fromkeys(("dirty", "leak", "terribly"), "negative")
WORDS = OpinionWords(
    POLAR, likely=frozenset({"nice"}), certain=frozenset({"nice"}), plain=frozenset({"room"})
)
SMALL = {"kind": "bilstm", "hidden": 16, "spelling": 4}


def annotated(text, *marks):
    """Each mark is a polarity and its words."""
    forms = tuple(text.split())

    def place(words):
        start = text[: text.index(words)].count(" ")
        return start, start + len(words.split())

    own = tuple(Mark(polarity, words and place(words), None) for polarity, words in marks)
    return Annotator(WIDE, WORDS).example(MarkedSentence(forms, own, alone=True))


def known_labels(example):
    (sentence,) = example.sentences
    leaves = (pin for pin in sentence.pins if pin.end == pin.start + 1 and "O" not in pin.labels)
    return " ".join(f"{sentence.forms[pin.start]}/{pin.labels[0]}" for pin in leaves)


def tree_losses(examples):
    network = Network(NetworkSettings(closed_classes=True, encoder=SMALL), WIDE).eval()
    sentences = [example.sentences[0] for example in examples]
    with torch.no_grad():
        potentials = network([sentence.forms for sentence in sentences]).potentials
        trees = TreeDistribution(with_entries(potentials, [s.matches for s in sentences]))
        return tree_terms(trees, sentences, [example.label for example in examples])[0]


@pytest.mark.parametrize(
    ("text", "polarity", "words", "labels"),
    [
        ("it is not very clean", "negative", "clean", "not/D very/M clean/P"),
        ("it is pretty dirty", "negative", "pretty dirty", "pretty/M dirty/N"),
        ("it is terribly clean", "positive", "clean", "terribly/M clean/P"),
        ("there is no lift", "negative", "no lift", "no/D lift/A"),
        ("there was no queue", "positive", "no queue", "no/D queue/N"),
        ("the bed is too soft", "negative", "soft", "too/T soft/A"),
        ("it is not too soft", "positive", "not too soft", "not/D too/T soft/A"),
        ("it is not long enough", "negative", "not long", "not/D long/A enough/E"),
        ("i wish it were clean", "negative", "clean", "wish/W clean/P"),
        ("it could be longer", "negative", "could be longer", "could/I be/A longer/A"),
        ("they fixed the leak", "positive", "fixed the leak", "fixed/S leak/N"),
        ("it used to be clean", "negative", "clean", "used/C clean/P"),
        ("it is far from clean", "negative", "far from clean", "far/D clean/P"),
        ("it is not only clean", "positive", "clean", "clean/P"),
        ("the knob came off", "negative", "off", "came/B off/B"),
        ("it does the job", "positive", "does the job", "does/G the/G job/G"),
    ],
)
def test_a_mark_is_explained_by_its_construction(text, polarity, words, labels):
    example = annotated(text, (polarity, words))
    assert known_labels(example) == labels
    assert tree_losses([example]).isfinite().all()


def test_but_settles_marks_that_disagree():
    marks = ("positive", "clean"), ("negative", "dirty")
    example = annotated("clean beds but dirty floors", *marks)
    assert (example.label, known_labels(example)) == (0, "clean/P but/+ dirty/N")
    assert annotated("clean beds , dirty floors", *marks).label is None


def test_an_unmarked_polar_word_stays_unknown_and_a_topic_word_is_never_polar():
    pins = annotated("nice beds , clean floors", ("positive", "clean")).sentences[0].pins
    assert {pin.start: pin.labels for pin in pins if pin.start < 2} == {1: ("O",)}
    (pin,) = annotated("the room flooded", ("negative", None)).sentences[0].pins
    assert pin.start == 1
    assert "B" in pin.labels
    assert not {"P", "N"} & set(pin.labels)


def test_a_sure_word_is_not_hidden_where_only_a_polar_verdict_is_known():
    sentence = Sentence(("nice", "room"))
    complaint, fact = (
        Annotator(WIDE, WORDS).with_plain_words(Example((sentence,), x)) for x in (0, 1)
    )
    assert (known_labels(complaint), known_labels(fact)) == ("nice/P", "")


def test_marks_need_the_wide_grammar():
    with pytest.raises(SemtreeError, match="need the wide grammar"):
        Annotator(EXTENDED, WORDS)


def test_split_contractions_are_rejoined_and_marks_follow(tmp_path):
    text = "Well , it isn ' t clean ( at all ) ."
    mark = {"label": "negative", "opinion": [18, 23], "target": [7, 9]}
    (tmp_path / "opinions").mkdir()
    (tmp_path / "opinions" / "x.jsonl").write_text(json.dumps({"text": text, "opinions": [mark]}))
    (found,) = marked_sentences(Corpora(tmp_path), "x")
    assert " ".join(found.forms) == "well , it is n't clean ( at all ) ."
    assert found.marks == (Mark("negative", (5, 6), (2, 3)),)


def test_composed_sentences_have_trees_and_show_every_role():
    composer = Composer.from_templates(WIDE, seed=3)
    examples = [composer.example() for _ in range(1_500)]
    assert tree_losses(examples[:400]).isfinite().float().mean() >= 0.99
    shown = {pin.labels[0] for example in examples for pin in example.sentences[0].pins}
    assert shown >= set(WIDE.roles)


def wide_recipe(**changes):
    network = {"grammar": "wide", "closed_classes": True, "discourse": True, "head_width": 16}
    settings = {
        "name": "toy",
        "lexicon": "guided",
        "epochs": 4,
        "batch_size": 16,
        "learning_rate": 0.01,
        "head_learning_rate": 0.01,
        "network": network | {"target_width": 8, "encoder": SMALL},
        "losses": {"trees": 1, "pinned_roles": 1, "targets": 1},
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
    found = rated_reviews(Corpora(tmp_path), 99)
    assert {(e.sentences[-1].forms[-1], e.label) for e in found} == {("1", 0), ("2", 2)}
    for path in tmp_path.glob("*/*.jsonl"):
        path.write_text(json.dumps({"text": "Too short.", "stars": 2}))
    with pytest.raises(SemtreeError, match="no rated reviews"):
        rated_reviews(Corpora(tmp_path), 99)


def test_a_cost_falls_on_opinion_words_alone():
    network = Network(NetworkSettings(grammar="wide", encoder=SMALL), WIDE)
    before = network.unary.tolist()
    semantic.charge_opinion_words(network, 1.0)
    pairs = zip(WIDE.unary, before, network.unary.tolist(), strict=True)
    assert {rule.parent for rule, old, new in pairs if new < old} == set("PNAGB")


@pytest.mark.slow
def test_marks_teach_opinions_and_targets_and_a_teacher_passes_them_on(
    toy_corpus, tmp_path, monkeypatch
):
    sources = {"opinions": 1, "complaints": 1, "tweets": 0.2, "ratings": 0.1, "composed": 0.002}
    semantic.train(wide_recipe(sources=sources | {"sst": 0.2}), toy_corpus, tmp_path / "teacher")
    taught = wide_recipe(
        teacher=str(tmp_path / "teacher"), sources={"taught": 5, "taught_operators": 1}
    )
    semantic.train(taught, toy_corpus, tmp_path / "student")
    for name in ("teacher", "student"):
        found = semtree.load(tmp_path / name).explain("The plot was not very good.")
        assert_well_formed(found)
        pairs = [(o.label, o.text, o.target.text) for o in found.opinions]
        assert pairs == [("negative", "not very good", "plot")]
    monkeypatch.delattr(teacher_trees, "load_network")  # the labels were saved
    teacher = Teacher(taught.teacher, "cpu", None, tmp_path / "student")
    sentences = unlabelled_sentences(Corpora(toy_corpus), 16_000)
    assert len(teacher_trees.taught_examples(teacher, sentences, WIDE)) == 49
