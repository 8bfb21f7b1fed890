"""The wheel works outside the checkout, with the dependencies that are already installed."""

import os
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from semtree.util import paths
from tests.browser import chromium, go_to, serving

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """Return the options that run a process against a fresh install."""
    target = tmp_path_factory.mktemp("site")
    offline = ["--no-deps", "--no-index", "--no-build-isolation", "--quiet"]
    pip = [sys.executable, "-m", "pip", "install", *offline, "--target", target, paths.ROOT]
    subprocess.run(pip, check=True)
    return {"cwd": tmp_path_factory.mktemp("work"), "env": os.environ | {"PYTHONPATH": str(target)}}


def test_the_wheel_carries_its_own_files(installed):
    script = "from semtree.util.paths import *; print(APP, VECTORS, RECIPES, sep='\\n')"
    found = subprocess.check_output([sys.executable, "-c", script], text=True, **installed)
    assert all(line.startswith(installed["env"]["PYTHONPATH"]) for line in found.splitlines())


def test_the_installed_command_explains(installed):
    command = [sys.executable, "-m", "semtree", "explain", "Not bad", "--format=ptb"]
    assert subprocess.check_output(command, text=True, **installed) == "(P (D Not) (N bad))\n"


def test_spacy_finds_the_component_without_an_import(installed):
    script = (
        "import spacy; nlp = spacy.blank('en'); nlp.add_pipe('semtree'); "
        "print(nlp('Not bad')._.semtree.text)"
    )
    found = subprocess.check_output([sys.executable, "-c", script], text=True, **installed)
    assert found == "Not bad\n"


def test_the_installed_app_draws_a_tree(installed):
    with chromium() as browser, serving([sys.executable, "-m", "semtree"], **installed) as url:
        page = browser.new_page()
        page.goto(f"{url}/reviews")  # a cold link, as the server's first visit
        expect(page.get_by_role("button", name="Or open a sample")).to_be_visible()
        go_to(page, "Explain")
        expect(page.locator(".tree svg").first).to_contain_text("helpful")


def test_no_module_needs_an_extra_to_be_imported():
    script = """if True:
        import importlib, pkgutil, sys, semtree
        extras = "nltk distributed shap socksio torch_struct wordfreq xlrd"
        sys.modules |= dict.fromkeys(extras.split())
        for module in pkgutil.walk_packages(semtree.__path__, "semtree."):
            if not module.name.endswith(("__main__", "build_vectors")):  # scripts
                importlib.import_module(module.name)"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
