import json
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import nltk
import pygraphviz
import pytest
import torch
from hypothesis import example, given
from hypothesis import strategies as st

import semtree
from semtree import SemtreeError, render
from tests.trees import assert_well_formed, tags_in

TEXTS = [
    "A wonderful, moving film.",
    "Terrible.",
    "The plot is dull. The acting is awful! I hated every minute of it.",
    ["well-made", "and", "funny"],
    "It is long " + "and it is long " * 15 + "but lovely.",
]
OWN_TAGS = {
    *("html", "meta", "title", "style", "body", "h3", "p", "div", "span", "small", "strong", "b"),
    *("ol", "ul", "li", "figure", "svg", "g", "a", "path", "polygon", "text", "sup", "u"),
}
PIECES = ["not", "but", "bad", "<script", "<img", "<iframe", "</title", "&lt;script&gt;", '"&amp;']


@pytest.fixture(scope="module", params=["frozen_model", "paper_model"])
def either(request):
    return request.getfixturevalue(request.param)


def test_verdicts_and_trees(either):
    found = either.explain_many(TEXTS)
    assert [e.label for e in found[:4]] == ["positive", "negative", "negative", "positive"]
    assert [len(e.sentences) for e in found] == [1, 1, 3, 1, 1]
    assert [leaf.text for leaf in found[3].sentences[0].tree.leaves()] == TEXTS[3]
    for explanation in found:
        assert_well_formed(explanation)


def test_a_result_does_not_depend_on_its_batch_or_its_path(either):
    for text, verdict, batched in zip(
        TEXTS, either.predict_many(TEXTS), either.explain_many(iter(TEXTS)), strict=True
    ):
        alone = either.explain(text)
        assert verdict.probabilities == batched.probabilities
        assert verdict.probabilities == pytest.approx(alone.probabilities, abs=1e-4)
        assert render.to_brackets(alone) == render.to_brackets(batched)


def test_results_keep_their_order_across_groups(model, monkeypatch):
    monkeypatch.setattr("semtree.models.classifier._GROUP", 300)
    texts = [f"Number {n} is " + "very " * (n % 4) + "good." for n in range(10)]
    assert [e.text for e in model.explain_many(texts)] == texts
    assert model.explain_many([]) == []


def test_the_json_form(model):
    found = json.loads(render.to_json(model.explain("Not bad.")))
    assert found.keys() >= {
        *("format", "model", "text", "label", "score", "probabilities", "warnings", "sentences"),
        *("edits", "grammar"),
    }
    assert (found["format"], found["model"], found["label"]) == (1, "bilstm", "positive")
    shares = found["probabilities"]
    assert found["score"] == shares["positive"] - shares["negative"]
    (sentence,) = found["sentences"]
    assert (sentence["start"], sentence["end"], sentence["weight"]) == (0, 8, 1.0)
    node = sentence["tree"]
    assert node.keys() == {"label", "rule", "start", "end", "text", "probability", "children"}
    while node["children"]:
        node = node["children"][0]
    assert (node["text"], node["role"], node["rule"]) == ("Not", "D", "word")


def test_the_papers_model_is_never_neutral(paper_model):
    for text in ("It is a box.", "It is a box. It has a lid."):
        assert paper_model.explain(text).probabilities["neutral"] == 0


def test_spelling_variants_score_alike(either):
    plain, *others = either.predict_many(
        ["I don't like it.", "I DON’T LIKE IT.", "i dont like it."]
    )
    assert all(other.score == pytest.approx(plain.score, abs=1e-5) for other in others)


def test_warnings(model):
    assert model.explain("Fine.").warnings == ()
    assert "split into 2 parts" in model.explain("good " * 100).warnings[0]
    assert "not English" in model.explain("La comida estaba muy buena.").warnings[0]


def test_a_bad_input_is_named_or_skipped(model):
    with pytest.raises(SemtreeError, match=r"inputs\[1\]: the text is empty"):
        model.predict_many(["Good.", " "])
    for many in (model.predict_many, model.explain_many):
        found = many([None, "Good.", "", 3.5], errors="skip")
        assert [v and v.label for v in found] == [None, "positive", None, None]
        assert many([""], errors="skip") == [None]


def test_misuse_gets_a_clear_error(model):
    with pytest.raises(SemtreeError, match="list of inputs"):
        model.explain_many("Good.")
    with pytest.raises(SemtreeError, match="not a table"):
        model.predict_many({"text": ["Good."]})
    with pytest.raises(SemtreeError, match="errors must be"):
        model.explain_many(["Good."], errors="ignore")
    with pytest.raises(SemtreeError, match="no device 'tpu'"):
        semtree.load(device="tpu")


def test_the_callers_torch_modes_change_nothing(model):
    with torch.inference_mode(), torch.autocast("cpu"):
        inside = model.explain("Not bad.")
    assert inside == model.explain("Not bad.")


def test_a_contraction_is_quoted_whole(model):
    steps = render.reasoning(model.explain("It isn't good.").sentences[0].tree)
    assert "“isn't” reverses “good”, which makes it negative." in steps


def test_threads_do_not_cross(model):
    def work(n):
        explanation = model.explain(f"Item x{n}x is blorpy.", {"blorpy": "PN"[n % 2]})
        return explanation.label, f"x{n}x" in render.to_svg(explanation)

    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(work, range(24))) == [("positive", True), ("negative", True)] * 12


@example(["<script", "<iframe", "src=x", "bad"])
@given(st.lists(st.text(st.characters(), max_size=5) | st.sampled_from(PIECES)))
def test_any_text_gives_a_sound_tree_and_exports_that_parse(model, words):
    explanation = model.explain(" ".join(["a", *words]))
    assert_well_formed(explanation)
    assert ElementTree.fromstring(render.to_svg(explanation)).tag.endswith("svg")
    assert json.loads(render.to_json(explanation))["text"] == explanation.text
    assert pygraphviz.AGraph(string=render.to_dot(explanation)).nodes()
    assert tags_in(render.to_html(explanation)) <= OWN_TAGS
    (batched, _) = model.predict_many([explanation.text, "It is long, but it is not dull at all."])
    assert batched.probabilities == pytest.approx(explanation.probabilities, abs=0.01)
    lines = render.to_brackets(explanation).split("\n")
    for line, sentence in zip(lines, explanation.sentences, strict=True):
        assert len(nltk.Tree.fromstring(line).leaves()) == len(sentence.tree.leaves())


def test_a_repeated_text_is_scored_once(model):
    read = []
    hook = model._network.register_forward_pre_hook(lambda _, given: read.extend(given[0]))
    texts = ["It is good.", "It is bad.", "", "It is good.", "It  is good."]
    try:
        found = model.explain_many(texts, errors="skip")
    finally:
        hook.remove()
    assert [e and e.text for e in found] == [text or None for text in texts]
    assert len(read) == 3


def test_a_list_that_its_generator_changes_is_read_as_it_was_given(model):
    def inputs():
        words = ["It", "is", ""]
        for word in ("great", "awful"):
            words[2] = word
            yield words

    assert [found.text for found in model.explain_many(inputs())] == ["It is great", "It is awful"]
