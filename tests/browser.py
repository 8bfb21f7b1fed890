"""Start the real app, and drive it in a browser."""

import os
import shutil
import socket
import subprocess
import time
import urllib.request
from contextlib import contextmanager
from urllib.parse import urlencode

import pytest
from playwright.sync_api import TimeoutError as BrowserTimeout
from playwright.sync_api import expect, sync_playwright

PATIENCE = 180_000  # milliseconds; a new server imports torch on its first visit
expect.set_options(timeout=PATIENCE)
DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def serving(command, *flags, port=None, **options):
    """Run `command app` on the loopback address, and yield its URL."""
    port = port or free_port()
    url = f"http://127.0.0.1:{port}"
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    arguments = [*command, "app", "--no-browser", f"--port={port}", *flags]
    with subprocess.Popen(arguments, **options) as server:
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


def chromium():
    """Only one browser can run at a time. An emulated GPU would only slow it."""
    programs = ("chromium", "chromium-browser", "google-chrome")
    return _launched("chromium", programs, args=["--disable-gpu"])


def firefox():
    """The channel moz-firefox drives an ordinary Firefox, through WebDriver BiDi."""
    return _launched("firefox", ("firefox-esr", "firefox"), channel="moz-firefox")


@contextmanager
def _launched(kind, programs, **options):
    path = os.environ.get(kind.upper()) or next(filter(None, map(shutil.which, programs)), None)
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{kind} is not installed")
    with sync_playwright() as playwright:
        browser = getattr(playwright, kind).launch(executable_path=path, **options)
        try:
            yield browser
        finally:
            browser.close()


def link(text, model="frozen", **more):
    """Return the path that explains a text. The frozen model's opinions never change."""
    return "/?" + urlencode({"text": text, "model": model, **more}, doseq=True)


def type_text(page, text):
    settle(page)
    page.get_by_label("A sentence or a review").fill(text)
    for key in ("End", "x", "Backspace"):  # in Firefox, the page does not notice `fill` alone
        page.keyboard.press(key)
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
    """Scrolling or a late redrawing closes an open list, which is then opened again."""
    box = page.get_by_role("combobox", name=label)
    wanted = page.get_by_role("option", name=option).first
    for tries_left in reversed(range(5)):
        settle(page)
        box.scroll_into_view_if_needed()
        page.wait_for_timeout(200)
        box.click()
        try:
            wanted.click(timeout=10_000)
            break
        except BrowserTimeout:
            if not tries_left:
                raise


def press(page, name, role="button"):
    settle(page)
    page.get_by_role(role, name=name, exact=True).click()


def press_enter_on(page, name):
    """Press a button that then goes away or is disabled. The focus must stay in the page."""
    settle(page)
    page.get_by_role("button", name=name, exact=True).first.press("Enter")
    settle(page)
    expect(page.locator(".stMain div:focus")).to_have_count(1)


def swipe_up(page, x, y):
    """Chromium only: Playwright itself can tap, but not swipe."""
    session = page.context.new_cdp_session(page)
    for step, kind in enumerate(("touchStart", *["touchMove"] * 6, "touchEnd")):
        points = [] if kind == "touchEnd" else [{"x": x, "y": y - 20 * step}]
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})


def add_entry(page, phrase, role):
    settle(page)
    page.get_by_role("combobox", name="Role").click()
    page.keyboard.press("Control+a")
    page.keyboard.type(role)  # a long list holds only the options that are in view
    page.get_by_role("option", name=role).first.click()
    page.get_by_role("textbox", name="Word or phrase").fill(phrase)
    press(page, "Add")
    expect(page.get_by_role("textbox", name="Word or phrase")).to_have_value("")
    settle(page)


def download(page, name):
    with page.expect_download() as started:
        press(page, name)
    return started.value.path().read_bytes()
