"""The Reviews page. With a model whose weights never change, it must match the library."""

import csv
import io
import json

import openpyxl
import pytest
from playwright.sync_api import expect

import semtree
from semtree.util import paths
from tests.browser import add_entry, choose, download, go_to, press, settle

pytestmark = pytest.mark.slow
SAMPLE = paths.ROOT / "semtree" / "web" / "sample_reviews.csv"


def upload(page, name, content):
    settle(page)
    content = content if isinstance(content, bytes) else content.encode()
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    page.locator("input[type=file]").set_input_files(file)


def start(page):
    choose(page, "Model", "bilstm-paper")
    press(page, "Explain them")
    expect(page.locator(".totals").first).to_be_visible()


def test_from_the_sample_to_a_tree_and_a_report(visit, paper_model):
    expected = semtree.report(SAMPLE, paper_model)
    worst = expected.themes[0]
    page = visit("/reviews", viewport={"width": 390, "height": 800})
    press(page, "Or open a sample")
    expect(page.get_by_text("The reviews seem to be in “review”")).to_be_visible()
    start(page)
    expect(page.get_by_text("1 with no text; 1 probably not in English")).to_be_visible()
    expect(page.locator(".findings li")).to_have_text([f.text for f in expected.findings])
    settle(page)
    page.locator(".sides a.bar-negative").first.click()
    quotes = page.get_by_role("dialog").locator("blockquote")
    expect(quotes).to_have_count(worst.negative)
    expect(quotes.first).to_be_in_viewport()
    row, opinion = worst.quotes("negative")[0]
    expect(quotes.first).to_contain_text(f"Row {row + 2}")
    expect(quotes.first.locator("mark.negative").first).to_be_visible()
    quotes.first.click()
    expect(page.locator(".tree svg")).to_contain_text(
        opinion.words(expected.survey.texts[row]).split()[-1]
    )
    press(page, "All about this theme")
    expect(page.get_by_text(f"Terms: {', '.join(worst.terms)}.")).to_be_visible()
    settle(page)
    page.locator(".timeline").scroll_into_view_if_needed()  # a scroll would close the open list
    choose(page, "Period", "year")
    expect(page.locator(".columns a")).to_have_count(1)
    press(page, "Ratings", "tab")
    expect(page.get_by_text("of 38 rated reviews")).to_be_visible()
    press(page, "Download", "tab")
    assert b"Verdicts by year" in download(page, "HTML report")
    themes = json.loads(download(page, "JSON report"))["themes"]
    assert [theme["rows"] for theme in themes] == [t["rows"] for t in expected.to_dict()["themes"]]
    assert download(page, "XLSX report").startswith(b"PK")
    press(page, "Search", "tab")
    page.locator("blockquote").first.click()
    press(page, "Question it on the Explain page")
    expect(page.get_by_label("A sentence or a review")).to_have_value(expected.survey.texts[0])


def test_edits_the_lexicon_and_the_place_outlast_a_reload(visit):
    page = visit("/reviews")
    press(page, "Or open a sample")
    start(page)
    press(page, "Themes", "tab")
    press(page, "Edit this theme")
    page.get_by_role("textbox", name="Name", exact=True).fill("Mine")
    press(page, "Rename")
    expect(page.get_by_role("combobox", name="Theme", exact=True)).to_have_value("Mine")
    press(page, "Edit this theme")
    page.get_by_role("textbox", name="More terms").fill("bass, spouts")
    press(page, "Add terms")
    expect(page.get_by_text(", bass, spouts.")).to_be_visible()
    go_to(page, "Lexicon")
    add_entry(page, "sick", "positive")
    go_to(page, "Reviews")
    expect(page.get_by_text("lexicon change concerned 2 of the reviews")).to_be_visible()
    expect(page.get_by_text("A lexicon of 1 entry applies.")).to_be_visible()
    expect(page.get_by_text(", bass, spouts.")).to_be_visible()
    page.reload()
    expect(page.get_by_text(", bass, spouts.")).to_be_visible()
    press(page, "Save or load")
    saved = semtree.Themes.from_bytes(download(page, "Save the themes"))
    assert saved["Mine"].terms[-2:] == ("bass", "spouts")
    page.keyboard.press("Escape")
    press(page, "Download", "tab")
    rows = list(csv.DictReader(io.StringIO(download(page, "CSV").decode("utf-8-sig"))))
    assert len(rows) == 40
    assert {row["sentiment"] for row in rows if "sick" in row["review"]} == {"positive"}


def test_a_quote_opens_its_own_sentence_here_and_on_explain(visit):
    page = visit("/reviews")
    first, second = "The lid is bad.", "Sadly, after all these weeks, the lid is terrible."
    upload(page, "lids.txt", f"{first} {second}\n" * 3)
    start(page)
    press(page, "Themes", "tab")
    page.locator("blockquote", has_text=second).first.click()
    expect(page.get_by_role("dialog").get_by_text("The whole review:")).to_contain_text("Negative")
    expect(page.locator(".words")).to_contain_text("Sadly")
    press(page, "Question it on the Explain page")
    expect(page.get_by_label("A sentence or a review")).to_have_value(f"{first} {second}")
    expect(page.locator(".words").first).to_contain_text("Sadly")


def test_the_open_run_outlasts_a_reload_of_another_page(visit):
    page = visit("/reviews")
    press(page, "Or open a sample")
    start(page)
    go_to(page, "Teach")
    page.reload()
    expect(page.get_by_text("reviews of the open file")).to_be_visible()
    go_to(page, "Reviews")
    expect(page.locator(".totals").first).to_be_visible()


def test_a_run_goes_on_unwatched_and_is_its_visitors_alone(visit, url):
    page = visit("/reviews")
    upload(page, "big.txt", "The lid of this kettle is awful and terrible, sadly.\n" * 10_000)
    start(page)
    expect(page.get_by_text("These are the results of the first")).to_be_visible()
    address = page.url
    page.goto("about:blank")
    stranger = visit(address.removeprefix(url))
    expect(stranger.get_by_text("made in another browser")).to_be_visible()
    expect(stranger.get_by_text("big.txt")).to_have_count(0)
    page.goto(f"{url}/reviews")
    press(page, "Open")
    expect(page.locator(".totals").first).to_contain_text("negative (10,000)", timeout=180_000)
    press(page, "Your runs")
    press(page, "Delete")
    press(page, "Delete this run")
    expect(page.get_by_text("big.txt")).to_have_count(0)


def test_a_workbook_says_what_it_loses_and_every_group_is_shown(visit):
    book = openpyxl.Workbook()
    for row in [["review", "store_id"], *([f"Shop {n} is lovely.", 1_000 + n] for n in range(60))]:
        book.active.append(row)
    book.save(file := io.BytesIO())
    page = visit("/reviews")
    upload(page, "shops.xlsx", file.getvalue())
    start(page)
    choose(page, "Groups by", "store_id")
    choose(page, "Of 60 groups, show", "51 to 60")
    expect(page.locator(".groups")).to_contain_text("1059 (1)")
    press(page, "Download", "tab")
    expect(page.get_by_text("does not have the workbook's other sheets")).to_be_visible()


def test_a_file_over_the_limit_is_refused(visit):
    page = visit("/reviews")
    upload(page, "huge.txt", "Fine\n" * 200_001)
    expect(page.get_by_role("alert")).to_have_text(
        "huge.txt has more than the limit of 200,000 rows."
    )
    press(page, "Your runs")
    expect(page.get_by_role("button", name="Or open a sample")).to_be_visible()
