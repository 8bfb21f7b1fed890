import codecs
import math

import pytest
import torch

from semtree import Lexicon, SemtreeError, render
from semtree.chart import Potentials, TreeDistribution
from semtree.core.matches import Match
from semtree.models.semantic.conflicts import fewest_overruled
from semtree.models.semantic.edits import Pin, with_entries, with_pins
from semtree.text.segment import forms
from tests.enumeration import Enumeration, log_total, random_potentials
from tests.grammars import EXTENDED, SENTIMENT
from tests.trees import assert_well_formed, leaf_labels


def matched(entries, text):
    words = forms(text)
    return {" ".join(words[m.start : m.end]): m.role for m in Lexicon(entries).matcher.find(words)}


def test_entries_are_normalised():
    lexicon = Lexicon({" Rip  OFF ": "negative", "hardly": "d", "Don’t": "Negator"})
    assert lexicon == {"rip off": "N", "hardly": "D", "don't": "D"}
    assert lexicon["RIP OFF"] == "N"


@pytest.mark.parametrize(
    ("entries", "message"),
    [
        ({"a": "great"}, "'great' is not a role"),
        ({" ": "P"}, "word is missing"),
        ({"a": "P", "A": "N"}, "already has the role P"),
        (["a"], "mapping"),
    ],
)
def test_bad_entries(entries, message):
    with pytest.raises(SemtreeError, match=message):
        Lexicon(entries)


@pytest.mark.parametrize(
    ("entry", "text"),
    [
        ("lag", "LAGS"),
        ("lag", "lagging"),
        ("break", "broken"),
        ("break", "broke"),
        ("cheap", "cheapest"),
        ("bad", "worse"),
        ("zorpy", "zorpier"),
        ("rip off", "ripped off"),
        ("rip off", "rip-offs"),
        ("rip-off", "rip off"),
        ("can't stand", "can’t stand"),
        ("👍", "👍🏽"),
    ],
)
def test_an_entry_matches_its_forms(entry, text):
    assert matched({entry: "N"}, f"so {text} now") == {" ".join(forms(text)): "N"}


def test_an_entry_does_not_match_other_words():
    assert matched({"new": "P", "bit": "N", "made": "P"}, "news bitter well-made") == {}


def test_the_longest_match_wins_and_then_the_exact_one():
    entries = {"big rip": "P", "rip": "O", "rip off artist": "N", "love": "P", "loved": "O"}
    assert matched(entries, "big rip off artist, loved, loves") == {
        "rip off artist": "N",
        "loved": "O",
        "loves": "P",
    }


def test_a_pin_keeps_exactly_the_trees_that_have_its_node():
    potentials = random_potentials(EXTENDED, [4], seed=5)
    kept = [
        tree
        for tree in Enumeration(potentials, 0).rooted(EXTENDED.roots)
        if ("node", 1, 2, 1) in tree[2]
    ]
    pinned = TreeDistribution(with_pins(potentials, [[Pin(1, 3, ("N",))]]))
    assert float(pinned.log_partition) == pytest.approx(log_total(kept))


def test_a_phrase_entry_stays_together_with_one_carrier_and_changes_no_input():
    potentials = random_potentials(EXTENDED, [5], seed=6)
    before = [part.clone() for part in potentials.parts]
    (tree,) = TreeDistribution(with_entries(potentials, [[Match(1, 4, "N")]])).best_trees()
    assert tree.labels[1, 4] == "N"
    assert sorted(tree.roles[1:4]) == ["N", "O", "O"]
    assert all(map(torch.equal, before, potentials.parts))


@pytest.mark.parametrize("pairs", [1, 3, 9])
def test_as_few_entries_as_possible_are_overruled(pairs):
    """Nothing may be an operator here, so the paper's grammar cannot join P with N."""
    roles = "PN" * pairs + "P"
    potentials = Potentials.zeros(SENTIMENT, torch.tensor([len(roles)]), len(roles))
    potentials.word[..., 3:] = -math.inf
    dropped = fewest_overruled(
        [Match(at, at + 1, role) for at, role in enumerate(roles)],
        lambda kept: float(TreeDistribution(with_entries(potentials, [kept])).log_partition),
    )
    assert [match.role for match in dropped] == ["N"] * pairs


def test_an_entry_changes_the_verdict_through_the_tree(model):
    text = "The soundtrack is sick."
    explanation = model.explain(text, Lexicon({"Sick": "P"}))
    assert (explanation.label, leaf_labels(explanation)["sick"]) == ("positive", "P")
    assert model.explain("The soundtrack is not sick.", {"sick": "P"}).label == "negative"
    assert model.predict_many([text], {"sick": "P"})[0].score == explanation.score
    assert model.explain(text).label == "negative"


def test_an_entry_can_be_outweighed(model):
    explanation = model.explain("The intro is sick, but the rest is dreadful.", {"sick": "P"})
    assert (explanation.label, leaf_labels(explanation)["sick"]) == ("negative", "P")


def test_an_entry_can_make_a_word_neutral_or_an_operator(model):
    assert model.explain("The pace is slow.", {"slow": "O"}).label == "neutral"
    explanation = model.explain("The pie was nae good.", {"nae": "D"})
    assert (explanation.label, leaf_labels(explanation)["nae"]) == ("negative", "D")


@pytest.mark.parametrize(
    ("text", "phrase", "role", "step"),
    [
        ("It is top shelf.", "top shelf", "P", "“top shelf” is positive."),
        ("It is a Rip off.", "rip off", "N", "“Rip off” is negative."),
        ("It is a horror film.", "horror film", "O", "So the sentence is neutral."),
        ("It is by no means good.", "by no means", "D", "“by no means” reverses “good”"),
        ("It isn't good.", "isn't", "D", "“isn't” reverses “good”"),
        ("It was meant to be good.", "meant to", "I", "“meant to” says that “good”"),
        ("Ugly, then again it is good.", "then again", "+", "“then again” gives more weight"),
        ("For all its flaws, it is good.", "for all", "-", "“For all” gives less weight"),
    ],
)
def test_a_phrase_can_take_any_role(model, text, phrase, role, step):
    tree = model.explain(text, {phrase: role}).sentences[0].tree
    assert step in " ".join(render.reasoning(tree))


def test_an_entry_that_could_never_match_is_an_error(model):
    with pytest.raises(SemtreeError, match="markup and links"):
        model.explain("Good.", {"<br>": "P"})


def test_an_overruled_entry_is_named(paper_model):
    explanation = paper_model.explain("good bad", {"good": "P", "bad": "N"})
    assert_well_formed(explanation)
    (warning,) = explanation.warnings
    assert ("“bad”" if explanation.label == "positive" else "“good”") in warning


def test_a_label_without_a_tree_has_probability_zero(model):
    explanation = model.explain("Good.", {"good": "N"})
    assert explanation.probabilities == {"negative": 1.0, "neutral": 0.0, "positive": 0.0}


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".json"])
def test_files_round_trip(tmp_path, suffix):
    words = ["rip off", 'a,"b";c', "=1+1", "'=x", "-_-", "café😍", "entries", "word", "# 1", "007"]
    lexicon = Lexicon(dict(zip(words, "NPODI+-PNO", strict=True)))
    lexicon.save(path := tmp_path / f"lexicon{suffix}")
    assert Lexicon.read(path) == lexicon
    assert not any(line.startswith(tuple("=+-@")) for line in path.read_text("utf-8").split("\n"))


@pytest.mark.parametrize(
    "content",
    [
        "café,P\nrip off,N".encode(),
        "Word;Role\r\n\r\ncafé; positive\r\n;\r\nrip off;N\r\n".encode("cp1252"),
        "My list\n\nnote,role,word\nx,P,café\n,N,rip off\n".encode("utf-8-sig"),
        codecs.BOM_UTF16_LE + "café\t1.5\t0.3\n\nrip off\t-2\t0.1\n".encode("utf-16-le"),
        ",café,,1.5E+00\n,rip off,,-2E-01".encode(),
        '{"café": "P", "rip off": "negative"}'.encode(),
    ],
)
def test_files_as_people_save_them(tmp_path, content):
    (path := tmp_path / "lexicon.txt").write_bytes(content)
    assert Lexicon.read(path) == {"café": "P", "rip off": "N"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("word,role\ngood,P\n\nbad,Z\n", "line 4: 'Z' is not a role"),
        ("bad,Z\ngood,P\n", "line 1: 'Z' is not a role"),
        ("good,P\nbad\n", "line 2: expected a word and a role"),
        ("good,P\n,N\n", "line 2: the word is missing"),
        ("good,P\nGood,N\n", "line 2: 'Good' already has"),
        ('{\n"a": "P",\n"b": "Z"}', "line 3: 'Z' is not a role"),
        ('{\n"a": "P"\n"b"', "line 3: not JSON"),
        ('{"format": 2, "entries": {}}', "upgrade semtree"),
        ("\n", "is empty"),
        ("rip off,N\nrip-off,P", "line 2: 'rip-off' already has"),
        ("good,P\n#fail,Z", "line 2: 'Z' is not a role"),
        ('"so\tP\nbad\tN\nugly"\tN', "line 1: a quotation mark"),
        ("PK\x03\x04\x00", "damaged"),
        ("\x89PNG\x00\x00", "not text"),
    ],
)
def test_a_bad_line_is_named(tmp_path, content, message):
    (path := tmp_path / "lexicon").write_text(content)
    with pytest.raises(SemtreeError, match=message):
        Lexicon.read(path)
