"""Draw docs/app.png from the running app. In a checkout: `python -m docs.screenshot`."""

import os
import sys
from pathlib import Path

from playwright.sync_api import expect

from tests.browser import chromium, serving, settle


def main() -> None:
    environment = os.environ | {"SEMTREE_APP_MODEL": "bilstm"}
    with serving([sys.executable, "-m", "semtree"], env=environment) as url, chromium() as browser:
        page = browser.new_page(viewport={"width": 1280, "height": 940})
        page.goto(url)
        expect(page.locator(".st-key-tree .tree svg")).to_be_visible()
        settle(page)
        page.screenshot(path=Path(__file__).with_name("app.png"))


if __name__ == "__main__":
    main()
