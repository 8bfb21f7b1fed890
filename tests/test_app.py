"""The app, as a visitor's browser sees it."""

import json
import re

import pytest
from playwright.sync_api import expect

from semtree import storage
from tests.browser import choose, download, go_to, press, settle, type_text


@pytest.fixture
def page(visit):
    opened = visit()
    expect(tree(opened)).to_be_visible()
    settle(opened)
    return opened


def tree(page):
    return page.locator(".st-key-tree .tree")


def verdict(page):
    return page.locator(".verdict strong")


def node(page, text):
    return tree(page).locator(".node", has_text=text).first


def test_it_opens_on_a_worked_example(page):
    expect(verdict(page)).to_have_text("Negative")
    expect(page.locator(".reasoning").first).to_contain_text("“not” reverses “helpful”")
    expect(page.locator(".legend")).to_contain_text("negator")


def test_type_a_sentence_and_find_its_tree(page):
    type_text(page, "The soup was not bad.")
    leaves = tree(page).locator(".leaf text:first-of-type")
    expect(leaves).to_have_text(["The soup was", "not", "bad", "."])
    expect(verdict(page)).to_have_text("Positive")
    expect(tree(page)).to_contain_text("negation")
    page.get_by_text("Show the full tree").click()
    expect(leaves).to_have_text(["The", "soup", "was", "not", "bad", "."])


def test_a_review_has_a_tree_for_each_sentence(page):
    page.get_by_text("Whole review").click()
    expect(page.locator(".sentence")).to_have_count(4)
    choose(page, "Show the tree of", "I bought this kettle")
    expect(tree(page)).to_contain_text("kettle")
    page.locator(".sentence", has_text="lid").click()
    expect(tree(page)).to_contain_text("broke")


def test_user_text_stays_text(page):
    text = "Quoted $40, charged $95 for *basic* <marquee>plan_b_</marquee> :red[x]"
    type_text(page, text)
    expect(page.locator(".words")).to_contain_text("marquee")
    expect(page.locator("marquee, .katex, .words em")).to_have_count(0)


def test_empty_text_gets_a_message(page):
    type_text(page, "  ")
    expect(page.get_by_role("alert")).to_have_text("The text is empty.")


def test_the_text_survives_a_visit_to_another_page(page):
    type_text(page, "A splendid teapot.")
    expect(tree(page)).to_contain_text("teapot")
    go_to(page, "Models")
    expect(page.get_by_role("tab", name="bilstm-paper")).to_be_visible()
    go_to(page, "Explain")
    expect(tree(page)).to_contain_text("teapot")


@pytest.mark.parametrize(
    ("path", "heading"),
    [
        ("models", "Known failures"),
        ("grammar", "The paper's 62 rules"),
        ("reviews", "like and dislike"),
        ("lexicon", "What the model believes"),
        ("compare", "differ from syntax"),
    ],
)
def test_a_cold_link_fits_a_phone(visit, path, heading):
    page = visit(f"/{path}", viewport={"width": 390, "height": 800})
    expect(page.get_by_role("heading", name=heading).first).to_be_visible()
    settle(page)
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth") <= 390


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
    press(page, "Save and share", "tab")
    assert json.loads(download(page, "JSON"))["label"] == "negative"
    starts = {"SVG": b"<svg", "PNG": b"\x89PNG", "Brackets": b"(N ", "HTML page": b"<!doctype"}
    for name, start in starts.items():
        assert download(page, name).startswith(start)


def test_a_link_cannot_name_a_folder_and_a_bad_one_gets_a_message(visit):
    page = visit(f"/?text=Good&model={storage.locate('bilstm-paper')}&edit=1-2:P")
    expect(page.get_by_role("alert")).to_contain_text(["is not in this app", "not whole words"])
    expect(verdict(page)).to_have_text("Positive")


def test_compare(visit):
    page = visit("/compare")
    expect(page.locator(".tree")).to_have_count(4)
    expect(page.get_by_text("labelled bracket F1 is")).to_be_visible()
    page.get_by_role("textbox", name="A sentence").fill("The tea was not hot.")
    page.keyboard.press("Enter")
    expect(page.locator(".st-key-skeleton")).to_contain_text(re.compile("NP.*shared.*tea", re.S))
    expect(page.locator(".st-key-tree_bilstm-glue")).to_contain_text("glue")
    page.get_by_text("Paste a parse").click()
    for parse, place, text in (
        ("(S (A The) (B (A soup) (A was)) (A bad))", ".st-key-tree_bilstm", "crosses"),
        ("(S (A The)", "[role=alert]", "check the brackets"),
    ):
        page.get_by_label("A bracketed parse").fill(parse)
        page.keyboard.press("Control+Enter")
        expect(page.locator(place)).to_contain_text(text)


def test_stepping_through_the_treebank(visit, corpora_folder):
    page = visit("/compare")
    page.get_by_text("Browse SST").click()
    expect(page.locator(".st-key-crowd")).to_contain_text("positive")
    first = page.locator(".st-key-skeleton").text_content()
    page.get_by_test_id("stNumberInputStepUp").click()
    expect(page.locator(".st-key-skeleton")).not_to_have_text(first)


def test_each_kind_of_rule_has_an_example_that_uses_it(visit):
    page = visit("/grammar")
    expect(page.locator(".rules li")).to_have_count(78)
    expect(page.locator(".tree:has(.marked)")).to_have_count(10)
