"""The classifier and tagger with no tree: as a baseline, and as a teacher."""

import json

import pytest

import semtree
from semtree import SemtreeError
from semtree.cli import main
from semtree.training.data.marks import Annotator
from semtree.training.data.teacher_tags import tagged_example
from semtree.training.run import semantic
from tests.bases import WORDS as PIECES
from tests.bases import write_base
from tests.corpus import ADJECTIVES, NOUNS
from tests.grammars import WIDE
from tests.training.test_marks import WORDS, wide_recipe

PLAIN, BLAME, PRAISE, DOUBT = [0, 1, 0], [0.9, 0.1, 0], [0, 0.1, 0.9], [0.4, 0.6, 0]


def taught(text, verdict, *words):
    return tagged_example(Annotator(WIDE, WORDS), tuple(text.split()), (verdict, list(words)))


def leaf_pins(example):
    (sentence,) = example.sentences
    return {sentence.forms[p.start]: p.labels for p in sentence.pins if p.end == p.start + 1}


def test_tagged_words_are_read_as_marks_but_teach_no_target():
    example = taught("room had no window", BLAME, PLAIN, PLAIN, BLAME, BLAME)
    assert leaf_pins(example) == {"room": ("O",), "had": ("O",), "no": ("D",), "window": ("A",)}
    assert (example.label, example.shares) == (0, tuple(BLAME))
    assert example.sentences[0].targets == ()


def test_a_doubtful_word_stays_unknown():
    example = taught("dirty sheets and a shower dribbled", BLAME, BLAME, *[PLAIN] * 4, DOUBT)
    assert leaf_pins(example)["dirty"] == ("N",)
    assert "dribbled" not in leaf_pins(example)


def test_an_implied_opinion_is_not_put_on_a_topic_word():
    pins = leaf_pins(taught("room flooded", BLAME, PLAIN, PLAIN))
    assert "N" not in pins["room"]
    assert "flooded" not in pins


@pytest.mark.parametrize("verdict", [[0.5, 0.3, 0.2], PRAISE, PLAIN])
def test_an_unsure_or_contrary_verdict_is_not_taught(verdict):
    assert taught("room dirty", verdict, PLAIN, BLAME) is None


@pytest.mark.slow
def test_a_tagger_trains_is_measured_and_teaches(toy_corpus, toy_nltk, tmp_path, capsys):
    words = list(dict.fromkeys([*PIECES, *ADJECTIVES, *NOUNS, "was", "very"]))
    base, folder = write_base(tmp_path / "base", words=words), tmp_path / "tagger"
    (recipe := tmp_path / "toy.toml").write_text(
        'kind = "tagger"\nname = "toy"\nepochs = 6\nbatch_size = 16\nlearning_rate = 0.01\n'
        f'[network.encoder]\nkind = "transformer"\nbase = {json.dumps(str(base))}\nrank = 8\n'
        "[sources]\nopinions = 1\ncomplaints = 1\nsst2 = 1\nreview_sentences = 1\n"
    )
    assert main(["train", str(recipe), "--data", str(toy_corpus), "-o", str(folder)]) == 0
    capsys.readouterr()
    measuring = ["evaluate", "--model", str(folder), "--data", str(toy_corpus), "--json"]
    assert main([*measuring, "--only", "opinions"]) == 0
    assert json.loads(capsys.readouterr().out)["voice_f1"] > 90
    with pytest.raises(SemtreeError, match="of the kind tagger"):
        semtree.load(folder)
    student = wide_recipe(tagger=str(folder), sources={"tagged": 6})
    semantic.train(student, toy_corpus, tmp_path / "student")
    found = semtree.load(tmp_path / "student").explain("The plot was very dull.")
    assert [(o.label, o.text) for o in found.opinions] == [("negative", "dull")]
