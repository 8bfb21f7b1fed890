"""The Explain page, as a visitor sees it in Chromium and in Firefox."""

import json
import re

import pytest
from playwright.sync_api import expect

from semtree import render, store
from semtree.web.explain.examples import EXAMPLES
from tests.browser import choose, chromium, download, firefox, go_to, link, press, settle, type_text

TEXT = "The room was beautiful, but the staff were not helpful."
REVIEW = "I bought this kettle. It is terribly noisy. The lid broke."
SIZES = {"desktop": {"width": 1280, "height": 800}, "phone": {"width": 390, "height": 800}}

PASTE = """(box, text) => {
    Object.getOwnPropertyDescriptor(HTMLTextAreaElement.prototype, "value").set.call(box, text);
    box.dispatchEvent(new Event("input", { bubbles: true }));
}"""


@pytest.fixture(scope="module", params=[chromium, firefox], ids=["chromium", "firefox"])
def browser(request):
    with request.param() as running:
        yield running


@pytest.fixture
def page(visit):
    opened = visit(link(TEXT))
    expect(tree(opened)).to_be_visible()
    settle(opened)
    return opened


def tree(page):
    return page.locator(".st-key-tree .tree")


def verdict(page):
    return page.locator(".verdict strong")


def node(page, text):
    return tree(page).locator(".node", has_text=text).first


def test_it_opens_on_a_worked_example(visit, model):
    page, explanation = visit(), model.explain(next(iter(EXAMPLES.values())))
    expect(verdict(page)).to_have_text(explanation.label.capitalize())
    steps = page.locator(".st-key-notes ol.reasoning li")
    expect(steps).to_have_text(render.reasoning(explanation.sentences[0].tree))
    expect(page.locator(".legend")).to_contain_text("neutral")


def test_type_a_sentence_and_find_its_tree(page):
    type_text(page, "The soup was not bad.")
    leaves = tree(page).locator(".leaf text:first-of-type")
    expect(leaves).to_have_text(["The soup was", "not", "bad", "."])
    expect(verdict(page)).to_have_text("Positive")
    expect(tree(page)).to_contain_text("negation")
    page.get_by_text("Show the full tree").click()
    expect(leaves).to_have_text(["The", "soup", "was", "not", "bad", "."])


def test_a_review_opens_on_its_marks_and_each_leads_to_its_tree(page, frozen_model):
    type_text(page, REVIEW)
    expect(page.locator(".sentence")).to_have_count(3)
    explanation = frozen_model.explain(REVIEW)
    expect(page.locator(".mark")).to_contain_text([o.text for o in explanation.opinions])
    number = explanation.sentences.index(explanation.leading_sentence) + 1
    expect(page.locator(".decision")).to_contain_text(f"Sentence {number} decided")
    choose(page, "Show the tree of", "I bought this kettle")
    expect(tree(page)).to_contain_text("kettle")
    page.locator(".mark", has_text="broke").click()
    expect(node(page, "broke")).to_be_focused()
    page.locator(".mark", has_text="noisy").press("Enter")
    expect(tree(page)).to_contain_text("noisy")


def test_a_whole_review_is_flipped(visit):
    page = visit(link(REVIEW))
    expect(page.get_by_text("The whole text turns positive if")).to_be_visible()
    settle(page)
    page.get_by_role("button", name="Try it").first.click()
    expect(verdict(page)).to_have_text("Positive")


def test_user_text_stays_text(page):
    text = "Quoted $40, charged $95 for *basic* <marquee>plan_b_</marquee> :red[x]"
    type_text(page, text)
    expect(page.locator(".words")).to_contain_text("marquee")
    expect(page.locator("marquee, .katex, .words em")).to_have_count(0)


def test_empty_text_gets_a_message(page):
    type_text(page, "  ")
    expect(page.get_by_role("alert")).to_have_text("The text is empty.")


def test_the_text_and_the_choices_survive_a_visit_to_another_page(page):
    type_text(page, "A splendid teapot.")
    expect(tree(page)).to_contain_text("teapot")
    press(page, "Other trees", "tab")
    expect(page.get_by_text("No. 5")).to_be_visible()
    page.get_by_role("slider").press("ArrowLeft")
    expect(page.get_by_text("No. 5")).to_have_count(0)
    go_to(page, "Lexicon")
    expect(page.get_by_role("combobox", name="Model")).to_have_value("frozen")
    go_to(page, "Models")
    expect(page.locator(".listing")).to_contain_text("bilstm-paper")
    go_to(page, "Explain")
    expect(tree(page)).to_contain_text("teapot")
    expect(page.get_by_text("No. 4")).to_be_visible()
    expect(page.get_by_text("No. 5")).to_have_count(0)
    expect(page).to_have_url(re.compile("model=frozen"))


def test_a_text_too_long_for_the_address_survives_a_reload(page):
    # In Firefox the page does not notice `fill`, and undoes it when the box grows.
    box = page.get_by_label("A sentence or a review")
    box.focus()
    box.evaluate(PASTE, text := "A splendid teapot." + " " * 12_000 + "A fine lid.")
    page.get_by_role("button", name="Explain", exact=True).click()
    expect(page.get_by_text("too long for the address")).to_be_visible()
    settle(page)
    page.reload()
    expect(page.locator(".sentences")).to_contain_text("teapot")
    expect(page.get_by_label("A sentence or a review")).to_have_value(text)
    expect(page.get_by_role("combobox", name="Model")).to_have_value("frozen")


def test_a_link_restores_the_open_sentence_and_the_full_tree(visit, url):
    mine = visit(link(REVIEW))
    choose(mine, "Show the tree of", "I bought")
    settle(mine)
    mine.get_by_text("Show the full tree").click()
    press(mine, "Save and share", "tab")
    expect(mine.get_by_test_id("stCode")).to_contain_text("sentence=1&full=1")
    expect(mine).to_have_url(re.compile("sentence=1"))
    yours = visit(mine.get_by_test_id("stCode").inner_text().strip().removeprefix(url))
    leaves = tree(yours).locator(".leaf text:first-of-type")
    expect(leaves).to_have_text(["I", "bought", "this", "kettle", "."])


@pytest.mark.parametrize("size", SIZES)
def test_the_result_of_a_what_if_is_on_screen(visit, size):
    page = visit(link(TEXT), viewport=SIZES[size])
    tree(page).get_by_role("button", name="helpful").click()
    press(page, "negative")
    result = page.locator(".result")
    expect(result).to_contain_text(re.compile("Negative.*becomes Positive"))
    expect(result).to_be_in_viewport(ratio=0.99)
    press(page, "Try it")
    expect(result).to_contain_text(re.compile("Negative.*becomes Negative"))
    expect(result).to_be_in_viewport(ratio=0.99)


def test_a_selection_ends_with_its_text(page):
    node(page, "beautiful").click()
    expect(page.locator(".node.selected")).to_have_count(1)
    type_text(page, TEXT.replace("beautiful", "wonderful"))
    expect(tree(page)).to_contain_text("wonderful")
    expect(page.locator(".node.selected")).to_have_count(0)


def test_the_examples_and_the_roles_are_the_models_own(visit):
    page = visit(link(TEXT, "wide"))
    choose(page, "Try an example", "Negation")
    expect(tree(page)).to_contain_text("boring")
    page.locator(".words .word", has_text="never").click()
    choose(page, "Another role", "shifter")
    expect(page.locator(".result")).to_contain_text("“never” is pinned as shifter")
    expect(page.locator(".legend")).to_contain_text("removes or spoils")
    expect(page.locator(".legend")).not_to_contain_text("negator")


def test_hovering_names_the_rule_and_lights_its_words(page):
    node(page, "negation").hover()
    expect(page.locator(".st-key-tree .tip")).to_have_text(
        re.compile(r"Negation: D P → N\. Probability \d+%")
    )
    expect(page.locator(".word.lit")).to_contain_text(["not", "helpful"])
    expect(page.locator(".word.lit")).to_have_count(2)


def test_the_tree_zooms_and_pans(page):
    width = tree(page).locator("svg").bounding_box()["width"]
    for _ in range(3):
        page.get_by_role("button", name="Zoom in").first.click()
    before = tree(page).locator("svg").bounding_box()
    assert before["width"] > 2 * width
    tree(page).hover(position={"x": 300, "y": 100})
    page.mouse.down()
    tree(page).hover(position={"x": 200, "y": 100})
    page.mouse.up()
    assert tree(page).locator("svg").bounding_box()["x"] == pytest.approx(before["x"] - 100, abs=2)
    expect(page.locator(".node.selected")).to_have_count(0)


def test_click_pin_reload_undo_and_reset(page):
    node(page, "helpful").click()
    press(page, "negative")
    expect(verdict(page)).to_have_text("Positive")
    expect(node(page, "helpful")).to_contain_text("pinned")
    expect(node(page, "negation")).to_contain_text("changed")
    choose(page, "What if these rules were off?", "negation")
    expect(page.locator(".st-key-edits")).to_contain_text("negation rules are off")
    expect(page).to_have_url(re.compile("off%3Anegation"))
    page.reload()
    expect(node(page, "not")).to_contain_text("idle")
    press(page, "Undo")
    expect(node(page, "negation")).to_be_visible()
    press(page, "Reset")
    expect(verdict(page)).to_have_text("Negative")
    expect(tree(page).locator(".marked")).to_have_count(0)


def test_a_phrase_is_pinned_by_keyboard(page):
    node(page, "negation").press("Enter")
    expect(page.get_by_role("combobox", name="What if this word")).to_have_value("not helpful")
    page.get_by_role("button", name="positive", exact=True).press("Enter")
    expect(verdict(page)).to_have_text("Positive")


def test_the_questions_below_the_tree(page):
    expect(page.locator(".st-key-opposite .marked").first).to_be_visible()
    press(page, "Try it")
    expect(verdict(page)).to_have_text("Positive")
    press(page, "What decided it", "tab")
    expect(page.locator(".js-plotly-plot")).to_contain_text("entropy")
    press(page, "Other trees", "tab")
    expect(page.locator(".st-key-ranked .marked").first).to_be_visible()
    press(page, "All spans", "tab")
    expect(page.locator(".js-plotly-plot")).to_contain_text("First word")


def test_downloads(page):
    node(page, "beautiful").click()
    press(page, "neutral")
    press(page, "Save and share", "tab")
    assert b"pinned" in download(page, "SVG")
    assert json.loads(download(page, "JSON"))["label"] == "negative"
    starts = {"PNG": b"\x89PNG", "Brackets": b"(N+ ", "HTML page": b"<!doctype"}
    for name, start in starts.items():
        assert download(page, name).startswith(start)


def test_a_link_cannot_name_a_folder_and_a_bad_one_gets_a_message(visit):
    edits = ["1-2:P", "0-4:Zz", "off:sparkle"]
    page = visit(link("Good", store.locate("bilstm-paper"), edit=edits))
    messages = ["is not in this app", "not whole words", "is not a label", "no sparkle rules"]
    expect(page.get_by_role("alert")).to_contain_text(messages)
    expect(tree(page)).to_contain_text("Good")


def test_a_damaged_links_error_stays_until_another_text(visit):
    page = visit(link(REVIEW, edit="4-"))
    press(page, "Other trees", "tab")
    expect(page.get_by_text("No. 1")).to_be_visible()
    expect(page.get_by_role("alert")).to_contain_text("The link is damaged")
    expect(page.get_by_label("A sentence or a review")).to_have_value(REVIEW)
    type_text(page, "Fine.")
    expect(page.get_by_role("alert")).to_have_count(0)
