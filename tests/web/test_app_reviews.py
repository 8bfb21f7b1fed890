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
    worst = expected.complaints[0]
    page = visit("/reviews", viewport={"width": 390, "height": 800})
    press(page, "Or open a sample")
    expect(page.get_by_text("The reviews seem to be in “review”")).to_be_visible()
    start(page)
    expect(page.get_by_text("1 with no text; 1 probably not in English")).to_be_visible()
    expect(page.locator(".issues")).to_contain_text(worst.quotes[0].text)
    settle(page)
    page.locator(".issues a.count").first.click()
    quotes = page.get_by_role("dialog").locator("blockquote")
    expect(quotes).to_have_count(worst.reviews)
    expect(quotes.first).to_be_in_viewport()
    quote = expected.quotes(worst.theme, "negative", worst.name)[0]
    expect(quotes.first).to_contain_text(f"Row {quote.row + 2}")
    expect(quotes.first.locator("mark.negative").first).to_be_visible()
    quotes.first.click()
    expect(page.locator(".tree svg")).to_contain_text(quote.marked("negative").split()[-1])
    press(page, "All about this theme")
    expect(page.get_by_role("combobox", name="Theme", exact=True)).to_have_value(
        worst.theme.strip()
    )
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
    expect(page.get_by_label("A sentence or a review")).to_have_value(expected.scored[0][0])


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
    page.get_by_role("textbox", name="Terms that always count here").fill("bass, spouts")
    press(page, "Add terms")
    expect(page.get_by_text("Terms: bass, spouts.")).to_be_visible()
    go_to(page, "Lexicon")
    add_entry(page, "sick", "positive")
    go_to(page, "Reviews")
    expect(page.get_by_text("lexicon change concerned 2 of the reviews")).to_be_visible()
    expect(page.get_by_text("A lexicon of 1 entry applies.")).to_be_visible()
    expect(page.get_by_text("Terms: bass, spouts.")).to_be_visible()
    page.reload()
    expect(page.get_by_text("Terms: bass, spouts.")).to_be_visible()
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
    first, second = "The box is lovely.", "Sadly, after all these weeks, the lid is terrible."
    upload(page, "lids.txt", f"{first} {second}\n" * 3)
    start(page)
    page.locator("blockquote", has_text=second).first.click()
    page.get_by_role("dialog").locator("blockquote", has_text=second).first.click()
    expect(page.get_by_role("dialog").get_by_text("The whole review:")).to_contain_text("Row")
    expect(page.locator(".words")).to_contain_text("Sadly")
    press(page, "Question it on the Explain page")
    expect(page.get_by_label("A sentence or a review")).to_have_value(f"{first} {second}")
    expect(page.locator(".words").first).to_contain_text("Sadly")


def test_the_keyboard_reads_a_review_in_the_dialog_and_returns(visit):
    page = visit("/reviews")
    upload(page, "lids.txt", "The lid is terrible.\n" * 3)
    start(page)
    settle(page)
    (opener := page.locator(".totals .negative").first).press("Enter")
    dialog, keys = page.get_by_role("dialog"), page.keyboard
    expect(dialog.locator("blockquote")).to_have_count(3)
    settle(page)
    dialog.get_by_role("button", name="Close").focus()
    for quote in dialog.locator("blockquote").all():
        keys.press("Tab")
        expect(quote).to_be_focused()
    keys.press("Enter")
    expect(dialog.locator(".tree svg")).to_be_visible()
    settle(page)
    for _ in range(25):  # more than once round
        keys.press("Tab")
        page.wait_for_function("!document.activeElement.closest('.stMain')")
    keys.press("Escape")
    expect(opener).to_be_focused()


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
    for tab in ("Themes", "Issues", "Change", "Themes"):  # while new results come in
        page.get_by_role("tab", name=tab).click()
    expect(page.get_by_test_id("stException")).to_have_count(0)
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


def test_a_workbook_comes_back_whole_and_every_group_is_shown(visit):
    book = openpyxl.Workbook()
    for row in [["review", "store_id"], *([f"Shop {n} is lovely.", 1_000 + n] for n in range(60))]:
        book.active.append(row)
    book.save(file := io.BytesIO())
    page = visit("/reviews")
    upload(page, "shops.xlsx", file.getvalue())
    start(page)
    press(page, "Change", "tab")
    choose(page, "Groups by", "store_id")
    choose(page, "Of 60 groups, show", "51 to 60")
    expect(page.locator(".groups")).to_contain_text("1059 (1)")
    press(page, "Download", "tab")
    returned = openpyxl.load_workbook(io.BytesIO(download(page, "XLSX")))
    assert returned.sheetnames == book.sheetnames


def use_headings(page, headings):
    press(page, "Themes", "tab")
    press(page, "Use my headings")
    page.get_by_role("textbox", name="One a line").fill(headings)
    page.keyboard.press("Tab")
    page.keyboard.press("Escape")
    for tab in ("Issues", "Themes"):  # what was typed outlasts a look at the issues
        press(page, tab, "tab")
    press(page, "Use my headings")
    expect(page.get_by_role("textbox", name="One a line")).to_have_value(headings)
    press(page, "Count by these")


def test_a_mend_and_a_move_keep_the_place_and_outlast_the_run(visit):
    page = visit("/reviews")
    upload(page, "lids.txt", "The price is awful.\n" * 12 + "The staff are sick.\n" * 3)
    start(page)
    use_headings(page, "Price: cost\nStaff\nPackaging")
    choose(page, "Theme", "Price")
    press(page, "Read all 12")
    press(page, "Next")
    dialog = page.get_by_role("dialog")
    expect(dialog.locator("blockquote")).to_have_count(2)
    dialog.locator("blockquote").first.click()
    dialog.get_by_role("textbox", name="Is a word misread?").fill("sick")
    press(page, "Mend it")
    expect(page.get_by_text("A lexicon of 1 entry applies.")).to_be_attached()
    expect(dialog.get_by_text("The whole review:")).to_contain_text("Row 11")
    press(page, "Back to the list")
    expect(dialog.get_by_text("11 to 12 of 12 reviews")).to_be_visible()
    dialog.locator("blockquote").first.click()
    choose(page, "Move it to", "Packaging")
    press(page, "Move it")
    expect(dialog.get_by_text("12 opinions moved to “Packaging”")).to_be_visible()
    page.keyboard.press("Escape")
    press(page, "Download", "tab")
    assert b"sick" in download(page, "Your mended words")
    themes = semtree.Themes.from_bytes(download(page, "Your themes"))
    assert themes["Packaging"].moved[0].quote == "The price is awful."


def test_a_check_and_a_comparison_reach_the_report(visit):
    page = visit("/reviews")
    press(page, "Or open a sample")
    start(page)
    press(page, "Check", "tab")
    press(page, "Draw a sample")
    for number, answer in enumerate(("Yes", "No"), 1):
        expect(page.get_by_text(f"Placement {number} of")).to_be_visible()
        press(page, answer)
    expect(page.get_by_text("a precision of 50%")).to_be_visible()
    press(page, "Change", "tab")
    choose(page, "First", "2026-01")
    choose(page, "Second", "2026-02")
    press(page, "Compare")
    expect(page.get_by_text("between reviews 2026-01 (4) and 2026-02 (3)")).to_be_visible()
    press(page, "Download", "tab")
    report = download(page, "HTML report").decode()
    assert "a precision of 50%" in report
    assert "Reviews 2026-01 against 2026-02" in report


def test_the_months_of_a_printed_chart_can_be_read(browser, paper_model):
    page = browser.new_page(viewport={"width": 700, "height": 1000})
    page.emulate_media(media="print")
    page.set_content(semtree.report(SAMPLE, paper_model).to_html())
    labels = page.locator(".axis").first.locator("span:not(:empty)")
    expect(labels).to_have_text([f"{month} 2026" for month in ("Jan", "Mar", "May", "Jul", "Sep")])
    assert labels.evaluate_all("all => all.every(one => one.scrollWidth <= one.clientWidth)")
    assert page.locator(".first-page").bounding_box()["height"] < 1000  # A4 has 1,040 at this width
    page.close()


def test_a_survey_has_results_for_each_question(visit):
    page = visit("/reviews", viewport={"width": 390, "height": 800})
    rows = "The staff are all lovely.,The price is just awful.\nA very friendly team here.,N/A\n"
    upload(page, "survey.csv", f"What did you like?,What should change?\n{rows * 2}")
    chosen = page.get_by_test_id("stMultiSelect").get_by_text("What should change?")
    expect(chosen).to_be_in_viewport(ratio=0.9)
    start(page)
    expect(page.locator(".totals").first).to_contain_text("positive (4)")
    choose(page, "Question", "What should change?")
    expect(page.get_by_text("2 with no answer")).to_be_visible()


def test_a_file_over_the_limit_is_refused(visit):
    page = visit("/reviews")
    upload(page, "huge.txt", "Fine\n" * 200_001)
    expect(page.get_by_role("alert")).to_have_text(
        "huge.txt has more than the limit of 200,000 rows."
    )
    press(page, "Your runs")
    expect(page.get_by_role("button", name="Or open a sample")).to_be_visible()
