"""What the training examples say is true, and is something the grammar can say."""

from dataclasses import replace

import pytest
import torch

from semtree import SemtreeError
from semtree.chart import Potentials, TreeDistribution
from semtree.core.parse import Parse
from semtree.corpora.reading import Corpora
from semtree.models.semantic.edits import with_entries, with_pins
from semtree.nn.heads.constraints import Constraints
from semtree.text.segment import forms
from semtree.training.data.composed import Composer
from semtree.training.data.examples import Example, Sentence
from semtree.training.data.operators import with_operator_pins
from semtree.training.data.treebank import align, detokenise, phrase_examples, sst_examples
from tests.grammars import EXTENDED


def constrained(words):
    constraints = Constraints(EXTENDED)
    potentials = Potentials.zeros(EXTENDED, torch.tensor([len(words)]), len(words))
    return replace(potentials, word=constraints.roles([words]), side=constraints.sides([words]))


def test_only_listed_words_are_operators_and_but_acts_forwards():
    marginals = TreeDistribution(constrained(("plot", "but", "dull", "though", "."))).marginals()
    assert (marginals.word[0, :, 3:].sum(-1) > 0).tolist() == [False, True, False, True, False]
    assert (marginals.side[0, :, 1, 5] > 0).tolist() == [False, False, False, True, False]


@pytest.mark.slow
def test_every_composed_example_has_its_tree():
    adjectives = {"P": [("good",)], "N": [("bad",)]}
    clauses = {"P": [("we", "had", "fun")], "N": [("it", "went", "wrong")]}
    composer = Composer(EXTENDED, adjectives, clauses, seed=0)
    for example in (composer.example() for _ in range(2_000)):
        (sentence,) = example.sentences
        edited = with_entries(constrained(sentence.forms), [sentence.matches])
        scores = TreeDistribution(with_pins(edited, [sentence.pins])).class_scores
        assert scores[0, example.label].isfinite(), sentence.forms
        assert not set("{}|_/") & set("".join(sentence.forms).replace(":/", ""))


@pytest.mark.parametrize(
    ("text", "label", "acting"),
    [
        ("good but not good enough", 0, {"but": "+", "not": "D"}),
        ("although bad, it is good", 2, {"although": "-"}),
        ("it does not load", 0, {"not": "D"}),
        ("it could have been good", 0, {"could": "I"}),
        ("not only good but fun", 2, {}),
        ("nothing but good", 2, {}),
        ("not so much odd as bad", 0, {}),
    ],
)
def test_operators_are_pinned_where_the_label_shows_them_acting(text, label, acting):
    example = Example((Sentence(forms(text)),), label)
    (sentence,) = with_operator_pins(example, {"good": "P", "bad": "N"}).sentences
    assert {sentence.forms[pin.start]: pin.labels[0] for pin in sentence.pins} == acting


def test_treebank_text_is_split_as_typed_text_is():
    words = ["It", "is", "n't", "``", "well-made", "''", ",", "(", "Al", "'s", ")", "."]
    assert detokenise(words) == "It isn't \"well-made\", (Al's)."
    assert align(["you", "'", "re", "so", "-", "so"], ["you", "'re", "so-so"]) == {
        0: 0,
        1: 1,
        3: 2,
        6: 3,
    }


def test_sst_examples_carry_labels_and_brackets(toy_corpus):
    (example, *_) = sst_examples(Corpora(toy_corpus), "train", binarise=True, polar=True)[1]
    (sentence,) = example.sentences
    assert sentence.forms == forms("The film is not good.")
    assert (example.label, sentence.phrases[3, 5], sentence.phrases[4, 5]) == (0, 0, 2)
    assert {(0, 2), (2, 4), (2, 5), (0, 5)} <= sentence.brackets


def test_a_polar_phrase_becomes_an_example_of_its_own():
    phrases = {(0, 7): 0, (3, 6): 2, (5, 6): 2, (0, 3): 1}
    (example,) = phrase_examples([Example((Sentence(tuple("abcdefg"), phrases=phrases),), 0)])
    assert example == Example((Sentence(tuple("def"), phrases={(0, 3): 2, (2, 3): 2}),), 2)


def test_bracketed_words_are_unescaped():
    assert Parse.from_brackets("(2 (2 -LRB-) (2 1\\/2\xa0x))").words == ("(", "1/2\xa0x")


def test_a_bad_corpus_line_is_named(tmp_path):
    (tmp_path / "sst").mkdir()
    (tmp_path / "sst" / "dev.txt").write_text("(2 a)\n\n(2 (2 b)\n")
    with pytest.raises(SemtreeError, match=r"dev\.txt, line 3"):
        Corpora(tmp_path).sst("dev")
