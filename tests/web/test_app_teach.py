"""Correcting, teaching and trying a grammar, as a visitor's browser sees them."""

import io
import re
import zipfile

import pytest
from playwright.sync_api import expect

import semtree
from semtree import Bracket, Correction, PinLabel
from semtree.core.correction_files import parse_corrections, written
from semtree.study.teaching_results import GAINS, Results
from tests.browser import choose, download, go_to, link, press, press_enter_on, settle

pytestmark = pytest.mark.slow

NASTY = PinLabel(12, 17, "P")
DROP = Correction("The drop is sick.", [PinLabel(12, 16, "P")], verdict="positive")
FACT = Correction("The parcel arrived on Tuesday.", verdict="neutral")
OTHER = Correction("This <b>riff</b> is *nasty*.", verdict="positive")


def upload(page, name, content):
    settle(page)
    file = {"name": name, "mimeType": "text/plain", "buffer": content}
    page.locator("input[type=file]").set_input_files(file)
    settle(page)


def pin(page, word, label):
    settle(page)
    page.locator(".st-key-tree .word", has_text=word).click()
    press(page, label)
    expect(page.locator(".result")).to_contain_text(f"“{word}” is pinned as {label}")


def test_a_second_correction_joins_the_first_and_an_impossible_one_is_refused(visit):
    page = visit(link("The drop is nasty."))
    pin(page, "nasty", "positive")
    page.get_by_text("Teach the model: keep").click()
    press_enter_on(page, "Keep this correction")
    expect(page.get_by_text("Kept: “nasty”: positive.")).to_be_visible()
    press(page, "Reset")
    pin(page, "drop", "neutral")
    choose(page, "One phrase runs from", "3. is")
    choose(page, "…up to", "4. nasty")
    expect(page.get_by_text("“is nasty”: one phrase")).to_be_visible()
    press(page, "Add to the kept correction")
    expect(page.get_by_text("Together with that")).to_have_count(0)
    for word in ("The", "is"):
        pin(page, word, "neutral")
    choose(page, "The right verdict", "negative")
    expect(page.get_by_text("This cannot be taught. No tree")).to_be_visible()
    expect(page.get_by_role("button", name="Add to the kept correction")).to_be_disabled()
    press(page, "Go to Teach")
    expect(page.get_by_text("Your corrections (1)")).to_be_visible()
    settle(page)
    page.reload()
    expect(page.get_by_text("Your corrections (1)")).to_be_visible()
    both = Correction("The drop is nasty.", [NASTY, PinLabel(4, 8, "O")], [Bracket(9, 17)])
    assert parse_corrections(download(page, "Download the corrections"), "f") == ([both], [])


def test_a_file_adds_corrections_and_a_double_click_removes_one(visit):
    go_to(page := visit(link("Good")), "Teach")
    impossible = Correction("Good", [PinLabel(0, 4, "P")], verdict="negative")
    upload(page, "more.jsonl", written([DROP, OTHER, impossible]) + b"{broken")
    expect(page.get_by_role("alert")).to_contain_text(re.compile("line 4.*line 3: no tree", re.S))
    expect(page.get_by_text(OTHER.text)).to_be_visible()
    settle(page)
    page.get_by_role("button", name="Remove", exact=True).first.dblclick(delay=150)
    expect(page.get_by_text(OTHER.text)).to_have_count(0)
    settle(page)
    expect(page.get_by_text("Your corrections (1)")).to_be_visible()


def test_a_model_is_taught_kept_used_downloaded_and_deleted(visit, url, tmp_path):
    go_to(page := visit(link("Good")), "Teach")
    upload(page, "mine.jsonl", written([FACT, DROP]))
    press_enter_on(page, "Teach frozen from 2 corrections")
    result = page.locator(".st-key-taught")
    expect(page.get_by_text("You can leave this page").or_(result).first).to_be_visible()
    page.reload()
    expect(result).to_contain_text("2 of 2 corrections come out as corrected", timeout=600_000)
    expect(result).to_contain_text(re.compile(r"Of \d+ other sentences, \d+ changed"))
    expect(page.locator(".st-key-taught_1 .tree")).to_contain_text("drop")
    zipfile.ZipFile(io.BytesIO(download(page, "Download the model"))).extractall(tmp_path)
    assert DROP.holds_in(semtree.load(tmp_path / "frozen-taught").explain(DROP.text))

    press_enter_on(page, "Keep this model")
    expect(page.get_by_role("combobox", name="Model")).to_have_value("frozen-taught")
    choose(page, "Model", "bilstm-paper")
    go_to(page, "Models")
    press(page, "Try frozen-taught")
    expect(page).to_have_url(re.compile("model=frozen-taught"))
    page.goto(url + link(DROP.text, "frozen-taught"))
    expect(page.locator(".verdict strong")).to_have_text("Positive")
    expect(page.get_by_role("alert")).to_have_count(0)
    stranger = visit(link(DROP.text, "frozen-taught"))
    expect(stranger.get_by_role("alert")).to_contain_text("is not in this app")

    go_to(page, "Teach")
    press(page, "Delete")
    press(page, "Delete frozen-taught")
    expect(result).to_have_count(0)
    expect(page.get_by_role("combobox", name="Model")).to_have_value("frozen")


def test_a_model_that_breaks_negation_is_refused_and_its_corrections_stay(visit):
    go_to(page := visit(link("Good")), "Teach")
    wrong = [Correction(f"The hotel is not {x}.", verdict="positive") for x in ("good", "great")]
    upload(page, "wrong.jsonl", written(wrong))
    press(page, "Teach frozen from 2 corrections")
    expect(page.get_by_role("alert")).to_contain_text("breaks plain negation", timeout=600_000)
    expect(page.locator(".st-key-taught")).to_have_count(0)
    expect(page.get_by_text("Your corrections (2)")).to_be_visible()


def test_the_open_file_offers_sentences_to_correct(visit):
    page = visit("/reviews")
    press(page, "Or open a sample")
    choose(page, "Model", "bilstm-paper")
    press(page, "Explain them")
    expect(page.get_by_role("tab").first).to_be_visible()
    go_to(page, "Teach")
    first = page.get_by_role("button", name="Correct it").first
    expect(first).to_be_visible()
    settle(page)
    offered = page.get_by_test_id("stMain").inner_text()
    first.click()
    expect(page.locator(".st-key-tree .tree")).to_be_visible()
    assert page.get_by_label("A sentence or a review").input_value() in offered


def test_a_grammar_is_downloaded_changed_and_checked(visit):
    go_to(page := visit(link("Good")), "Grammar")
    page.get_by_text("Try a grammar of your own").click()
    own = download(page, "Download the grammar")
    added = b"""
    [labels.H]
    name = "hearsay word"
    function = "operator"
    words = ["supposedly"]
    [labels.X]
    name = "never made"
    [kinds.doubt]
    rules = ["H P -> N", "X P -> N"]
    start = 20
    example = "It is supposedly wonderful."
    """
    upload(page, "mine.toml", own + added)
    expect(page.get_by_text("Adds rules of doubt: H P")).to_be_visible()
    expect(page.get_by_text("No tree can use: X P")).to_be_visible()
    expect(page.locator(".st-key-own_grammar_1 .tree")).to_contain_text("doubt")
    page.get_by_label("A sentence to try it on").fill("Nice view. The bed was awful.")
    page.keyboard.press("Enter")
    page.get_by_text("2. The bed was awful.").click()
    expect(page.locator(".st-key-own_grammar_1 .tree")).to_contain_text("awful")
    go_to(page, "Models")
    go_to(page, "Grammar")
    page.get_by_text("Try a grammar of your own").click()
    expect(page.get_by_text("Adds rules of doubt: H P")).to_be_visible()
    upload(page, "broken.toml", own + b"[kinds.doubt]\nrules = ['Q P -> N']")
    expect(page.get_by_text("names Q, which is not a label")).to_be_visible()


def test_the_study_page_shows_the_stored_curve(visit):
    page = visit("/study")
    press(page, "Teaching", role="tab")
    expect(page.get_by_text(Results.read().summary())).to_be_visible()
    expect(page.locator(".legendtext")).to_have_text(list(GAINS.values()))
