"""The Lexicon page, and how its entries follow a visitor."""

import re

from playwright.sync_api import expect

from semtree import Lexicon
from tests.browser import add_entry, choose, download, go_to, link, press, settle, type_text

TEXT = "The bass is sick."


def lexicon_page(visit, model="frozen"):
    go_to(page := visit(link("Fine.", model)), "Lexicon")
    return page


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
    page = lexicon_page(visit)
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
    mine, yours = lexicon_page(visit), visit(link("Fine."))
    add_entry(mine, "sick", "positive")
    add_entry(mine, "secret", "negative")
    go_to(mine, "Explain")
    for page, expected in ((mine, "Positive"), (yours, "Negative")):
        type_text(page, TEXT)
        expect(page.locator(".words")).to_contain_text("bass")
        expect(page.locator(".verdict strong")).to_have_text(expected)
    press(mine, "Save and share", "tab")
    shared = mine.get_by_test_id("stCode").inner_text().strip()
    for address in (shared, mine.url):
        assert address.startswith(url)
        assert ("entry=sick" in address, "secret" in address) == (True, False)
    mine.reload()
    expect(mine.get_by_text("Lexicon entries apply")).to_be_visible()
    expect(mine.locator(".result")).to_have_count(0)
    expect(mine.get_by_text("not part of the link")).to_have_count(0)
    mine.goto(url + link(TEXT))
    expect(mine.get_by_text("not part of the link")).to_be_visible()
    yours.goto(shared)
    expect(yours.locator(".verdict strong")).to_have_text("Positive")
    press(yours, "Reset")
    expect(yours.locator(".verdict strong")).to_have_text("Negative")


def test_two_tabs_share_one_lexicon(visit, url):
    first = lexicon_page(visit)
    (second := first.context.new_page()).goto(f"{url}/lexicon")
    choose(second, "Model", "frozen")
    add_entry(first, "sick", "positive")
    expect(second.locator(".pairs")).to_contain_text("changed")
    add_entry(second, "plot", "negative")
    assert exported(first) == {"sick": "P", "plot": "N"}


def test_a_bad_import_names_its_line_and_loses_nothing(visit):
    page = lexicon_page(visit)
    add_entry(page, "sick", "positive")
    press(page, "Import")
    for content in (b"laggy,N\nsnappy,blue\n", b"laggy,N\n"):
        file = {"name": "words.csv", "mimeType": "text/csv", "buffer": content}
        page.locator("input[type=file]").set_input_files(file)
        expect(page.get_by_text("words.csv, line 2")).to_have_count(content.count(b"blue"))
    expect(page.get_by_text("Imported 1 entry from words.csv: 1 new, 0 changed.")).to_be_visible()
    page.keyboard.press("Escape")
    assert exported(page) == {"sick": "P", "laggy": "N"}


def test_a_row_that_cannot_be_saved_is_undone_and_the_error_names_the_saved_role(visit):
    page = lexicon_page(visit)
    add_entry(page, "sick", "positive")
    add_entry(page, "plot", "negative")
    edit_cell(page, 0, 0, "plot")
    expect(page.get_by_role("alert")).to_contain_text("“plot” already has the role negative")
    cells = page.get_by_test_id("stDataFrame").first.locator("td")
    expect(cells).to_contain_text(["sick", "positive", "plot", "negative"])
    assert exported(page) == {"sick": "P", "plot": "N"}


def test_the_roles_are_the_models_and_the_samples_survive_a_reload(visit):
    page = lexicon_page(visit, "wide")
    add_entry(page, "zap", "shifter")
    page.get_by_label("Your sample sentences").fill("It zaps the pain.")
    page.keyboard.press("Control+Enter")
    expect(page.locator(".pairs")).to_contain_text("shifter")
    settle(page)
    page.get_by_label("Search the built-in lexicon").fill("cheap")
    page.keyboard.press("Enter")
    settle(page)
    page.reload()
    expect(page.locator(".pairs")).to_contain_text(re.compile("zaps(idle )?shifter"))
    expect(page.get_by_label("Search the built-in lexicon")).to_have_value("cheap")
    choose(page, "Model", "frozen")
    expect(page.get_by_text("ignores 1 of your entries")).to_be_visible()
