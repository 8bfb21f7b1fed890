"""Correcting, teaching and trying a grammar, as a visitor's browser sees them."""

import io
import zipfile

import pytest
from playwright.sync_api import expect

import semtree
from semtree import Bracket, Correction, PinLabel
from semtree.core.correction_files import parse_corrections, written
from semtree.study.teaching_results import GAINS, Results
from tests.browser import choose, download, go_to, press, settle, type_text

pytestmark = pytest.mark.slow

OTHER = Correction("This <b>riff</b> is *nasty*.", verdict="positive")


def upload(page, name, content):
    settle(page)
    file = {"name": name, "mimeType": "text/plain", "buffer": content}
    page.locator("input[type=file]").set_input_files(file)
    settle(page)


def test_a_correction_is_kept_taught_downloaded_and_undone(visit, tmp_path):
    page = visit("/?text=Good&model=bilstm-paper")
    type_text(page, "The drop is nasty.")
    settle(page)
    page.locator(".st-key-tree .word", has_text="nasty").click()
    press(page, "positive")
    settle(page)
    page.get_by_text("Teach the model: keep").click()
    choose(page, "The right verdict", "positive")
    choose(page, "One phrase runs from", "3. is")
    choose(page, "…up to", "4. nasty")
    press(page, "Keep this correction")
    press(page, "Go to Teach")
    expect(page.get_by_text("Your corrections (1)")).to_be_visible()
    settle(page)
    page.reload()
    expect(page.get_by_text("Your corrections (1)")).to_be_visible()

    upload(page, "more.jsonl", written([OTHER]) + b"{broken")
    expect(page.get_by_text("Skipped more.jsonl, line 2")).to_be_visible()
    expect(page.get_by_text(OTHER.text)).to_be_visible()
    kept = Correction("The drop is nasty.", [PinLabel(12, 17, "P")], [Bracket(9, 17)], "positive")
    assert parse_corrections(download(page, "Download the corrections"), "f") == ([kept, OTHER], [])

    choose(page, "Model", "bilstm-paper")
    press(page, "Teach bilstm-paper from 2 corrections")
    expect(page.get_by_text("2 of 2 corrections come out as corrected")).to_be_visible(
        timeout=180_000
    )
    expect(page.locator(".st-key-taught_1 .tree")).to_contain_text("nasty")
    zipfile.ZipFile(io.BytesIO(download(page, "Download the model"))).extractall(tmp_path)
    assert kept.holds_in(semtree.load(tmp_path / "bilstm-paper-taught").explain(kept.text))

    stranger = visit("/teach")
    expect(stranger.get_by_text("Your corrections (0)")).to_be_visible()
    expect(stranger.get_by_text("Download the model")).to_have_count(0)
    press(page, "Go back to bilstm-paper")
    expect(page.get_by_text("Download the model")).to_have_count(0)
    page.get_by_role("button", name="Remove", exact=True).first.click()
    expect(page.get_by_text("Your corrections (1)")).to_be_visible()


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
    page = visit("/grammar")
    settle(page)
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
