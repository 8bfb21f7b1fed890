import io
import json
import os
import signal
import subprocess
import sys

import pytest

import semtree
from semtree import render, store
from semtree.cli import main, options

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
    explain = ["explain", "A wonderful film.", "--model", "bilstm-paper"]
    assert main([*explain, "--format", format]) == 0
    assert capsysbinary.readouterr().out.startswith(OPENINGS[format])
    assert main([*explain, "-o", str(path := tmp_path / f"out.{format}")]) == 0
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
    assert lines[0].split()[0] == options.DEFAULT_MODEL == store.DEFAULT_MODEL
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
        (["app", "--device", "tpu"], "no device 'tpu'"),
        (["explain", "a", "--model"], "--model"),
        (["explain", "-x"], "-x"),
        (["explain", "a", "--f", "json"], "--f"),
        (["explain", "a", "-o", "x" * 300 + ".svg"], "too long"),
        (["data", "x", "--from", "y", "--check"], "--check"),
    ],
)
def test_a_users_error_is_one_line_and_status_2(arguments, cause, capsys):
    assert main(arguments) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line


@pytest.mark.parametrize("text", ["- too dull", "-5 stars", "-5", "-horrible food"])
def test_a_text_may_start_with_a_dash(text, capsys):
    assert main(["explain", text, "--format", "json", "--model", "bilstm-paper"]) == 0
    assert json.loads(capsys.readouterr().out)["text"] == text


def test_explain_never_replaces_its_lexicon(tmp_path, capsys):
    (lexicon := tmp_path / "words.json").write_text('{"sick": "P"}')
    assert main(["explain", "Sick.", "--lexicon", str(lexicon), "-o", str(lexicon)]) == 2
    assert "is an input" in capsys.readouterr().err
    assert lexicon.read_text() == '{"sick": "P"}'


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("semtree pre", "predict"),
        ("semtree explain --format s", "svg"),
        ("semtree app --de", "--device"),
    ],
)
def test_shell_completion(line, expected, monkeypatch, capsys):
    monkeypatch.setenv("_SEMTREE_COMPLETE", "complete_bash")
    monkeypatch.setenv("COMP_WORDS", line)
    monkeypatch.setenv("COMP_CWORD", str(line.count(" ")))
    with pytest.raises(SystemExit):
        main([])
    assert capsys.readouterr().out.split() == [expected]


@pytest.mark.slow
@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")  # noqa: PTH110
@pytest.mark.parametrize("arguments", [["models"], ["--help"], ["predict", "-"]])
def test_a_full_disk_on_standard_output(arguments):
    with open("/dev/full", "wb") as full:  # noqa: PTH123
        done = subprocess.run(
            [sys.executable, "-m", "semtree", *arguments],
            input="It is fine\n" * 500,
            stdout=full,
            stderr=subprocess.PIPE,
            text=True,
        )
    assert done.returncode == 2
    assert "semtree: cannot write the output: No space left on device\n" in done.stderr
    assert "Traceback" not in done.stderr


INTERRUPTING = """
import signal, sys
class Interrupter:
    def find_spec(self, name, *_):
        if name == sys.argv[1]:
            signal.raise_signal(signal.SIGINT)
sys.meta_path.insert(0, Interrupter())
from semtree.cli import main
sys.exit(main(["explain", "Good"]))
"""


@pytest.mark.slow
@pytest.mark.parametrize("module", ["typer", "torch._C"])
def test_ctrl_c_during_an_import(module):
    done = subprocess.run(
        [sys.executable, "-c", INTERRUPTING, module],
        capture_output=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    assert (done.returncode, done.stdout, done.stderr) == (130, b"", b"")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [
        (["--help"], "torch numpy rich semtree.store"),
        (["models"], "torch"),
        (["explain", ""], "torch"),
        (["explain", "Good."], "streamlit"),
        (["explain", "Good.", "--model", "bilstm"], "transformers streamlit sympy"),
    ],
)
def test_commands_import_only_what_they_need(arguments, unwanted):
    script = f"import sys, semtree.cli; semtree.cli.main({arguments}); print(*sys.modules)"
    found = subprocess.check_output([sys.executable, "-c", script], encoding="utf-8").split()
    assert "semtree.cli" in found
    assert not set(unwanted.split()) & set(found)


@pytest.mark.slow
def test_a_short_text_is_explained_alike_without_compiled_kernels():
    text, model = "Slow, but never boring. I liked it.", "bilstm-paper"
    script = (
        f"import sys, semtree.cli; semtree.cli.main({['explain', text, '--model', model]}); "
        "sys.exit('numba' in sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    assert done.stdout == render.export(semtree.load(model).explain(text), "text")
