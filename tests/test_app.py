"""The app, as a visitor's browser sees it."""

import sys

import pytest
from playwright.sync_api import expect

from tests.browser import chromium, serving, type_text


@pytest.fixture(scope="module")
def url():
    with serving([sys.executable, "-m", "semtree"]) as address:
        yield address


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def page(browser, url):
    with browser.new_page() as opened:
        opened.goto(url)
        expect(opened.locator(".tree svg")).to_be_visible()
        yield opened
        expect(opened.get_by_test_id("stException")).to_have_count(0)


def test_it_opens_on_a_worked_example(page):
    expect(page.locator(".verdict strong")).to_have_text("Negative")
    expect(page.locator(".reasoning")).to_contain_text("“not” reverses “helpful”")
    expect(page.locator(".legend")).to_contain_text("negator")


def test_type_a_sentence_and_find_its_tree(page):
    type_text(page, "The soup was not bad.")
    leaves = page.locator(".tree .leaf text:first-of-type")
    expect(leaves).to_have_text(["The soup was", "not", "bad", "."])
    expect(page.locator(".verdict strong")).to_have_text("Positive")
    expect(page.locator(".tree")).to_contain_text("negation")
    page.get_by_text("Show the full tree").click()
    expect(leaves).to_have_text(["The", "soup", "was", "not", "bad", "."])


def test_a_review_has_a_tree_for_each_sentence(page):
    page.get_by_text("Whole review").click()
    expect(page.locator(".sentences tr")).to_have_count(5)
    page.get_by_role("combobox", name="Show the tree of").click()
    page.get_by_role("option", name="I bought this kettle").click()
    expect(page.locator(".tree")).to_contain_text("kettle")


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
    expect(page.locator(".tree")).to_contain_text("teapot")
    page.get_by_role("link", name="Models").click()
    expect(page.get_by_role("tab", name="bilstm-paper")).to_be_visible()
    page.get_by_role("link", name="Explain").click()
    expect(page.locator(".tree")).to_contain_text("teapot")


def test_a_cold_link_to_a_page(browser, url):
    with browser.new_page() as page:
        page.goto(f"{url}/models")
        expect(page.get_by_role("heading", name="Known failures").first).to_be_visible()
