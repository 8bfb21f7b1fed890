import csv
import datetime
import io
import json
import os
import sqlite3
import subprocess
import sys
import time
from contextlib import ExitStack, closing, suppress

import openpyxl
import pyarrow
import pytest
from pyarrow import parquet

from semtree import render
from semtree.cli import main
from semtree.reviews.scoring import pipeline
from semtree.reviews.scoring import results as scoring
from semtree.util.limits import MAX_CHARACTERS
from tests.models.test_awkward_inputs import ROWS as AWKWARD

MODEL = ["--model", "bilstm-paper"]  # whose weights never change
ADDED = ["sentiment", "score", "reason", "status"]
FORMULAS = ["=HYPERLINK(1)", "+1+1", "-2+3", "@SUM(1)", "\t=1", " =1", "<r><t>x</t></r>"]


def write(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    return path


def rows_of(path):
    with path.open(newline="", encoding="utf-8-sig") as file:
        return list(csv.reader(file))


def command(source, output, *options):
    return ["predict", str(source), "-o", str(output), *MODEL, *map(str, options)]


def predict(source, output, *options):
    assert main(command(source, output, *options)) == 0
    return output


def many(tmp_path, count):
    texts = ("Room {} is awful.", "Room {} is wonderful.")
    return write(
        tmp_path / "in.csv", [["id", "text"], *([n, texts[n % 2].format(n)] for n in range(count))]
    )


def test_every_row_comes_out_unchanged_and_bad_ones_are_marked(tmp_path, capsys, paper_model):
    rows = [
        ["id", "Score", "review"],
        ["007", "-1", "Not good.\r\nSad, really."],
        ["12345678901234567890", "", ""],
        ["3", "N/A", "good " * MAX_CHARACTERS],
        ["4", "None", "Das Essen war sehr gut und nicht teuer."],
        ["5", "1,50", "It is dull and useless."],
    ]
    output = predict(write(tmp_path / "in.csv", rows), tmp_path / "out.csv")
    header, *found = rows_of(output)
    assert output.read_bytes().startswith(b"\xef\xbb\xbfid,")
    assert header == [*rows[0], "sentiment", "semtree_score", "reason", "status"]
    assert [row[:3] for row in found] == rows[1:]
    assert [row[6] for row in found] == ["ok", "empty", "too long", "not English", "ok"]
    assert found[1][3:6] == ["", "", ""]
    assert (found[4][3], float(found[4][4]) < 0) == ("negative", True)
    assert found[4][5] == render.reason(paper_model.explain(rows[5][2]))
    assert "Text column: 3 “review” (a guess" in capsys.readouterr().err
    assert {path.name for path in tmp_path.iterdir()} == {"in.csv", "out.csv"}


@pytest.mark.parametrize(
    ("kind", "expected"),
    [("csv-empty-cell", ["ok", "empty", "ok", "ok"]), ("csv-bom", ["ok", "ok"])],
)
def test_awkward_files(tmp_path, kind, expected):
    (source := tmp_path / "in.csv").write_bytes(AWKWARD[kind]["text"].encode())
    _, *found = rows_of(predict(source, tmp_path / "out.csv", "--column", "REVIEW"))
    assert [row[-1] for row in found] == expected


def test_nothing_runs_as_a_formula(tmp_path):
    source = write(tmp_path / "in.csv", [["=id", "text"], *([cell, "Fine"] for cell in FORMULAS)])
    defused = [row[0] for row in rows_of(predict(source, tmp_path / "out.csv"))]
    assert defused == ["'=id", *(f"'{cell}" for cell in FORMULAS[:-1]), FORMULAS[-1]]
    raw = rows_of(predict(source, tmp_path / "raw.csv", "--raw"))
    assert [row[:2] for row in raw] == rows_of(source)
    sheet = openpyxl.load_workbook(predict(source, tmp_path / "out.xlsx")).active
    assert [(c.value, c.data_type) for c in sheet["A"]] == [(x, "s") for x in ["=id", *FORMULAS]]


def test_json_lines_keep_their_values_and_can_hold_trees(tmp_path, paper_model):
    rows = [{"id": 2**70, "text": "A sick tune.", "tags": [1, None]}, {"text": None}]
    (source := tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, rows)))
    (lexicon := tmp_path / "words.csv").write_text("sick,P\n")
    output = predict(source, tmp_path / "out.jsonl", "--trees", "--lexicon", lexicon)
    first, second = map(json.loads, output.read_text("utf-8").splitlines())
    assert list(first) == [*rows[0], *ADDED, "explanation"]
    assert first.items() >= {"id": 2**70, "tags": [1, None], "sentiment": "positive"}.items()
    assert first["explanation"] == paper_model.explain("A sick tune.", {"sick": "P"}).to_dict()
    assert list(second.items())[:2] == [("text", None), ("sentiment", None)]


def test_parquet_keeps_its_types(tmp_path):
    days = pyarrow.array([datetime.date(2026, 1, 2), None])
    table = pyarrow.table({"id": [2**60, None], "day": days, "text": ["Lovely\x01.", None]})
    parquet.write_table(table, source := tmp_path / "in.parquet")
    found = parquet.read_table(predict(source, tmp_path / "out.parquet"))
    assert found.select(table.column_names) == table
    assert found["sentiment"].to_pylist() == ["positive", None]
    predict(source, workbook := tmp_path / "out.xlsx")
    again = rows_of(predict(workbook, tmp_path / "again.csv", "--column", "text"))
    assert again[1][:3] == [str(2**60), "2026-01-02", "Lovely\x01."]
    assert parquet.read_table(predict(workbook, tmp_path / "back.parquet")).num_rows == 2


def test_standard_input_and_output(monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"Great, really\n\nAwful\n")))
    assert main(["predict", "-", *MODEL]) == 0
    found = [row[:2] for row in csv.reader(io.StringIO(capsys.readouterr().out))]
    assert found[1:] == [["Great, really", "positive"], ["", ""], ["Awful", "negative"]]


def test_a_column_s_name_reveals_a_header(tmp_path):
    source = write(tmp_path / "in.csv", [["Thoughts"], ["Great"]])
    _, row = rows_of(predict(source, tmp_path / "out.csv", "--column", "thoughts"))
    assert row[:2] == ["Great", "positive"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("-o in.csv", "is an input"),
        ("-o link.csv", "is an input"),
        ("-o no/out.csv", "no folder"),
        ("-o out.doc", "--format"),
        ("-o out.xlsm", "--format"),
        ("-o out.csv --trees", "JSON Lines"),
        ("-o out.csv --column stars", "no column 'stars'"),
        ("-o out.csv --device tpu", "tpu"),
        ("-o out.xlsx", "row 1 has a cell over Excel's limit"),
    ],
)
def test_a_refusal_changes_no_file(tmp_path, monkeypatch, capsys, options, message):
    monkeypatch.chdir(tmp_path)
    content = write(tmp_path / "in.csv", [["text", "x"], ["Good", "x" * 40_000]]).read_bytes()
    os.link("in.csv", "link.csv")
    assert main(["predict", "in.csv", *options.split()]) == 2
    assert message in capsys.readouterr().err.splitlines()[-1]
    assert {p.name: p.read_bytes() for p in tmp_path.iterdir()} == {
        "in.csv": content,
        "link.csv": content,
    }


def assert_complete(output, count):
    expected = [[str(n), ("negative", "positive")[n % 2]] for n in range(count)]
    assert [[row[0], row[2]] for row in rows_of(output)[1:]] == expected


def rows_in(journal):
    with (
        suppress(sqlite3.OperationalError),
        closing(sqlite3.connect(f"{journal.as_uri()}?mode=rw", uri=True)) as database,
    ):
        return database.execute("SELECT count(*) FROM results").fetchone()[0]
    return 0


@pytest.fixture
def scored(monkeypatch):
    """The texts that reach the model."""
    texts = []

    def counting(model, chunk, *given, **options):
        texts.extend(chunk)
        return scoring.score(model, chunk, *given, **options)

    monkeypatch.setattr(pipeline, "score", counting)
    return texts


def cut_off_before_writing(source, output, *options):
    """Return the journal of a run that scored every row."""

    def interrupt(_):
        raise KeyboardInterrupt

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("semtree.reviews.scoring.predicting.opened_output", interrupt)
        assert main(command(source, output, *options)) == 130
    return output.with_name(f".{output.name}.journal")


def wait_for_rows(journal, process):
    while not rows_in(journal):
        assert process.poll() is None, "the run ended early"
        time.sleep(0.02)


@pytest.mark.slow
def test_a_killed_run_leaves_the_old_output_and_resumes(tmp_path, scored, capsys):
    source, output = many(tmp_path, 4_000), tmp_path / "out.csv"
    output.write_text("old")
    journal = tmp_path / ".out.csv.journal"
    with subprocess.Popen([sys.executable, "-m", "semtree", *command(source, output)]) as run:
        wait_for_rows(journal, run)
        assert main(command(source, output)) == 2
        run.kill()
    assert "another run" in capsys.readouterr().err
    assert output.read_text() == "old"
    done = rows_in(journal)
    assert_complete(predict(source, output), 4_000)
    assert len(scored) == 4_000 - done
    assert {path.name for path in tmp_path.iterdir()} == {"in.csv", "out.csv"}


def test_a_full_disk_gives_one_line_and_the_run_resumes(tmp_path, scored, capsys):
    resource = pytest.importorskip("resource")
    rows = ([n, ("Awful.", "Wonderful.")[n % 2], "x" * 100_000] for n in range(100))
    source, output = write(tmp_path / "in.csv", [["id", "text", "x"], *rows]), tmp_path / "out.csv"
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (8_000_000, before[1]))
    try:
        assert main(command(source, output, "--column", "text")) == 2
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
    assert capsys.readouterr().err.splitlines()[-1].endswith("out.csv: File too large")
    scored.clear()
    assert (len(rows_of(predict(source, output, "--column", "text"))), scored) == (101, [])


def test_a_run_with_other_settings_starts_afresh(tmp_path, capsys):
    source, output = many(tmp_path, 2), tmp_path / "out.csv"
    (lexicon := tmp_path / "words.csv").write_text("awful,P\nwonderful,N\n")
    cut_off_before_writing(source, output, "--lexicon", lexicon)
    assert_complete(predict(source, output), 2)
    assert "another model or other options, so the run starts afresh" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("damage", "rescored"),
    [
        ("DELETE FROM results WHERE row = 2", [2]),
        ("UPDATE results SET result = '[' WHERE row = 1", [1]),
        ("UPDATE results SET result = replace(result, 'positive', 'negative')", [1, 3, 5]),
        ("DELETE FROM results WHERE row = 4; UPDATE results SET row = 4 WHERE row = 5", [4, 5]),
        ("PRAGMA user_version = 99", range(6)),
        ("DROP TABLE results", range(6)),
        (lambda content: content[:5_000], range(6)),
        (lambda content: content[:4_096] + b"\xff" * (len(content) - 4_096), range(6)),
        (lambda _: b'0123abcd\n["positive", 1.0, "", "ok", null]\n', range(6)),
    ],
)
def test_what_a_journal_has_lost_is_scored_again(tmp_path, scored, damage, rescored):
    source, output = many(tmp_path, 6), tmp_path / "out.csv"
    journal = cut_off_before_writing(source, output)
    if callable(damage):
        journal.write_bytes(damage(journal.read_bytes()))
    else:
        with closing(sqlite3.connect(journal)) as database:
            database.executescript(damage)
    assert_complete(predict(source, output), 6)
    assert scored[6:] == [scored[row] for row in rescored]
    assert {path.name for path in tmp_path.iterdir()} == {"in.csv", "out.csv"}


def test_rows_that_were_edited_between_runs_are_scored_again(tmp_path, scored):
    source, output = many(tmp_path, 4), tmp_path / "out.csv"
    cut_off_before_writing(source, output)
    header, *rows = rows_of(source)
    write(source, [header, rows[1], rows[0], rows[2]])
    found = rows_of(predict(source, output))
    assert [(r[0], r[2]) for r in found[1:]] == [
        ("1", "positive"),
        ("0", "negative"),
        ("2", "negative"),
    ]
    assert scored[4:] == [rows[1][1], rows[0][1]]


@pytest.mark.parametrize("output", [["-o", "out.csv"], []])
@pytest.mark.parametrize("change", ["sorted", "cut", "deleted", "saved as it was"])
def test_an_input_that_changes_stops_the_run(tmp_path, monkeypatch, capsys, change, output):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("semtree.reviews.scoring.pipeline._MOST_ROWS", 2)
    header, *rows = rows_of(source := many(tmp_path, 6))

    def meddling(*given, **options):
        saved = {"sorted": rows[::-1], "cut": rows[:3]}.get(change, rows)
        write(tmp_path / "saved", [header, *saved]).replace(source)
        if change == "deleted":
            source.unlink()
        return scoring.score(*given, **options)

    monkeypatch.setattr(pipeline, "score", meddling)
    status = main(["predict", "in.csv", *MODEL, *output])
    if change == "saved as it was":
        assert status == 0
    else:
        assert "in.csv changed while" in capsys.readouterr().err.splitlines()[-1]
        assert (status, (tmp_path / "out.csv").exists()) == (2, False)


WITHOUT_SEMTREE = """
import asyncio, sys
sys.modules["semtree"] = None
from distributed import Scheduler
async def serve():
    async with Scheduler(host="127.0.0.1", dashboard=False, dashboard_address="127.0.0.1:0") as s:
        print(s.address, flush=True)
        await s.finished()
asyncio.run(serve())
"""
WORKER = """
import asyncio, sys
sys.modules.update(dict.fromkeys(sys.argv[2:]))
from distributed import Worker
async def work():
    async with Worker(sys.argv[1], host="127.0.0.1", dashboard_address="127.0.0.1:0") as worker:
        await worker.finished()
asyncio.run(work())
"""


@pytest.mark.slow
@pytest.mark.parametrize("worker_lacks", [[], ["semtree"]])
def test_only_the_workers_of_a_cluster_need_semtree(tmp_path, capsys, worker_lacks):
    source, output = many(tmp_path, 4), tmp_path / "out.csv"
    with ExitStack() as running:

        def start(script, *arguments, **options):
            process = subprocess.Popen([sys.executable, "-c", script, *arguments], **options)
            running.enter_context(process)
            running.callback(process.kill)
            return process

        address = (
            start(WITHOUT_SEMTREE, stdout=subprocess.PIPE, text=True).stdout.readline().strip()
        )
        start(WORKER, address, *worker_lacks)
        status = main(command(source, output, "--scheduler", address))
    if worker_lacks:
        assert status == 2
        assert "install this version of semtree on every worker" in capsys.readouterr().err
    else:
        assert_complete(output, 4)


@pytest.mark.slow
def test_a_cluster_loses_no_row_when_a_worker_is_killed(tmp_path):
    from distributed import Client, LocalCluster

    source, output = many(tmp_path, 8_000), tmp_path / "out.csv"
    options = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "worker_dashboard_address": "127.0.0.1:0",
    }
    options["scheduler_kwargs"] = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster,
        Client(cluster) as client,
    ):
        arguments = command(source, output, "--scheduler", cluster.scheduler_address)
        with subprocess.Popen([sys.executable, "-m", "semtree", *arguments]) as run:
            wait_for_rows(tmp_path / ".out.csv.journal", run)
            (busy, victim), (survivor, _) = client.run(os.getpid).items()
            while not client.processing()[busy]:
                assert run.poll() is None, "the run ended before the kill"
            os.kill(victim, 9)
        assert run.returncode == 0

        def loads():
            from semtree.reviews.scoring import workers

            return workers._load.cache_info()[:2]

        hits, misses = client.run(loads, workers=[survivor])[survivor]
    assert (hits > 1, misses) == (True, 1)
    assert_complete(output, 8_000)
