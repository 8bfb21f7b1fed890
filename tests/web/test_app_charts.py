"""No two labels of a chart overlap, and none is cut off, on a wide or a narrow screen."""

import pytest
from playwright.sync_api import expect

from semtree.study import semantic_exhibits, syntax_exhibits
from tests.browser import go_to, link, press, settle

TEXT = (
    "Although the extraordinarily long queue at the entrance was not much fun, and although it "
    "rained all day, the concert itself was never boring and the singer was wonderful."
)
TABS = {
    "Explain": ["Which words matter", "What decided it", "All spans"],
    "Study": ["Accuracy and trees", *semantic_exhibits.SECTIONS, "Teaching"],
    "Syntax": ["Word by word", *syntax_exhibits.SECTIONS],
}
# Labels may be turned, so each is a rectangle in its own axes, less the space around its letters.
FAULTS = """chart => {
  const labels = [...chart.querySelectorAll("svg text")].filter(
    text => text.textContent.trim() && text.getBoundingClientRect().width);
  const corners = labels.map(text => {
    const {x, y, width, height} = text.getBBox(), matrix = text.getScreenCTM();
    return [[x, y + 2], [x + width, y + 2], [x + width, y + height - 2], [x, y + height - 2]].map(
      ([a, b]) => new DOMPoint(a, b).matrixTransform(matrix));
  });
  const apart = (own, other) => own.some((p, at) => {
    const q = own[(at + 1) % 4];
    return other.every(r => (q.x - p.x) * (r.y - p.y) - (q.y - p.y) * (r.x - p.x) <= 0);
  });
  const {left, right, top, bottom} = chart.getBoundingClientRect(), faults = [];
  corners.forEach((own, i) => {
    if (own.some(p => p.x < left - 2 || p.x > right + 2 || p.y < top - 2 || p.y > bottom + 2))
      faults.push(`${labels[i].textContent} is cut off`);
    corners.slice(0, i).forEach((other, j) => {
      if (!apart(own, other) && !apart(other, own))
        faults.push(`${labels[i].textContent} overlaps ${labels[j].textContent}`);
    });
  });
  return labels.length ? faults : ["no labels"];
}"""


def faults_of(page):
    """Charts are redrawn a moment after the window changes, so a fault must last."""
    for _ in range(10):
        settle(page)
        charts = page.locator(".js-plotly-plot:visible").all()
        if charts and not (found := [x for chart in charts for x in chart.evaluate(FAULTS)]):
            return []
    return found if charts else ["no chart"]


@pytest.mark.parametrize("name", TABS)
def test_labels(visit, name):
    page, found = visit(link(TEXT)), {}
    if name != "Explain":
        go_to(page, name)
    for tab in TABS[name]:
        press(page, tab, "tab")
        expect(page.locator(".js-plotly-plot:visible").first).to_be_visible()
        for width in (390, 900, 1280):
            page.set_viewport_size({"width": width, "height": 800})
            found[tab, width] = faults_of(page)
    assert {place: faults for place, faults in found.items() if faults} == {}


def test_the_check_finds_an_overlap(browser):
    with browser.new_context() as context:
        page = context.new_page()
        texts = '<text x="5" y="20">one</text><text x="15" y="25">two</text><text y="60">far</text>'
        page.set_content(f'<div><svg width="100" height="100">{texts}</svg></div>')
        assert page.locator("div").evaluate(FAULTS) == ["two overlaps one"]
