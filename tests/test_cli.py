import io
import json
import subprocess
import sys

import pytest

from semtree import render
from semtree.cli import main

OPENINGS = {
    "text": b"Positive (",
    "json": b'{"format": 1',
    "ptb": b"(P ",
    "dot": b"digraph",
    "svg": b"<svg",
    "png": b"\x89PNG",
    "html": b"<!doctype html>",
}


@pytest.mark.parametrize("format", render.FORMATS)
def test_explain_in_every_format(format, capsysbinary, tmp_path):
    assert main(["explain", "Not bad.", "--format", format]) == 0
    assert capsysbinary.readouterr().out.startswith(OPENINGS[format])
    assert main(["explain", "Not bad.", "-o", str(path := tmp_path / f"out.{format}")]) == 0
    assert path.read_bytes().startswith(OPENINGS[format])


def test_standard_input_and_a_lexicon(capsys, monkeypatch, tmp_path):
    (lexicon := tmp_path / "words.csv").write_text("sick,P\n")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO("It’s sick.".encode("utf-16"))))
    assert main(["explain", "-", "--lexicon", str(lexicon), "--format=json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert (found["text"], found["label"]) == ("It’s sick.", "positive")


def test_warnings_go_to_standard_error(capsys):
    assert main(["explain", "fine " * 100, "--format=ptb"]) == 0
    out, err = capsys.readouterr()
    assert out.count("\n") == 2
    assert "warning: A sentence of 100 words" in err


def test_models(capsys):
    assert main(["models"]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert lines[0].split()[0] == "bilstm"
    assert "bilstm-paper" in [line.split()[0] for line in lines]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "COMMAND"),
        (["explain", " "], "empty"),
        (["explain", "a", "--model", "nope"], "no model 'nope'"),
        (["explain", "a", "--format", "pdf"], "invalid choice"),
        (["explain", "a", "--lexicon", "missing.csv"], "cannot read missing.csv"),
        (["explain", "a", "-o", "missing/out.svg"], "cannot write"),
        (["explain", "a", "-o", "out.pdf"], "add --format"),
        (["explain", "a", "--model", "x" * 300], "no model"),
        (["train", "nope", "--data", "."], "no recipe 'nope'"),
        (["train", "bilstm", "--data", "missing"], "check --data"),
        (["evaluate", "--data", ".", "--only", "x"], "no suite 'x'"),
        (["app", "--port", "99999"], "cannot listen"),
    ],
)
def test_a_users_error_is_one_line_and_status_2(arguments, cause, capsys):
    assert main(arguments) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [
        (["models"], "torch"),
        (["explain", ""], "torch"),
        (["explain", "Good."], "transformers streamlit"),
    ],
)
def test_commands_import_only_what_they_need(arguments, unwanted):
    script = f"import sys, semtree.cli; semtree.cli.main({arguments}); print(*sys.modules)"
    found = subprocess.check_output([sys.executable, "-c", script], encoding="utf-8").split()
    assert "semtree.cli" in found
    assert not set(unwanted.split()) & set(found)
