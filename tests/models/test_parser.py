import pytest
import torch

import semtree
from semtree import Parse, SemtreeError
from semtree.chart import SpanDistribution
from semtree.core.results.comparison import baseline_f1
from semtree.corpora.reading import Corpora, letters
from semtree.evaluation.metrics import parse_scores
from semtree.training.recipe import ParserRecipe
from semtree.training.syntax import parsing
from tests.enumeration import bracketings
from tests.trees import explanation_of

SOUP = "(S (NP (DT The) (NN soup)) (VP (VBD was) (ADJP (JJ cold))) (. .))"


@pytest.fixture(scope="module")
def parser():
    return semtree.load_parser()


def test_typed_text_is_parsed_over_the_leaves_of_its_trees(parser, model):
    text = "The soup was cold. We're sending this well-made (really!) kettle back. Wow"
    parses = parser.parse(text)
    assert parses[0].to_brackets() == SOUP
    for parse, sentence in zip(parses, model.explain(text).sentences, strict=True):
        assert list(parse.words) == [leaf.text for leaf in sentence.tree.leaves()]
        assert Parse.from_brackets(parse.to_brackets()) == parse
    assert parser.parse_many([["cold"] * 60, "The soup was cold."])[1] == parses[:1]


def test_a_treebank_file_s_forms_are_read():
    parse = Parse.from_brackets("( (S\n\t(NP (-NONE- *))\n\t(VP (VB Go) (-LRB- -LRB-)) ) )")
    assert (parse.words, parse.labels[0, 2]) == (("Go", "("), ("S", "VP"))
    assert Parse.from_brackets("(S (NP it) works fine)").to_brackets() == (
        "(S (NP it) (X works) (X fine))"
    )


@pytest.mark.parametrize(
    "text", ["", "words", "(S (NP it)", "(S a) (S b)", "(-NONE- *)", "(S " * 5_000]
)
def test_a_bad_parse(text):
    with pytest.raises(SemtreeError, match=r"bracketed tree|no words"):
        Parse.from_brackets(text)


def test_a_comparison_worked_out_by_hand():
    tree = (
        "N",
        ("O", ("O", ("The", "O"), ("soup", "O")), ("was", "O")),
        ("N", ("cold", "N"), (".", "O")),
    )
    root = explanation_of(tree).sentences[0].tree
    found = semtree.compare(root, Parse.from_brackets(SOUP))
    assert (found.shared, found.crossing, found.crossed) == (
        {(0, 2), (0, 5)},
        {(0, 3), (3, 5)},
        {(2, 4)},
    )
    assert found.f1 == pytest.approx(100 * 2 * 2 / (4 + 3))
    with pytest.raises(SemtreeError, match="5 words and the parse 1"):
        semtree.compare(root, Parse.from_brackets("(S soup)"))


@pytest.mark.parametrize(
    ("text", "words", "phrases"),
    [
        ("((The soup) (was (not bad)))", "The soup was not bad", {(0, 2), (2, 5), (3, 5), (0, 5)}),
        ("(I (like it))", "I like it", {(1, 3), (0, 3)}),
        ("(((A) (film)) .)", "A film .", {(0, 2), (0, 3)}),
        ("(S ((DT the) (NN soup)) (VP cooled))", "the soup cooled", {(0, 2), (0, 3)}),
        ("((NP it) (VP works))", "it works", {(0, 2)}),
        ("((I) (LOVED (IT)))", "I LOVED IT", {(1, 3), (0, 3)}),
        ("(I (AM happy))", "I AM happy", {(1, 3), (0, 3)}),
        ("(S (NP the tea) (was hot))", "the tea was hot", {(0, 2), (2, 4), (0, 4)}),
        ("(s (np it) (vp works))", "it works", {(0, 2)}),
        ("(3 (2 It) (3 works))", "It works", {(0, 2)}),
    ],
)
def test_brackets_with_and_without_labels(text, words, phrases):
    parse = Parse.from_brackets(text)
    assert " ".join(parse.words) == words
    assert {(i, j) for i, j in parse.spans if j > i + 1} == phrases
    assert Parse.from_brackets(parse.to_brackets()).spans.keys() == parse.spans.keys()


def test_the_caller_can_say_whether_brackets_have_labels():
    assert Parse.from_brackets("((THE END) (IS NEAR))", labelled=False).words[0] == "THE"
    assert Parse.from_brackets("(Clause (Noun it) works)", labelled=True).words == ("it", "works")


@pytest.mark.parametrize(
    "text", ["(it (is (very good)))", "((it (is good)) .)", '(((it (is good)) !) ")', "(good)"]
)
def test_the_baseline_branches_right_up_to_any_closing_marks(text):
    assert baseline_f1(Parse.from_brackets(text, labelled=False)) == 100


def test_trees_of_one_word_agree():
    tree = explanation_of(("good", "P")).sentences[0].tree
    assert semtree.compare(tree, Parse.from_brackets("(JJ good)")).f1 == 100


def test_labelled_scores_worked_out_by_hand():
    found = Parse.from_brackets("(S (NP (DT The) (JJ soup)) (NP (VBD was) (JJ cold)) (. .))")
    expected = {"bracket_f1": 100 * 2 * 2 / (3 + 4), "tagging_accuracy": 80}
    assert parse_scores([found], [Parse.from_brackets(SOUP)]) == pytest.approx(expected)


def test_span_marginals_against_enumeration():
    scores = torch.randn(1, 5, 5, generator=torch.Generator().manual_seed(1), dtype=torch.float64)
    trees = list(bracketings(0, 4))
    shares = torch.stack([sum(scores[0][span] for span in tree) for tree in trees]).softmax(0)
    expected = torch.zeros_like(scores)
    for tree, share in zip(trees, shares, strict=True):
        for span in tree:
            expected[0][span] += share
    torch.testing.assert_close(SpanDistribution(scores, torch.tensor([5])).marginals(), expected)


def test_training_joins_words_as_the_tokeniser_does():
    split = "(S (NP (PRP you)) (VP (VBP ') (VBP re) (ADJP (RB well) (HYPH -) (VBN made))))"
    joined = "(S (NP (PRP you)) (VP (VBP 're) (JJ well-made)))"
    assert parsing.as_typed(Parse.from_brackets(split)).to_brackets() == joined


@pytest.mark.slow
def test_a_parser_trains_without_the_held_out_sentences(tmp_path):
    def sentence(noun, word):
        return f"(S (NP (DT the) (NN {noun})) (VP (VBZ is) (JJ {word})) (. .))"

    (tmp_path / "sst").mkdir()
    (tmp_path / "parses").mkdir()
    held = sentence("ending", "wonderful")
    seen = [sentence(n, w) for n in ("film", "plot", "cast") for w in ("good", "bad", "dull")]
    files = {"sst2_train": seen, "sst2_dev": [held], "sst2_test": [held]}
    files |= {f"mr_fold{n}": [held, f"(S {seen[0]} {held})"] for n in range(10)}
    for name, trees in files.items():
        (tmp_path / f"parses/{name}.tsv").write_text("".join(f"P\t(TOP {t})\n" for t in trees))
    for split in ("dev", "test"):
        (tmp_path / f"sst/{split}.txt").write_text("(3 (2 Quite) (3 fine))\n")
    recipe = ParserRecipe(
        name="toy", kind="parser", epochs=12, batch_size=3, network={"hidden": 16}
    )
    manifest = parsing.train_parser(
        recipe.model_copy(update={"learning_rate": 0.02}), tmp_path, tmp_path / "out"
    )
    assert manifest.training["sentences"] == len(seen)
    assert (
        semtree.load_parser(tmp_path / "out").parse("the ending is wonderful.")[0].to_brackets()
        == held
    )
    with pytest.raises(SemtreeError, match="kind parser"):
        semtree.load(tmp_path / "out")


@pytest.mark.slow
def test_the_shipped_parser_has_its_stated_figures(parser, corpora_folder):
    corpora = Corpora(corpora_folder)
    found = parsing.measure(parser, corpora.parses("test"))
    assert found == pytest.approx(parser.manifest.training["test"], abs=0.1)
    assert found["bracket_f1"] >= 78
    assert found["tagging_accuracy"] >= 94
    training = "\n".join(map(letters, parsing.training_parses(corpora)))
    assert not [
        p for p in corpora.parses("test") if len(letters(p)) > 11 and letters(p) in training
    ]
