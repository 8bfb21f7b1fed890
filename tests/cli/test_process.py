"""The command as a process: its exit statuses, signals and pipes."""

import os
import re
import shlex
import shutil
import signal
import subprocess
import sys

import pytest

import semtree
from semtree.cli import main
from tests.released.frozen import DATA


def start(line, **options):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen([sys.executable, "-m", "semtree", *line.split()], **pipes | options)


def test_the_version(capsys):
    assert main(["--version"]) == 0
    assert capsys.readouterr().out == f"semtree {semtree.__version__}\n"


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
def test_a_mistake_is_one_line_and_status_2(line, named, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(shutil.copytree(DATA, tmp_path / "data"))
    status, (out, err) = main(shlex.split(line)), capsys.readouterr()
    assert (status, out) == (2, "")
    assert re.fullmatch(r"semtree: .+\n", err)
    assert named in err.lower()


@pytest.mark.slow
def test_an_interrupt_is_status_130():
    def interruptible():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with start("explain -", preexec_fn=interruptible) as process:
        process.stdin.write(b"good " * 100_000)  # more than a pipe holds, so it is reading by now
        process.stdin.flush()
        process.send_signal(signal.SIGINT)
        _, err = process.communicate(timeout=60)
    assert (process.returncode, err.strip()) == (130, b"")


@pytest.mark.slow
def test_a_reader_that_has_gone_is_no_error():
    reader, writer = os.pipe()
    os.close(reader)
    with start("models", stdout=writer) as process:
        os.close(writer)
        _, err = process.communicate(timeout=60)
    assert (process.returncode, err) == (0, b"")
