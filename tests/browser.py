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
    """Only one can run at a time."""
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
    settle(page)
    page.get_by_label("A sentence or a review").fill(text)
    page.get_by_role("button", name="Explain", exact=True).click()


def settle(page):
    """Wait until the page's script has run, and has not been started again."""
    for _ in range(2):
        page.wait_for_timeout(250)
        expect(page.get_by_test_id("stApp")).to_have_attribute(
            "data-test-script-state", "notRunning"
        )


def go_to(page, name):
    settle(page)
    page.get_by_role("link", name=name, exact=True).click()
    settle(page)


def choose(page, label, option):
    settle(page)
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option).first.click()


def press(page, name, role="button"):
    settle(page)
    page.get_by_role(role, name=name, exact=True).click()


def add_entry(page, phrase, role):
    choose(page, "Role", role)
    page.get_by_role("textbox", name="Word or phrase").fill(phrase)
    press(page, "Add")
    expect(page.get_by_role("textbox", name="Word or phrase")).to_have_value("")
    settle(page)


def download(page, name):
    with page.expect_download() as started:
        press(page, name)
    return started.value.path().read_bytes()
