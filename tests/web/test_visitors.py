"""Twenty visitors at once, each with a text and a lexicon of their own."""

import json
import sys
from urllib.parse import urlencode

from playwright.sync_api import expect

from semtree import Lexicon
from tests.browser import serving
from tests.grammars import FROZEN

COUNTING = """
import sys
from semtree import cli
from semtree.models.semantic import model
def load(folder, base, real=model.load_network):
    print("loading", folder.name, flush=True)
    return real(folder, base)
model.load_network = load
sys.exit(cli.main())
"""


def test_no_result_is_crossed_and_each_model_is_loaded_once(browser, tmp_path):
    with (
        (tmp_path / "log").open("w") as log,
        serving(
            [sys.executable, "-c", COUNTING], f"--model={FROZEN}", stdout=log, stderr=log
        ) as url,
        browser.new_context() as context,  # one cache of scripts, to spare the processor
    ):
        pages = []
        for n in range(20):
            lexicon = Lexicon({"blorpy": "PN"[n % 2]}).to_bytes("json").decode()
            pages.append(page := context.new_page())
            stored = f"key === 'semtree.lexicon' ? {json.dumps(lexicon)} : this[key] ?? null"
            page.add_init_script(
                f"Storage.prototype.getItem = function (key) {{ return {stored} }}"
            )
            # Pairs of visitors share a text, and so the server's cached reading of it.
            query = {
                "text": f"Item x{n // 2}x is blorpy.",
                "model": "bilstm-paper" if n > 15 else "frozen",
            }
            page.goto(f"{url}/?{urlencode(query)}", wait_until="commit")
        for n, page in enumerate(pages):
            role = ("positive", "negative")[n % 2]
            expect(page.get_by_text("Lexicon entries apply")).to_be_visible()
            expect(page.locator(".words").first).to_contain_text(f"blorpy{role}")
            expect(page.locator(".words").first).to_contain_text(f"x{n // 2}x")
            expect(page.locator(".verdict strong")).to_have_text(role.capitalize())
            expect(page.get_by_test_id("stException")).to_have_count(0)
    lines = (tmp_path / "log").read_text().splitlines()
    assert sorted(line for line in lines if "loading" in line) == [
        "loading bilstm-paper",
        "loading frozen",
    ]
    assert not any("Traceback" in line for line in lines)
