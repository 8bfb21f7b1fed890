"""The Compare, Grammar and Models pages, in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from semtree import read_grammar
from tests.browser import add_entry, choose, go_to, link, press, settle

KINDS = "[class*=st-key-kind_] summary"


@pytest.mark.parametrize(
    ("path", "heading"),
    [
        ("models", "Which model"),
        ("grammar", "rules of the paper's kinds"),
        ("reviews", "like and dislike"),
        ("study", "replicate"),
        ("syntax", "follows the parse"),
        ("lexicon", "What the model believes"),
        ("compare", "differ from syntax"),
    ],
)
def test_a_cold_link_fits_a_phone(visit, path, heading):
    page = visit(f"/{path}", viewport={"width": 390, "height": 800})
    expect(page.get_by_role("heading", name=heading).first).to_be_visible()
    settle(page)
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth") <= 390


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
        ("(S (A The) (B (A soup) (A was)) (A bad))", ".st-key-tree_bilstm-paper", "crosses"),
        ("((The tea) (was cold))", ".st-key-skeleton", re.compile("The.*tea.*was.*cold", re.S)),
        ("((I) (LOVED (it)))", ".st-key-skeleton", re.compile("I.*LOVED.*it", re.S)),
        ("(S (NP the tea) (was hot))", ".st-key-skeleton", re.compile("tea.*was.*hot", re.S)),
        ("(S (A The)", "[role=alert]", "check the brackets"),
    ):
        page.get_by_label("A bracketed parse").fill(parse)
        page.keyboard.press("Control+Enter")
        expect(page.locator(place)).to_contain_text(text)


def test_compare_says_which_models_have_no_twin(visit):
    page = visit("/compare")
    expect(page.get_by_text("no such twin for mini, roberta, frozen, wide.")).to_be_visible()
    settle(page)
    page.get_by_role("radiogroup", name="Model").get_by_text("frozen").click()
    expect(page.locator(".st-key-tree_frozen .tree")).to_be_visible()
    expect(page.locator(".tree")).to_have_count(2)


def test_stepping_through_the_treebank(visit, corpora_folder):
    page = visit("/compare")
    page.get_by_text("Browse SST").click()
    expect(page.locator(".st-key-crowd")).to_contain_text("positive")
    first = page.locator(".st-key-skeleton").text_content()
    page.get_by_test_id("stNumberInputStepUp").click()
    expect(page.locator(".st-key-skeleton")).not_to_have_text(first)


def test_compare_warns_and_applies_a_lexicon_only_when_asked(visit):
    page = visit("/lexicon")
    add_entry(page, "dull", "positive")
    go_to(page, "Compare")
    paper = page.locator(".st-key-tree_bilstm-paper")
    expect(paper.locator(".leaf", has_text="dull")).to_contain_text("negative")
    page.get_by_text("Apply my lexicon").click()
    expect(paper).to_contain_text("Lexicon entries apply to “dull”")
    expect(paper.locator(".leaf", has_text="dull")).to_contain_text("positive")
    page.get_by_role("textbox", name="A sentence").fill("La comida estaba muy buena.")
    page.keyboard.press("Enter")
    expect(page.get_by_text("probably not English")).to_have_count(1)


def test_each_kind_of_rule_has_an_example_that_uses_it(visit):
    go_to(page := visit(link("Good")), "Grammar")
    expect(page.locator(KINDS)).to_have_count(10)
    for kind in page.locator(KINDS).all()[1:]:
        kind.click()
        settle(page)
    expect(page.locator(".rules li")).to_have_count(78)
    counts = page.get_by_role("heading", name=re.compile(r"\d+ rules")).all_inner_texts()
    assert sum(int(heading.split()[0]) for heading in counts) == 78
    expect(page.locator(".tree:has(.marked)")).to_have_count(10)


def test_an_example_is_read_whole_and_outlasts_a_change_of_page(visit):
    go_to(page := visit(link("Good", "wide")), "Grammar")
    grammar = read_grammar("wide")
    expect(page.locator(".symbols li")).to_have_count(len(grammar.labels))
    expect(page.locator(KINDS)).to_have_count(len(grammar.kinds))
    page.locator(KINDS, has_text="Negation").click()
    page.locator(".st-key-kind_negation").get_by_role("textbox").fill("A box. It is not good.")
    page.keyboard.press("Enter")
    settle(page)
    go_to(page, "Models")
    go_to(page, "Grammar")
    expect(page.locator(".st-key-example_negation .tree")).to_contain_text(["box", "good"])


def test_each_row_of_the_models_leads_to_a_trial(visit):
    page = visit("/models")
    row = page.locator("tr", has_text="bert-paper")
    expect(row).to_contain_text(re.compile(r"91\.7.*440 MB"))
    expect(page.locator(".listing th")).to_contain_text(["What it is for", "Complaints found"])
    expect(page.locator(".listing")).not_to_contain_text("Tree F1")
    expect(page.get_by_text("any two labels may make any label").first).to_be_visible()
    choose(page, "Its data, figures and failures", "bilstm-glue")
    expect(page.locator(".st-key-card_text")).to_contain_text("SST-2 accuracy")
    press(page, "Try bilstm-paper")
    expect(page).to_have_url(re.compile("model=bilstm-paper"))
    go_to(page, "Models")
    press(page, "Try lr-bilstm")
    expect(page.get_by_text("reads in both directions")).to_be_visible()
