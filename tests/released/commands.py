"""A user's shell script, written against 0.1.0. Each command runs in a copy of `data`."""

import csv
import io
import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import openpyxl
import pyarrow.parquet

import semtree
from tests.released.program import SHIPPED, counted_warnings

TINY = "--model models/transformer --base models/tiny-bert --no-int8 --device cpu"
RESUMED = "predict journal/reviews.csv --model bilstm-paper -o journal/explained.csv"
ROUNDED = 2e-3  # predict writes three decimals


def start(folder, line, **options):
    """Start the semtree that this process imported. It may download nothing."""
    environment = {k: v for k, v in os.environ.items() if not k.startswith("SEMTREE_")}
    environment |= {"PYTHONPATH": str(Path(semtree.__file__).parents[1])}
    environment |= {"HF_HUB_OFFLINE": "1", "OMP_NUM_THREADS": "1"}
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    command = [sys.executable, "-m", "semtree", *shlex.split(line)]
    return subprocess.Popen(command, cwd=folder, env=environment, **pipes | options)


def run(folder, line, given=b""):
    """Return the exit status, standard output and standard error."""
    with start(folder, line) as process:
        try:
            out, err = process.communicate(given, timeout=600)
        finally:
            process.kill()
    return process.returncode, out.decode(), err.decode()


def output(folder, line, given=b""):
    status, out, err = run(folder, line, given)
    assert status == 0, err
    return out


def rows(records):
    """Each row's names and values in order. Of a reason, only whether there is one."""

    def plain(name, value):
        if name == "explanation":
            return value and counted_warnings(value)
        if name == "score":
            return value and float(value)
        return bool(value) if name == "reason" else value

    found = [[plain(*cell) for cell in record.items()] for record in records]
    return {"columns": list(records[0]), "rows": found}


def delimited(text, delimiter=","):
    return rows(list(csv.DictReader(io.StringIO(text.lstrip("\ufeff")), delimiter=delimiter)))


def explain_json(folder):
    line = f"explain - {TINY} --lexicon lexicons/saved.csv --format json"
    return counted_warnings(json.loads(output(folder, line, "Far from a sick café.".encode())))


def explain_by_suffix(folder):
    out = output(folder, "explain --model=models/guided --full -o tree.dot -- '-5 stars, not good'")
    return [out, (folder / "tree.dot").read_text("utf-8").count("->")]


def explain_with_a_warning(folder):
    text = "Das Essen war leider kalt und die Bedienung war wirklich sehr unfreundlich zu uns."
    line = f"explain '{text}' --model models/sequential --format ptb --output tree.txt"
    status, out, err = run(folder, line)
    warnings = [said.startswith("semtree: warning: ") for said in err.splitlines()]
    return [status, out, warnings, (folder / "tree.txt").read_text("utf-8")]


def predict_trees(folder):
    line = f"predict tables/reviews.xlsx {TINY} --sheet Second --column comment --header"
    output(folder, f"{line} --lexicon lexicons/saved.json --trees --output out.jsonl")
    return rows(list(map(json.loads, (folder / "out.jsonl").read_bytes().splitlines())))


def predict_a_pipe(folder):
    line = "predict - --model models/paper --input-format csv --delimiter '\\t' --no-header"
    line += " --encoding shift_jis --column 2 --format tsv --raw"
    return delimited(
        output(folder, line, "=1+1\tNot bad.\n東京\tDull.\n".encode("shift_jis")), "\t"
    )


def predict_by_guessing(folder):
    output(folder, "predict tables/excel.csv --model models/adapted -o out.csv")
    text = (folder / "out.csv").read_bytes().decode()
    return delimited(text) | {"marked": text.startswith("\ufeff")}


def predict_a_workbook(folder):
    output(folder, "predict tables/reviews.jsonl --model models/tree-lstm -o out.xlsx")
    names, *found = openpyxl.load_workbook(folder / "out.xlsx").active.values
    return rows([dict(zip(names, row, strict=True)) for row in found])


def predict_on_a_cluster(folder):
    from distributed import LocalCluster

    with LocalCluster(
        n_workers=1,
        threads_per_worker=1,
        processes=False,
        protocol="tcp",
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    ) as cluster:
        line = "predict tables/reviews.txt --model models/glue -o out.parquet"
        output(folder, f"{line} --scheduler {cluster.scheduler_address}")
    return rows(pyarrow.parquet.read_table(folder / "out.parquet").to_pylist())


def evaluate(folder):
    line = f"evaluate --only sst skeleton --data corpus --split test --json {TINY}"
    # A figure in percent moves a hundred times as far as a probability.
    return {name: value / 100 for name, value in json.loads(output(folder, line)).items()}


def train(folder):
    line = "train recipes/transformer.toml --data corpus --epochs 1 --device cpu"
    output(folder, f"{line} --base models/tiny-bert")
    model = semtree.load(folder / "runs/transformer", base=folder / "models/tiny-bert", int8=False)
    return [model.name, model.roles, len(model.rules)]


def adapt(folder):
    line = "train --from models/paper tables/labelled.csv --column text --label stars --header"
    line += " --delimiter ';' --encoding utf-8 --input-format csv"
    output(folder, f"{line} --epochs 1 --output mine")
    before, after = (semtree.load(folder / name) for name in ("models/paper", "mine"))
    old = {(r.children, r.parent): r.score for r in before.rules}
    moved = [abs(r.score - old[r.children, r.parent]) for r in after.rules]
    return [after.name, len(moved), 0 < max(moved) < 0.1]


def models(folder):
    listed = {line.split()[0] for line in output(folder, "models").splitlines() if line.strip()}
    return {
        name: name in listed for name in (*SHIPPED, "bilstm", "bert", "bert-paper", "bert-glue")
    }


def study(folder):
    places = "--results results --work work"
    line = f"study rnn.mr-0 --data corpus {places} --device cpu --base models/tiny-bert"
    output(folder, line)
    listed = output(folder, f"study 'rnn.mr-*' rntn.sst5-p --list --seeds 2 --folds 4 {places}")
    return {
        "results": sorted(path.name for path in (folder / "results").iterdir()),
        "listed": sorted(line.split(maxsplit=1) for line in listed.splitlines()),
    }


def study_report(folder):
    output(folder, "study --report report.md")
    return (folder / "report.md").read_text("utf-8").startswith("# ")


def check_data(folder):
    status, out, err = run(folder, "data corpus --check")
    named = {line.split()[0]: True for line in out.splitlines()}
    return [status, named, len(err.splitlines())]


COMMANDS = {
    command.__name__: command
    for command in (
        explain_json,
        explain_by_suffix,
        explain_with_a_warning,
        predict_trees,
        predict_a_pipe,
        predict_by_guessing,
        predict_a_workbook,
        predict_on_a_cluster,
        evaluate,
        train,
        adapt,
        models,
        study,
        study_report,
        check_data,
    )
}
