"""The Lexicon page, and how its entries follow a visitor."""

from playwright.sync_api import expect

from semtree import Lexicon
from tests.browser import add_entry, choose, download, go_to, press, settle, type_text

TEXT = "The bass is sick."


def exported(page):
    press(page, "Export")
    content = download(page, "CSV")
    page.keyboard.press("Escape")
    return Lexicon.from_bytes(content)


def edit_cell(page, row, column, text):
    """The table is a canvas, so its cells are found by position."""
    settle(page)
    grid = page.get_by_test_id("stDataFrame").first
    place = {"x": (90, grid.bounding_box()["width"] - 50)[column], "y": 52 + 35 * row}
    grid.click(position=place)
    settle(page)
    page.keyboard.press("Enter")
    expect(page.locator("#portal").locator("textarea, input")).to_be_focused()
    settle(page)
    page.keyboard.press("Control+a")
    page.keyboard.type(text, delay=30)
    settle(page)
    page.keyboard.press("Enter")
    settle(page)


def test_edits_in_a_row_all_hold_and_survive_a_reload(visit):
    page = visit("/lexicon")
    add_entry(page, "sick", "positive")
    add_entry(page, "cheap", "positive")
    add_entry(page, "plot", "negative")
    expect(page.locator(".pairs tr").nth(1)).to_contain_text("changed")
    edit_cell(page, 2, 1, "negator")
    edit_cell(page, 1, 0, "rip off")
    edit_cell(page, 1, 1, "negative")
    assert exported(page) == {"sick": "P", "rip off": "N", "plot": "D"}
    choose(page, "Remove an entry", "plot")
    settle(page)
    page.reload()
    expect(page.locator(".pairs tr").nth(1)).to_contain_text("changed")
    assert exported(page) == {"sick": "P", "rip off": "N"}


def test_entries_are_private_but_for_those_in_a_shared_link(visit, url):
    mine, yours = visit("/lexicon"), visit()
    add_entry(mine, "sick", "positive")
    add_entry(mine, "secret", "negative")
    go_to(mine, "Explain")
    for page, expected in ((mine, "Positive"), (yours, "Negative")):
        type_text(page, TEXT)
        expect(page.locator(".words")).to_contain_text("bass")
        expect(page.locator(".verdict strong")).to_have_text(expected)
    press(mine, "Save and share", "tab")
    link = mine.get_by_test_id("stCode").inner_text().strip()
    assert link.startswith(url)
    assert "secret" not in link
    yours.goto(link)
    expect(yours.locator(".verdict strong")).to_have_text("Positive")
    press(yours, "Reset")
    expect(yours.locator(".verdict strong")).to_have_text("Negative")


def test_two_tabs_share_one_lexicon(visit, url):
    first = visit("/lexicon")
    (second := first.context.new_page()).goto(f"{url}/lexicon")
    expect(second.locator(".pairs")).to_be_visible()
    add_entry(first, "sick", "positive")
    expect(second.locator(".pairs")).to_contain_text("changed")
    add_entry(second, "plot", "negative")
    assert exported(first) == {"sick": "P", "plot": "N"}


def test_a_bad_import_names_its_line_and_loses_nothing(visit):
    page = visit("/lexicon")
    add_entry(page, "sick", "positive")
    press(page, "Import")
    for content in (b"laggy,N\nsnappy,blue\n", b"laggy,N\n"):
        file = {"name": "words.csv", "mimeType": "text/csv", "buffer": content}
        page.locator("input[type=file]").set_input_files(file)
        expect(page.get_by_text("words.csv, line 2")).to_have_count(content.count(b"blue"))
    page.keyboard.press("Escape")
    assert exported(page) == {"sick": "P", "laggy": "N"}
