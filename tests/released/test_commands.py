"""Command lines from 0.1.0 keep their flags, their output and their exit statuses."""

import os
import re
import shutil
import signal
import socket
import subprocess
import time
import urllib.request

import pytest

import semtree
from tests.released import commands
from tests.released.commands import ROUNDED, output, run, start
from tests.released.frozen import DATA, TOLERANCE, differences, expected

pytestmark = pytest.mark.slow
FLAGS = expected("interface")["flags"]


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(DATA, tmp_path / "data")


@pytest.mark.parametrize("name", expected("commands"))
def test_results(name, folder):
    found, tolerance = commands.COMMANDS[name](folder), ROUNDED if "predict" in name else TOLERANCE
    assert differences(found, expected("commands")[name], tolerance) == []


@pytest.mark.parametrize(
    ("name", "option"), [("same model", ""), ("other model", "--model models/paper")]
)
def test_a_half_finished_run_ends_with_exactly_the_right_rows(name, option, folder):
    """It may resume or start afresh. Another model must keep none of the journal's rows."""
    line = commands.RESUMED.replace("--model bilstm-paper", option) if option else commands.RESUMED
    output(folder, line)
    found = commands.delimited((folder / "journal/explained.csv").read_text("utf-8"))
    assert differences(found, expected("journal")[name], ROUNDED) == []
    assert {path.name for path in (folder / "journal").iterdir()} == {
        "reviews.csv",
        "explained.csv",
    }


@pytest.mark.parametrize("command", FLAGS)
def test_the_help_lists_every_released_flag(command, folder):
    text = re.sub(r"\x1b\[[\d;]*m", "", output(folder, f"{command} -h"))
    assert {"--help", *FLAGS[command]} <= set(re.findall(r"--[a-z][\w-]*", text))


def test_the_help_and_the_version(folder):
    assert set(FLAGS) <= set(re.findall(r"[a-z]+", output(folder, "--help")))
    assert output(folder, "--version") == f"semtree {semtree.__version__}\n"


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("", ""),
        ("sparkle", "sparkle"),
        ("explain", "text"),
        ("explain Good --sparkle", "--sparkle"),
        ("explain Good --format sparkle", "sparkle"),
        ("explain Good -o tree.sparkle", "tree.sparkle"),
        ("explain Good --model sparkle", "sparkle"),
        ("explain Good --lexicon lexicons/bad-role.csv", "line 3"),
        ("explain ' '", ""),
        ("predict nothing.csv", "nothing.csv"),
        ("predict tables/excel.csv -o tables/excel.csv", "excel.csv"),
        ("predict tables/excel.csv --trees -o out.csv", "--trees"),
        ("predict tables/excel.csv --format xlsx", "xlsx"),
        ("predict tables/reviews.xlsx --sheet Third", "third"),
        ("train recipes/paper.toml", "--data"),
        ("train recipes/paper.toml --data corpus --epochs 0", "--epochs"),
        ("evaluate", "--data"),
        ("study --list --folds 11", "--folds"),
        ("study --list --seeds 0", "--seeds"),
        ("data new --from tables", "tables"),
        ("data new --from tables --check", "--check"),
        ("app --no-browser --port sparkle", "--port"),
    ],
)
def test_a_mistake_is_one_line_and_status_2(line, named, folder):
    status, out, err = run(folder, line)
    assert (status, out) == (2, "")
    assert re.fullmatch(r"semtree: .+\n", err)
    assert named in err.lower()


def test_an_interrupt_is_status_130(folder):
    def interruptible():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with start(folder, "explain -", preexec_fn=interruptible) as process:
        process.stdin.write(b"good " * 100_000)  # more than a pipe holds, so it is reading by now
        process.stdin.flush()
        process.send_signal(signal.SIGINT)
        _, err = process.communicate(timeout=60)
    assert (process.returncode, err.strip()) == (130, b"")


def test_a_reader_that_has_gone_is_no_error(folder):
    reader, writer = os.pipe()
    os.close(reader)
    with start(folder, "models", stdout=writer) as process:
        os.close(writer)
        _, err = process.communicate(timeout=60)
    assert (process.returncode, err) == (0, b"")


def test_the_app_starts_with_released_folders(folder):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    line = f"app --no-browser --port {port} --model models/guided --model models/glue --data corpus"
    direct, answer = urllib.request.build_opener(urllib.request.ProxyHandler({})), None
    with start(folder, line, stdout=subprocess.DEVNULL) as server:
        try:
            for _ in range(600):
                assert server.poll() is None, server.stderr.read().decode()
                try:
                    with direct.open(f"http://127.0.0.1:{port}/_stcore/health", timeout=5) as reply:
                        answer = reply.status
                    break
                except OSError:
                    time.sleep(0.2)
        finally:
            server.kill()
    assert answer == 200
