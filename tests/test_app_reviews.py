"""The Reviews page."""

import csv
import io

from playwright.sync_api import expect

from tests.browser import add_entry, choose, download, go_to, press


def upload(page, name, text):
    file = {"name": name, "mimeType": "text/csv", "buffer": text.encode()}
    page.locator("input[type=file]").set_input_files(file)


def test_from_the_sample_to_a_report(visit):
    page = visit("/reviews")
    press(page, "Or open a sample")
    expect(page.get_by_text("The reviews seem to be in “review”")).to_be_visible()
    press(page, "Explain them")
    expect(page.locator(".totals")).to_contain_text("1 empty, 1 not English")
    page.locator(".st-key-topics_negative").get_by_role("button", name="connection").click()
    expect(page.locator(".reasoning")).to_contain_text("“not” reverses “reliable”")
    page.get_by_test_id("stDataFrame").click(position={"x": 300, "y": 87})
    expect(page.locator(".words")).to_contain_text("sound")
    press(page, "Groups and time", "tab")
    expect(page.locator(".splits")).to_contain_text("Headphones")
    expect(page.locator(".js-plotly-plot")).to_be_visible()
    press(page, "Search", "tab")
    choose(page, "Find", "Decided by a contrast")
    expect(page.locator(".tree")).to_contain_text("conflict")
    press(page, "Accuracy", "tab")
    expect(page.get_by_text("of 38 labelled reviews")).to_be_visible()

    go_to(page, "Lexicon")
    add_entry(page, "sick", "positive")
    go_to(page, "Reviews")
    expect(page.get_by_text("concerned 2 of the reviews, and changed 2 verdicts")).to_be_visible()
    press(page, "Download", "tab")
    rows = list(csv.DictReader(io.StringIO(download(page, "CSV").decode("utf-8-sig"))))
    assert len(rows) == 40
    assert {row["sentiment"] for row in rows if "sick" in row["review"]} == {"positive"}
    assert b"Most criticised things" in download(page, "HTML report")
    assert download(page, "XLSX").startswith(b"PK")
    press(page, "Question it on the Explain page")
    expect(page.get_by_text("Lexicon entries apply to “sick”")).to_be_visible()


def test_the_work_goes_on_during_a_visit_to_another_page(visit):
    page = visit("/reviews")
    upload(page, "big.txt", "The lid of this kettle is not very good, sadly.\n" * 4_000)
    press(page, "Explain them")
    expect(page.get_by_text("of 4,000 reviews")).to_be_visible()
    go_to(page, "Models")
    go_to(page, "Reviews")
    expect(page.locator(".totals")).to_contain_text("negative (4,000)")


def test_a_file_over_the_limit_is_refused(visit):
    page = visit("/reviews")
    upload(page, "huge.txt", "Fine\n" * 200_001)
    expect(page.get_by_role("alert")).to_have_text(
        "huge.txt has more than the limit of 200,000 rows."
    )
    press(page, "Another file")
    expect(page.get_by_role("button", name="Or open a sample")).to_be_visible()
