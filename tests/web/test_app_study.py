"""The Study and Syntax pages, in Chromium."""

import csv

from playwright.sync_api import expect

from tests.browser import choose, download, go_to, link, press, settle


def test_a_point_of_the_curve_shows_its_trees(visit):
    page = visit("/study")
    expect(page.locator(".tree svg").first).to_contain_text("wonderful")
    settle(page)
    page.locator(".scatterlayer .trace").nth(1).locator(".point").first.click(force=True)
    expect(
        page.get_by_text("BiLSTM, weight 0", exact=True)
        .or_(page.locator("[value='BiLSTM, weight 0']"))
        .first
    ).to_be_attached()
    choose(page, "Sentence", "The film is not bad at all.")
    expect(page.locator(".tree svg").first).to_contain_text("bad")
    page.get_by_text("The figures").click()
    rows = list(
        csv.DictReader(download(page, "Download this CSV").decode("utf-8-sig").splitlines())
    )
    assert (rows[0]["Encoder"], float(rows[0]["Weight"]), rows[0]["Published"]) == (
        "BiLSTM",
        0,
        "87.59",
    )


def test_the_syntax_page(visit):
    go_to(page := visit(link("Fine.")), "Syntax")
    expect(page.locator(".tree svg")).to_have_count(2)
    settle(page)
    page.get_by_role("textbox", name="A sentence").fill("The $soup$ is <i>never</i> tasty.")
    page.keyboard.press("Enter")
    parsed, latent = page.locator(".tree svg").all()
    expect(parsed).to_contain_text("tasty")
    expect(parsed.locator(".edge text").first).to_contain_text("0.")
    expect(latent).to_contain_text("negation")
    press(page, "Word by word", role="tab")
    expect(page.locator(".js-plotly-plot:visible").first).to_contain_text("tasty")
    expect(page.locator(".st-key-panels_matrices")).to_contain_text("“never”")
