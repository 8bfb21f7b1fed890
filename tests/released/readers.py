"""For each kind of fixture, a function that opens one as a user would and returns its content.

Each runs in a copy of its release's folder, which is the working directory.
"""

import csv
import json
import shlex
import shutil
from pathlib import Path
from urllib.parse import parse_qs

import openpyxl
import pyarrow.parquet
from streamlit.testing.v1 import AppTest

import semtree
from semtree import render
from semtree.cli import main
from semtree.core.grammar.files import to_definition
from semtree.reviews.runs import background
from semtree.reviews.runs.stored import VisitorRuns
from semtree.web.links import Link
from semtree.web.visitor.own_models import CORRECTIONS, VisitorModels
from tests.released import models
from tests.released.frozen import ROOT

APP = ROOT.parents[1] / "app.py"
VISITOR = "0" * 48  # the key in the browser that made the runs


def shipped(path):
    """A shipped model that is never trained again. The fixture is only its name."""
    return list(map(models.verdict, semtree.load(path.name, "cpu").predict_many(models.TEXTS)))


def parser(path):
    shutil.unpack_archive(path, "unpacked")
    loaded = semtree.load_parser("unpacked", "cpu")
    parses = [loaded.parse(models.REVIEW), *loaded.parse_many([models.SHORT, models.WORDS])]
    return [[p.to_brackets(), p.words, p.tags] for sentences in parses for p in sentences]


def lexicon(path):
    return models.attempt(lambda: list(semtree.Lexicon.read(path).items()))


def grammar(path):
    return to_definition(semtree.read_grammar(path))


def corrections(path):
    found, skipped = semtree.read_corrections(path)
    pins = [[pin.to_dict() for pin in correction.pins] for correction in found]
    rest = [models.fields(correction, "text brackets verdict") for correction in found]
    return {"pins": pins, "corrections": rest, "skipped": len(skipped)}


def explanation(path):
    found = semtree.Explanation.from_dict(json.loads(path.read_bytes()))
    return found.to_dict() | {"drawn": "digraph" in render.to_dot(found)}


def themes(path):
    """A file of themes, or a report in JSON, which serves as one."""
    return _themes(semtree.Themes.read(path))


def _themes(found):
    return [theme.to_dict() | models.fields(theme, "terms hidden general") for theme in found]


def link(path):
    query = path.read_text("utf-8")
    found, app = Link.from_query(query, "another"), _app()
    app.query_params.update(parse_qs(query))
    return models.fields(found, "text model sentence full") | {
        "edits": [edit.to_dict() for edit in found.edits],
        "entries": dict(found.entries),
        "problems": _problems(app.run()),
        "shown": found.text in [area.value for area in app.text_area],
    }


def run(path):
    """A run of the Reviews page, after that page has opened it."""
    (stored,) = (run for run in VisitorRuns(VISITOR).runs() if run.id == path.name)
    app = opened_run(stored)
    return {
        "problems": _problems(app),
        "shown": any(stored.read().name.split(".")[0] in text.value for text in app.markdown),
        "record": stored.read().model_dump(mode="json", exclude={"format", "finished", "place"}),
        "file": stored.upload.read_text("utf-8"),
        "themes": _themes(stored.read_themes()),
        "results": _kept_results(stored),
    }


def _kept_results(stored):
    if not (opened := background.in_memory(stored)):
        return None
    opened.wait()
    return [
        [result.sentiment, result.score]
        + [[o.words(text), o.label, o.kind, o.strength] for o in result.opinions]
        for question in opened.report().questions
        for text, result in question.scored
    ]


def taught(path):
    """A model that was taught in the app, found where the app keeps a visitor's models."""
    shutil.copytree("taught", "runs/models")
    (found,) = (own for own in VisitorModels(VISITOR).models() if own.name == path.name)
    return models.read_model(found.folder) | {
        "record": found.read().model_dump(mode="json", exclude={"format"}),
        "corrections": corrections(found.folder / CORRECTIONS),
    }


def opened_run(stored):
    app = _app().run().switch_page("pages/reviews.py")
    app.session_state.visitor_key, app.query_params["run"] = VISITOR, stored.id
    return app.run()


def _app():
    return AppTest.from_file(str(APP), default_timeout=300)


def _problems(app):
    return [found.value for found in (*app.exception, *app.error)]


def command(path):
    """A command line that ends with its output. Beside a journal, it is the one that resumes."""
    _, *arguments = shlex.split((path / "command.txt" if path.is_dir() else path).read_text())
    status, output = main(arguments), Path(arguments[-1])
    return {"status": status, "output": _content(output), "left": len([*path.glob(".*")])}


def _content(path):
    if path.is_dir():
        return semtree.load(path).name
    if path.suffix == ".json":
        return _without_wording(json.loads(path.read_bytes()))
    if path.suffix == ".jsonl":
        rows = map(json.loads, path.read_bytes().splitlines())
    elif path.suffix == ".parquet":
        rows = pyarrow.parquet.read_table(path).to_pylist()
    elif path.suffix == ".xlsx":
        names, *cells = openpyxl.load_workbook(path).active.values
        rows = (dict(zip(names, row, strict=True)) for row in cells)
    else:
        with path.open(encoding="utf-8-sig", newline="") as file:
            rows = list(csv.DictReader(file, delimiter="\t" if path.suffix == ".tsv" else ","))
    return list(map(_without_wording, rows))


def _without_wording(content):
    """Of a report's themes and findings, which may improve, only their fields count."""
    plain = {
        "score": lambda value: value and float(value),
        "explanation": lambda value: value and _without_wording(value),
        "themes": lambda value: dict.fromkeys(value[0], True),
        "questions": lambda value: list(map(_without_wording, value)),
        **dict.fromkeys(
            ("change", "comparison", "unplaced"), lambda value: dict.fromkeys(value or (), True)
        ),
        **dict.fromkeys(("reason", "warnings", "rivals", "definitions"), bool),
        **dict.fromkeys(("complaints", "praise", "requests"), lambda value: True),
        **dict.fromkeys(("findings", "notes", "suggestions", "format"), lambda value: True),
    }
    return {key: plain[key](value) if key in plain else value for key, value in content.items()}


READERS = {
    "commands": command,
    "corrections": corrections,
    "explanations": explanation,
    "grammars": grammar,
    "journals": command,
    "lexicons": lexicon,
    "links": link,
    "models": models.read_model,
    "parsers": parser,
    "reports": themes,
    "runs": run,
    "shipped": shipped,
    "taught": taught,
    "themes": themes,
}
