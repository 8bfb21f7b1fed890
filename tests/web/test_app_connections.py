"""The app after a lost connection, and when it downloads a base from a made-up hub."""

import hashlib
import os
import sys
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from playwright.sync_api import expect

from tests.bases import write_base, write_model
from tests.browser import choose, free_port, link, press, serving, settle, type_text
from tests.grammars import FROZEN

COMMAND = [sys.executable, "-m", "semtree"]


def test_the_first_action_after_a_restart_holds(browser):
    port = free_port()
    with browser.new_context() as context:
        page = context.new_page()
        app, box = page.get_by_test_id("stApp"), page.get_by_label("A sentence or a review")
        with serving(COMMAND, f"--model={FROZEN}", port=port) as url:
            page.goto(url + link("The soup is not good."))
            expect(page.locator(".st-key-opposite .tree")).to_be_visible()
            settle(page)
        expect(app).not_to_have_attribute("data-test-connection-state", "CONNECTED")
        with serving(COMMAND, f"--model={FROZEN}", port=port):
            expect(app).to_have_attribute("data-test-connection-state", "CONNECTED")
            page.wait_for_timeout(1_000)
            expect(app).to_have_attribute("data-test-script-state", "notRunning")
            press(page, "Try it")
            expect(page.locator(".result")).to_contain_text("becomes Positive")
            expect(box).to_have_value("The soup is not good.")
            type_text(page, "A splendid teapot.")
            expect(page.locator(".words")).to_contain_text("teapot")


@contextmanager
def hub(folder):
    """Serve a folder as the model made-up/tiny. The weights wait for `released`."""

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            path = folder / self.path.rpartition("/")[2]
            found = server.works and "/made-up/tiny/resolve/" in self.path and path.is_file()
            content = path.read_bytes() if found else b""
            self.send_response(200 if found else 404)
            self.send_header("Content-Length", str(len(content)))
            if server.works:
                self.send_header("X-Repo-Commit", "0" * 40)
                self.send_header("ETag", hashlib.sha256(content).hexdigest())
            if server.works and not found:
                self.send_header("X-Error-Code", "EntryNotFound")
            self.end_headers()
            return content

        def do_GET(self):
            if self.path.endswith(".safetensors"):
                server.released.wait(120)
            self.wfile.write(self.do_HEAD())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.works, server.released = False, threading.Event()
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def test_a_failed_download_and_then_a_first_one(browser, tmp_path):
    base = write_base(tmp_path / "base")
    model = write_model(tmp_path / "tiny", base, "made-up/tiny")
    with hub(base) as server, browser.new_context() as context:
        kept = {k: v for k, v in os.environ.items() if not k.startswith(("HF_", "SEMTREE_BASE"))}
        own = {"HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}", "NO_PROXY": "127.0.0.1"}
        own |= {"HF_HOME": str(tmp_path / "cache"), "HF_HUB_DISABLE_TELEMETRY": "1"}
        with serving(COMMAND, f"--model={model}", env=kept | own) as url:
            page = context.new_page()
            page.goto(url + link("the good is not bad.", "tiny"))
            message = page.get_by_role("alert")
            expect(message).to_contain_text("made-up/tiny could not be downloaded")
            choose(page, "Model", "bilstm-paper")
            expect(page.locator(".words")).to_contain_text("good")
            choose(page, "Model", "tiny")
            expect(message).to_contain_text("could not be downloaded")
            settle(page)

            server.works = True
            page.get_by_role("button", name="Try again").click()
            expect(page.get_by_text("Downloading made-up/tiny, once.")).to_be_visible()
            server.released.set()
            expect(page.locator(".words")).to_contain_text("good")
            expect(message).to_have_count(0)
            expect(page.get_by_test_id("stException")).to_have_count(0)
    assert list((tmp_path / "cache").rglob("model.safetensors"))
