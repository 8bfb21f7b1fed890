import json
import os
import subprocess
import sys
from dataclasses import replace
from xml.etree import ElementTree

import nltk
import pytest

from semtree import PinLabel, SemtreeError, SwitchOff, render
from semtree.core.grammar.files import vocabulary
from semtree.render import html, palette
from semtree.render.folding import fold
from semtree.util.paths import ROOT
from semtree.util.quoting import in_markdown
from tests.trees import explanation_of, tags_in

SVG = "{http://www.w3.org/2000/svg}"
CONTRAST = explanation_of(
    (
        "N",
        (
            "N",
            ("P", ("O", ("It", "O"), ("is", "O")), ("pretty", "P")),
            ("N+", ("but", "+"), ("N", ("not", "D"), ("good", "P"))),
        ),
        (".", "O"),
    )
)
HOSTILE = [
    '"quoted"',
    "C:\\Temp\\",
    "\\N\\G\\n\\\\",
    "a:b",
    "<script>",
    "&amp;",
    "&#x0;",
    "]]>",
    "(x)",
    "$1*a*$",
    "😍",
]


def chain(words):
    tree = (words[-1], "P")
    for word in reversed(words[:-1]):
        tree = ("P", (word, "P"), tree)
    return explanation_of(tree)


def drawn_leaves(svg):
    """Return each leaf's first line of text, with its position."""
    groups = ElementTree.fromstring(svg).iter(f"{SVG}g")
    texts = [next(g.iter(f"{SVG}text")) for g in groups if g.get("class") == "node leaf"]
    return [(float(text.get("y")), float(text.get("x")), text.text) for text in texts]


def test_reasoning():
    assert render.reasoning(CONTRAST.sentences[0].tree) == [
        "“pretty” and “good” are positive.",
        "“not” reverses “good”, which makes it negative.",
        "“but” gives more weight to “not good”.",
        "“but not good” (negative) outweighs “pretty” (positive).",
        "So the sentence is negative.",
    ]


@pytest.mark.parametrize(
    ("tree", "step"),
    [
        (("O", ("if", "I"), ("good", "P")), "“if” makes “good” a mere possibility"),
        (("N", ("wish", "I"), ("good", "P")), "“wish” says that “good” is not how things are"),
        (("P-", ("though", "-"), ("good", "P")), "“though” gives less weight to “good”"),
        (("N", ("good", "P"), ("bad", "N")), "“bad” (negative) outweighs “good” (positive)"),
        (("P", ("fun", "P"), ("P+", ("but", "+"), ("good", "P"))), "“fun” and “but good” agree"),
        (("P", ("not", "O", "D"), ("good", "P")), "“not” can be a negator, but does not act"),
        (("O", ("a", "O"), ("box", "O")), "No word carries sentiment"),
    ],
)
def test_each_kind_of_rule_is_put_in_words(tree, step):
    assert step in " ".join(render.reasoning(explanation_of(tree).sentences[0].tree))


def test_folding_keeps_every_word_and_every_other_rule():
    folded = fold(CONTRAST.sentences[0].tree)
    assert [leaf.text for leaf in folded.leaves()] == ["It is", "pretty", "but", "not", "good", "."]
    rules = [node.rule for node in folded.walk() if node.children]
    assert rules == ["conflict", "propagation", "priority", "negation"]


def test_the_full_drawing_has_every_node():
    assert render.to_svg(CONTRAST, full=True).count('class="node') == 13
    assert render.to_svg(CONTRAST).count('class="node') == 10


def test_brackets_read_back():
    explanation = explanation_of(("P", ("not", "O", "D"), ("P", ("a b)", "O"), ("x\\", "P"))))
    tree = nltk.Tree.fromstring(render.to_brackets(explanation))
    assert tree.leaves() == ["not", "a_b-RRB-", "x\\"]
    assert tree[0] == nltk.Tree.fromstring("(O (D not))")


def test_user_text_is_drawn_literally_and_in_order():
    assert [text for *_, text in sorted(drawn_leaves(render.to_svg(chain(HOSTILE))))] == HOSTILE


def test_user_text_makes_no_markup_in_html():
    seen = tags_in(render.to_html(chain([*HOSTILE, "</title><iframe>", "</svg><img>"])))
    assert "svg" in seen
    assert not seen & {"script", "iframe", "img"}


@pytest.mark.parametrize("format", render.FORMATS)
def test_control_characters_break_no_format(format):
    explanation = chain(["a\x00\x1b[2J", "\ud800", "b\ufffe\u202e"])
    content = render.export(explanation, format)
    if format == "json":
        assert json.loads(content) == explanation.to_dict()
    elif format == "png":
        assert content.startswith(b"\x89PNG")
    else:
        assert not set(content.decode()) & set("\x00\x1b\ufffe\u202e")


def test_markdown_is_escaped():
    assert in_markdown("$4 *a* :red[b]") == r"\$4 \*a\* \:red\[b\]"


def test_a_50_word_tree_fits_a_page_at_full_size():
    svg = render.to_svg(chain([f"word{n}" for n in range(50)]))
    assert float(ElementTree.fromstring(svg).get("width").removesuffix("pt")) < 700
    assert [text for *_, text in sorted(drawn_leaves(svg))] == [f"word{n}" for n in range(50)]


def test_roles_are_named_as_well_as_coloured():
    assert "not<small>negator</small>" in html.words_html(CONTRAST.sentences[0].tree)


@pytest.mark.parametrize("role", vocabulary().labels)
def test_text_has_strong_contrast_on_every_fill(role):
    def luminance(colour):
        channels = [(value / 255) ** 2.2 for value in bytes.fromhex(colour[1:])]
        return sum(w * c for w, c in zip((0.2126, 0.7152, 0.0722), channels, strict=True)) + 0.05

    assert (
        luminance(palette.label_colour(role, vocabulary()).fill) / luminance(palette.FAINT_INK)
        > 4.5
    )


@pytest.mark.parametrize("format", ["dot", "svg", "html"])
def test_a_drawing_marks_its_pins(format):
    pinned = replace(CONTRAST, edits=(PinLabel(0, 5, "O"), PinLabel(6, 12, "P")))
    assert render.export(pinned, format).count(b">pinned<") == 2
    assert b"pinned" not in render.export(CONTRAST, format)


@pytest.mark.parametrize("draw", [render.to_dot, render.to_svg, render.to_html])
def test_a_drawing_marks_what_changed(draw):
    before, after = (explanation_of((x, ("A", "O"), ("beast", x))) for x in "NP")
    assert draw(after, before=before).count(">changed<") == 2
    assert ">changed<" not in draw(after, before=after)
    with pytest.raises(SemtreeError, match="the same text"):
        draw(after, before=CONTRAST)


def test_an_unknown_format_is_an_error():
    with pytest.raises(SemtreeError, match="no format 'pdf'"):
        render.export(CONTRAST, "pdf")


def test_an_explanation_draws_itself_in_a_notebook():
    markup = chain(["<script>", "good"])._repr_html_()
    assert ("<svg" in markup, "<style>" in markup, "<script" in markup) == (True, True, False)


@pytest.mark.slow
def test_a_png_has_letters_on_a_machine_without_fonts(tmp_path):
    """With no font, every letter is a box of one width."""
    (settings := tmp_path / "fonts.conf").write_text("<fontconfig></fontconfig>")
    script = """if True:
        from semtree import render
        from tests.trees import explanation_of
        for word in ("i" * 12, "m" * 12):
            print(int.from_bytes(render.to_png(explanation_of((word, "P")))[16:20]))"""
    environment = os.environ | {"FONTCONFIG_FILE": str(settings)}
    command = [sys.executable, "-c", script]
    narrow, wide = map(int, subprocess.check_output(command, env=environment, cwd=ROOT).split())
    assert wide > 2 * narrow


def test_a_verdict_that_no_sentence_has_is_explained():
    def sentence(weight, negative, neutral, positive):
        shares = {"negative": negative, "neutral": neutral, "positive": positive}
        label = max(shares, key=shares.get)
        return replace(CONTRAST.sentences[0], label=label, probabilities=shares, weight=weight)

    sentences = sentence(0.6, 0.7, 0.05, 0.25), sentence(0.4, 0.0, 0.55, 0.45)
    explanation = replace(CONTRAST, label="positive", sentences=sentences)
    assert explanation.leading_sentence is sentences[1]
    for shown in (render.reason, render.to_text, render.to_html):
        assert "No sentence is positive on its own" in shown(explanation)
        assert "45% positive" in shown(explanation)
        assert "No sentence is" not in shown(CONTRAST)


def test_a_picture_says_which_rules_are_off():
    assert "the wish rules are off" in render.to_svg(replace(CONTRAST, edits=(SwitchOff("wish"),)))
    assert "What-if" not in render.to_svg(CONTRAST)
