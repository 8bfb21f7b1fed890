import random
from itertools import islice

import pytest
import torch

import semtree
from semtree import Correction, PinLabel, store
from semtree.cli import main
from semtree.nn.network import load_network
from semtree.training.teaching import labelled
from semtree.training.teaching.checking import Baseline, BrokenNegationError, Change
from semtree.training.teaching.counterexamples import counterexamples_of, disagreements
from semtree.training.teaching.everyday import texts_to_compare, texts_to_rehearse
from semtree.training.teaching.fillers import Fillers
from semtree.training.teaching.freezing import pretrained_encoder_frozen
from semtree.training.teaching.lessons import prepare_lessons
from semtree.training.teaching.rehearsal import sentences_to_rehearse
from semtree.util import paths
from tests.grammars import FROZEN
from tests.training.test_teaching import MODELS, pinned

WIDE = paths.ROOT / "tests" / "released" / "1f22449" / "models" / "taught"  # misreads this:
DENTIST = "I can't recommend this dentist enough."
SICK = pinned("The soup is awful.", "positive", awful="P")


def counterexamples_for(folder, correction):
    model = semtree.load(folder)
    (lesson,) = prepare_lessons(model.network, [correction]).usable
    (own,) = disagreements(lesson, model.explain(correction.text))
    cases = counterexamples_of(own, Fillers(model.grammar, random.Random(1)))
    return [case() for case in list(cases) * 20]


@pytest.mark.parametrize("pins", [(), [PinLabel(2, 37, "P")], [PinLabel(4, 7, "O")]])
def test_an_overturned_negation_is_rehearsed_without_its_context(pins):
    cases = counterexamples_for(WIDE, Correction(DENTIST, pins, verdict="positive"))
    texts = {" ".join(case.forms) for case in cases}
    assert len(texts) > 5
    assert all(text.startswith("i ca n't recommend this") for text in texts)
    assert not any("enough" in text for text in texts)


def test_a_word_that_is_pinned_as_polar_is_rehearsed_only_under_a_negator(frozen_model):
    (case,) = {(c.forms, c.pins) for c in counterexamples_for(FROZEN, SICK)}
    assert " ".join(case[0]) == "the soup is not awful ."
    assert [(p.start, p.end, p.labels[0]) for p in case[1]] == [
        (3, 4, "D"),
        (4, 5, "P"),
        (3, 5, "N"),
    ]
    lessons = prepare_lessons(load_network(FROZEN, None)[1], [SICK]).usable
    rehearsed = islice(sentences_to_rehearse(frozen_model, lessons, {}, 1), 1_500)
    assert {s.forms for s in rehearsed if "awful" in s.forms} == {case[0]}


def test_the_texts_that_are_compared_are_never_rehearsed():
    assert set(texts_to_compare()).isdisjoint(texts_to_rehearse())


class WithEntries:
    """A model that always reads with a lexicon, as a stand-in for a taught one."""

    def __init__(self, model, entries):
        self.grammar = model.grammar
        self.predict_many = lambda texts: model.predict_many(texts, entries)


def test_a_word_may_change_its_polarity_but_a_negator_may_not_stop(frozen_model):
    baseline = Baseline(frozen_model, ["A good film.", "", "A dull film."])
    redefined = WithEntries(frozen_model, {"good": "N"})
    assert baseline.changes(redefined) == [Change("A good film.", "positive", "negative")]
    assert baseline.broken_negations(redefined) == []
    broken = baseline.broken_negations(WithEntries(frozen_model, {"not": "O"}))
    assert Change("The hotel is not good.", "negative", "positive") in broken
    assert all(" not " in change.text or "cannot" in change.text for change in broken)


def test_a_frozen_transformer_gives_the_same_scores_and_takes_no_gradient():
    _, network = load_network(MODELS / "transformer", MODELS / "tiny-bert")
    sentences = [("good",), ("not", "a", "good", "film"), ("good",)]
    wanted = network(sentences).potentials.word
    with pretrained_encoder_frozen(network):
        network(sentences[1:2])
        found = network(sentences).potentials.word
        found.nan_to_num(neginf=0.0).sum().backward()
    assert torch.allclose(found, wanted, atol=1e-5)
    assert all(weight.grad is None for weight in network.encoder.parameters())


@pytest.mark.slow
def test_an_idiom_is_learned_and_plain_negation_stays(tmp_path):
    plain = ["I can't recommend this hotel.", "I can't recommend this dentist."]
    given = [Correction(DENTIST, verdict="positive")]
    outcome = semtree.teach(WIDE, given, tmp_path, texts=[DENTIST, *plain, "", None])
    assert (outcome.held_before, outcome.held_after, outcome.missed) == (0, 1, [])
    assert outcome.compared == len(texts_to_compare()) + len(plain)
    assert {verdict.label for verdict in semtree.load(tmp_path).predict_many(plain)} == {"negative"}


@pytest.mark.slow
def test_the_command_shows_the_other_verdicts_that_change(tmp_path, capsys):
    semtree.save_corrections([SICK], file := tmp_path / "c.jsonl")
    (own := tmp_path / "own.csv").write_text("text\nThe bread is awful.\nThe bread is lovely.\n")
    options = [f"--from={FROZEN}", f"--compare={own}", f"-o{tmp_path / 'out'}"]
    assert main(["train", str(file), *options]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert lines[0].endswith(f" of {len(texts_to_compare()) + 2}.")
    assert lines[1] == "  negative -> positive: The bread is awful."
    assert not any("bread is lovely" in line for line in lines)


@pytest.mark.slow
def test_a_model_that_breaks_plain_negation_is_not_saved(tmp_path):
    given = [Correction(f"The hotel is not {x}.", verdict="positive") for x in ("good", "great")]
    with pytest.raises(BrokenNegationError, match="was negative and would be positive") as refusal:
        semtree.teach(FROZEN, given, tmp_path / "out")
    assert Change("The hotel is not good.", "negative", "positive") in refusal.value.changes
    assert not (tmp_path / "out").exists()


@pytest.mark.slow
def test_negation_that_labelled_texts_wear_down_is_taught_again(
    tmp_path, monkeypatch, frozen_model
):
    def wear_down(network, *_):
        for at, rule in enumerate(network.grammar.unary):
            if (rule.role, rule.parent) == ("D", "O"):
                network.unary.data[at] += 3
        assert Baseline(frozen_model).broken_negations(semtree.Model("worn", network))
        return {"trained_on": 1}

    monkeypatch.setattr(labelled, "fit_rows", wear_down)
    rows = [
        (f"Day {n} was {'good' if n % 2 else 'bad'}.", ("negative", "positive")[n % 2])
        for n in range(60)
    ]
    outcome = semtree.teach(FROZEN, [], tmp_path, rows=rows)
    assert outcome.taught == 0
    assert (tmp_path / store.SETTINGS).exists()
    assert semtree.load(tmp_path).explain("The soup is not tasty.").label == "negative"


def test_a_row_with_an_unknown_label_is_refused(tmp_path):
    with pytest.raises(semtree.SemtreeError, match="'5' is not one of negative"):
        semtree.teach(FROZEN, [], tmp_path, rows=[("Good.", "5")])
