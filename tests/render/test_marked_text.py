"""A review's marks, from opinions that are made by hand."""

import re
from dataclasses import replace
from html import unescape

from semtree.core.results.opinions import Opinion, Target
from semtree.render.marked_text import marked_text_html
from tests.trees import explanation_of, tags_in

WORDS = ["The", "<lid>", "is", "not", "safe", "or", "neat"]


def marked(*opinions):
    """Each opinion is its words, its label, its target's words, and its kind."""
    tree = (WORDS[-1], "N")
    for word in reversed(WORDS[:-1]):
        tree = ("N", (word, "O"), tree)
    explanation = explanation_of(tree)
    text, (sentence,) = explanation.text, explanation.sentences

    def placed(words):
        return text.index(words), text.index(words) + len(words), words

    found = tuple(
        Opinion(*placed(words), label, sentence.tree, target and Target(*placed(target)), kind)
        for words, label, target, kind in opinions
    )
    sentences = (replace(sentence, found_opinions=found),)
    return marked_text_html(replace(explanation, sentences=sentences))


def notes(markup):
    return [unescape(note) for note in re.findall("<small>(.*?)</small>", markup)]


def written(markup):
    return unescape(
        re.sub(r"<sup>.*?</sup>| <small>.*?</small>|<.*?>", "", markup.split("</p>")[0])
    )


def test_each_mark_has_its_kind_strength_and_targets():
    markup = marked(
        ("not safe", "negative", "<lid>", "request"),
        ("neat", "positive", "<lid>", "opinion"),
        ("neat", "positive", "The", "opinion"),
    )
    assert notes(markup) == ["request −2.0 · <lid>", "praise +2.0 · <lid>, The"]
    assert "<u>&lt;lid&gt;</u>" in markup
    assert "lid" not in tags_in(markup)
    assert "Sentence 1 decided" in markup


def test_overlapping_marks_keep_every_word_once():
    markup = marked(
        ("not safe or neat", "negative", "safe", "opinion"),
        ("not safe", "negative", None, "event"),
        ("or neat", "positive", "<lid> is", "opinion"),
    )
    assert written(markup) == " ".join(WORDS)
    assert "; ".join(notes(markup)).count("2.0") == 3


def test_what_is_set_aside_is_marked_with_its_reason():
    explanation = explanation_of(("O", ("if", "I"), ("good", "P")))
    (aside,) = explanation.asides
    assert notes(marked_text_html(explanation)) == [f"set aside: {aside.reason}"]
