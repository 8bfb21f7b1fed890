"""The app in a small window, by touch, by keyboard alone, and under hasty clicks."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser import (
    DESKTOP,
    PHONE,
    go_to,
    link,
    press,
    press_enter_on,
    settle,
    swipe_up,
    type_text,
)

TEXT = "The room was beautiful, but the staff were not helpful."
TWENTY_WORDS = (
    "Although the queue was not much fun, the concert itself was never boring and the singer "
    "was really quite wonderful.",
    "Great price, lovely colour, awful smell, poor zip, nice strap, ugly logo, good size, bad "
    "lining, fine pockets, terrible stitching.",
    "I would not say that it is not good, but it is never great and hardly ever very pleasant.",
)


def test_box_verdict_and_tree_fit_the_window(visit):
    page = visit(link(TEXT), **DESKTOP)
    for text in TWENTY_WORDS:
        type_text(page, text)
        drawing = page.locator(".st-key-tree svg")
        expect(drawing).to_contain_text(text.split()[-1].rstrip("."))
        for part in (
            page.get_by_label("A sentence or a review"),
            page.locator(".verdict"),
            drawing,
        ):
            expect(part).to_be_in_viewport(ratio=0.99)


def test_a_phone_shows_an_outline_whose_words_can_be_pinned(visit):
    page = visit(link(TWENTY_WORDS[0]), **PHONE)
    tree = page.locator(".st-key-tree .tree")
    word = tree.get_by_role("button", name="wonderful")
    expect(word).to_be_visible()
    expect(tree.locator("svg")).to_be_hidden()
    assert word.evaluate("box => parseFloat(getComputedStyle(box).fontSize)") >= 14
    assert tree.evaluate("tree => tree.scrollWidth <= tree.clientWidth")
    settle(page)
    word.tap()
    expect(pin := page.get_by_role("button", name="negative", exact=True)).to_be_in_viewport()
    pin.tap()
    expect(word).to_contain_text("pinned")
    expect(word).to_be_in_viewport()


def test_the_keyboard_enters_the_tree_pins_a_word_returns_to_it_and_leaves(visit):
    page = visit(link(TEXT), **DESKTOP)
    tree, keys = page.locator(".st-key-tree svg"), page.keyboard
    word = tree.get_by_role("button", name="helpful")
    expect(word).to_be_visible()
    settle(page)
    page.get_by_role("button", name="Fit the tree").first.focus()
    for key in ("Tab", "End", "ArrowLeft"):
        keys.press(key)
    expect(word).to_be_focused()
    keys.press("Enter")
    expect(pin := page.get_by_role("button", name="negative", exact=True)).to_be_visible()
    keys.press("Tab")
    expect(page.get_by_role("combobox", name="What if this word")).to_be_focused()
    pin.press("Enter")
    expect(word).to_contain_text("pinned")
    expect(word).to_be_focused()
    keys.press("Shift+Tab")
    expect(page.get_by_role("button", name="Fit the tree").first).to_be_focused()


def test_the_focus_keeps_its_place_when_its_button_goes(visit):
    page = visit(link(TEXT), **DESKTOP)
    expect(page.get_by_role("button", name="Try it")).to_be_visible()
    press_enter_on(page, "Try it")
    expect(page.locator(".result")).to_contain_text("becomes Positive")
    expect(page.get_by_role("button", name="Try it")).to_be_enabled()
    settle(page)
    page.keyboard.press("Enter")  # which must not try the next flip
    page.keyboard.press("Tab")
    expect(page.get_by_role("button", name="Try it")).to_be_focused()
    expect(page.locator(".result")).to_contain_text("becomes Positive")
    press_enter_on(page, "Reset")
    expect(page.locator(".result")).to_have_count(0)
    press(page, "Save and share", "tab")
    settle(page)
    with page.expect_download():
        page.get_by_role("button", name="PNG", exact=True).press("Enter")
    settle(page)
    expect(page.locator(".stMain :focus")).to_have_count(1)


def test_the_bar_of_what_ifs_covers_no_control_that_has_the_focus(visit):
    page = visit(link(TEXT, edit="47-54:N"), **DESKTOP)
    expect(button := page.get_by_role("button", name="Try it")).to_be_visible()
    settle(page)
    bar = page.get_by_test_id("stBottom").bounding_box()["y"]
    main = page.get_by_test_id("stMain")
    main.evaluate("(main, by) => main.scrollBy(0, by)", button.bounding_box()["y"] - bar - 5)
    page.get_by_role("tab", selected=True).evaluate("tab => tab.focus({ preventScroll: true })")
    page.keyboard.press("Tab")
    expect(button).to_be_focused()
    assert button.bounding_box()["y"] + button.bounding_box()["height"] <= bar


def test_a_double_click_acts_once(visit):
    page = visit(link(TEXT), **DESKTOP)
    expect(button := page.get_by_role("button", name="Try it")).to_be_visible()
    settle(page)
    button.click()
    expect(page.locator(".result")).to_contain_text("becomes Positive")
    settle(page)
    button.dispatch_event("click", {"detail": 2})  # the second half, after the page has answered
    press(page, "Undo")
    expect(page.locator(".result")).to_have_count(0)


@pytest.mark.parametrize(("name", "box"), [("Explain", "A sentence or"), ("Compare", "A sentence")])
def test_text_that_was_not_submitted_survives_a_change_of_page(visit, name, box):
    page = visit(link(TEXT), **DESKTOP)
    go_to(page, name)
    expect(page.locator(".tree svg").first).to_be_visible()
    settle(page)
    page.get_by_role("textbox", name=box).fill("A splendid teapot")
    page.get_by_role("link", name="Models", exact=True).click(delay=200)
    expect(page.locator(".listing")).to_be_visible()
    go_to(page, name)
    expect(page.get_by_role("textbox", name=box)).to_have_value("A splendid teapot")


def test_back_takes_one_press(visit):
    page = visit("/models", **DESKTOP)
    expect(page.locator(".listing")).to_be_visible()
    go_to(page, "Explain")
    expect(page).to_have_url(re.compile("text="))
    page.go_back()
    expect(page.locator(".listing")).to_be_visible()


def test_a_tap_chooses_its_own_point_and_a_swipe_scrolls_past_the_chart(visit):
    page = visit("/study", **PHONE)
    run = page.get_by_role("combobox", name="Run")
    points = page.locator(".scatterlayer .trace").nth(1).locator(".point")
    for at, name in ((0, r"weight 0$"), (-1, r"weight (?!0$)"), (0, r"weight 0$")):
        points.nth(at).scroll_into_view_if_needed()
        settle(page)
        box = points.nth(at).bounding_box()
        page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        expect(run).to_have_value(re.compile(name))
    settle(page)
    main = page.get_by_test_id("stMain")
    before = main.evaluate("main => main.scrollTop")
    swipe_up(page, box["x"] + 40, box["y"])
    page.wait_for_function(
        "([main, top]) => main.scrollTop > top", arg=[main.element_handle(), before]
    )


def test_on_a_phone_the_list_of_pages_closes_on_a_choice(visit):
    page = visit(link(TEXT), **PHONE)
    expect(page.locator(".st-key-tree .tree")).to_be_visible()  # so the page's scripts have run
    settle(page)
    page.get_by_test_id("stExpandSidebarButton").tap()
    page.get_by_role("link", name="Models", exact=True).tap()
    expect(page.get_by_text("Which model should I use?")).to_be_visible()
    expect(page.get_by_test_id("stSidebar")).to_have_attribute("data-collapsed", "true")


def test_a_slow_click_on_explain_keeps_the_new_text(visit):
    page = visit(link(TEXT), **DESKTOP)
    box = page.get_by_label("A sentence or a review")
    for delay in (40, 80, 120, 200):
        settle(page)
        box.fill(text := f"Pie {delay} was cold.")
        page.get_by_role("button", name="Explain", exact=True).click(delay=delay)
        settle(page)
        assert box.input_value() == text
