"""Draw the manual's pictures, from the tutorials and the app: `python -m docs.draw_pictures`."""

import os
import shutil
import sys
import tempfile
from contextlib import chdir
from pathlib import Path

from playwright.sync_api import expect

from semtree.store import DEFAULT_MODEL
from tests.browser import chromium, serving, settle
from tests.manual import TUTORIALS, follow

PICTURES = Path(__file__).resolve().with_name("pictures")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for tutorial in TUTORIALS:
            follow(tutorial)
        for picture in Path().glob("*.png"):
            shutil.copy(picture, PICTURES)
        with chromium() as browser:
            page = browser.new_page(viewport={"width": 1100, "height": 1080})
            for report in Path(folder).glob("*.html"):
                page.goto(report.as_uri())
                page.screenshot(path=PICTURES / f"{report.stem}.png")
    environment = os.environ | {"SEMTREE_APP_MODEL": DEFAULT_MODEL}
    with serving([sys.executable, "-m", "semtree"], env=environment) as url, chromium() as browser:
        page = browser.new_page(viewport={"width": 1280, "height": 940})
        page.goto(url, timeout=0)
        expect(page.locator(".st-key-tree .tree svg")).to_be_visible(timeout=600_000)
        settle(page)
        expect(page.get_by_test_id("stSkeleton")).to_have_count(0)
        page.screenshot(path=PICTURES / "app.png")


if __name__ == "__main__":
    main()
