"""Start the real app, and drive it in Chromium."""

import os
import shutil
import socket
import subprocess
import time
import urllib.request
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=60_000)


@contextmanager
def serving(command, **options):
    """Run `command app` on a free port of the loopback address, and yield its URL."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    url = f"http://127.0.0.1:{port}"
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with subprocess.Popen([*command, "app", "--no-browser", f"--port={port}"], **options) as server:
        try:
            for _ in range(600):
                assert server.poll() is None, "the app ended"
                try:
                    direct.open(f"{url}/_stcore/health", timeout=5).close()
                    break
                except OSError:
                    time.sleep(0.2)
            yield url
        finally:
            server.kill()


@contextmanager
def chromium():
    names = ("chromium", "chromium-browser", "google-chrome")
    path = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, names)), None)
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path)
        try:
            yield browser
        finally:
            browser.close()


def type_text(page, text):
    page.get_by_label("A sentence or a review").fill(text)
    page.get_by_role("button", name="Explain", exact=True).click()
