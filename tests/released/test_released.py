"""What any release stored still opens whole, and the last release's manual still holds."""

import hashlib
import inspect
import json
import re
import shutil
from functools import reduce
from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

import semtree
from semtree.cli import main
from semtree.reviews.runs import background
from semtree.reviews.runs.stored import StoredRun
from tests.released.frozen import RELEASES, ROOT, TOLERANCE, differences, expected
from tests.released.readers import APP, READERS, opened_run

DIGESTS = {
    "0.2.0": "66da6aa430f73c18",
    "1f22449": "b0cfcc5bd8883d53",
    "241c2e6": "2ba2fdc8ce5eb156",
}
FIXTURES = [(release, fixture) for release in RELEASES for fixture in expected(release)]
INTERFACE = json.loads((ROOT / "0.2.0" / "interface.json").read_bytes())
ROUNDED = 2e-3  # predict writes three decimals


@pytest.fixture
def enter(tmp_path, monkeypatch):
    """Work in a copy of a release's folder."""

    def enter(release):
        monkeypatch.chdir(shutil.copytree(ROOT, tmp_path / "released") / release)
        monkeypatch.setenv("SEMTREE_RUNS", str(Path("runs").resolve()))

    return enter


@pytest.mark.parametrize(("release", "fixture"), FIXTURES)
def test_a_stored_file_opens_with_its_content(release, fixture, enter):
    enter(release)
    kind = fixture.partition("/")[0]
    tolerance = ROUNDED if kind in ("commands", "journals") else TOLERANCE
    assert differences(READERS[kind](Path(fixture)), expected(release)[fixture], tolerance) == []


@pytest.mark.parametrize(
    ("release", "cause"), [("1f22449", "another version of semtree"), ("241c2e6", "cannot be read")]
)
def test_a_command_that_was_cut_off_says_why_it_starts_afresh(release, cause, enter, capsys):
    enter(release)
    READERS["journals"](Path("journals/predict"))
    assert re.search(f"{cause}.*, so the run starts afresh", capsys.readouterr().err)


def test_an_unfinished_run_says_why_it_is_read_again_and_keeps_the_visitors_work(enter):
    enter("1f22449")
    (journal,) = Path("runs").resolve().glob("*/*/results.sqlite")
    stored = StoredRun(journal.parent)
    stored.update(finished=False)
    record, themes = stored.read(), stored.read_themes()
    app = opened_run(stored)
    (run := background.in_memory(stored)).wait()
    (notice,) = app.run().info
    assert re.search("another version of semtree.*read again", notice.value)
    assert (len(run.report().scored), run.report().given_themes) == (record.rows, themes)
    assert (stored.read().choices, stored.read().entries) == (record.choices, record.entries)


@pytest.mark.parametrize("command", ["evaluate --data . --model", "explain Good --model"])
def test_a_taggers_folder_is_refused_by_name(command, tmp_path, capsys):
    (tmp_path / "settings.json").write_text('{"format": 2, "kind": "tagger", "name": "tagger"}')
    assert main([*command.split(), str(tmp_path)]) == 2
    assert "holds a tagger of semtree 0.1.0" in capsys.readouterr().err


@pytest.mark.parametrize("release", RELEASES)
def test_the_fixtures_never_change(release):
    files = sorted(path.as_posix() for path in (ROOT / release).rglob("*") if path.is_file())
    content = b"".join(Path(file).read_bytes() for file in files)
    assert hashlib.sha256(content).hexdigest()[:16] == DIGESTS[release]


@pytest.mark.parametrize(
    ("found", "count"),
    [
        ({"a": [0.50001, "x"], "new": 1}, 0),
        ({"a": [0.501, "x"]}, 1),
        ({"a": [float("nan"), "y"]}, 2),
        ({"a": [0.5]}, 1),
        ({"b": [0.5, "x"]}, 1),
    ],
)
def test_the_comparison_allows_only_rounding_and_new_keys(found, count):
    assert len(differences(found, {"a": [0.5, "x"]})) == count


def public(name):
    return reduce(getattr, name.split("."), semtree)


def test_every_name_is_still_there():
    assert set(INTERFACE["names"]) <= set(semtree.__all__)
    assert set(INTERFACE["render"]) <= set(semtree.render.__all__)
    assert semtree.LABELS == ("P", "N", "O", "D", "I", "+", "-", "P+", "N+", "P-", "N-")


@pytest.mark.parametrize("name", INTERFACE["calls"])
def test_a_documented_call_still_fits(name):
    """With only the required arguments, with all by name, and with as many as can be in order."""
    call, signature = INTERFACE["calls"][name], inspect.signature(public(name))
    signature.bind(*call["required"])
    signature.bind(**dict.fromkeys(call["positional"] + call["keyword"]))
    assert list(signature.parameters)[: len(call["positional"])] == call["positional"]


@pytest.mark.parametrize("command", INTERFACE["flags"])
def test_the_help_lists_every_released_flag(command, capsys):
    assert main([command, "-h"]) == 0
    listed = re.findall(r"--[a-z][\w-]*", capsys.readouterr().out)
    assert set(INTERFACE["flags"][command]) <= set(listed)


def test_every_address_still_leads_to_a_page():
    app = AppTest.from_file(str(APP), default_timeout=300).run()
    # AppTest has no public way to list the addresses, only to go to a file, which is free to move.
    routes = {page["url_pathname"] for page in app._registered_pages.values()}
    assert set(INTERFACE["routes"]) <= routes
