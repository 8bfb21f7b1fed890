"""The time from a file to its themes, against that of its trees; then clicks on the page."""

import csv
import io
import os
import random
import sys
import tempfile
import time
from collections.abc import Callable
from datetime import date, timedelta
from functools import partial
from pathlib import Path
from typing import Any

import timing
from streamlit.testing.v1 import AppTest

import semtree
from semtree.reviews.report.findings import Selection
from semtree.reviews.report.sheet import Sheet
from semtree.reviews.runs import background
from semtree.reviews.runs import stored as runs
from semtree.reviews.runs.background import Run
from semtree.tables.reading import open_table
from semtree.util import paths
from semtree.web.reviews.reading import Reading
from semtree.web.reviews.session import set_choices, set_place

Clock = Callable[[], float]
VISITOR = "benchmark"


def export(data: Path, count: int) -> bytes:
    """Return a CSV file of reviews of two real sentences each, with made-up columns."""
    sentences, rng = timing.review_sentences(data, 2 * count), random.Random(0)
    writer = csv.writer(text := io.StringIO())
    writer.writerow(["review", "date", "stars", "shop"])
    for at in range(count):
        day = date(2024, 1, 1) + timedelta(rng.randrange(730))
        review = " ".join(sentences[2 * at : 2 * at + 2])
        writer.writerow([review, day, rng.randint(1, 5), f"Shop {rng.randrange(25)}"])
    return text.getvalue().encode()


def run_to_themes(content: bytes, clock: Clock) -> tuple[Run, float, float]:
    """Return a finished run, its seconds from the upload on, and those spent on trees."""
    model = semtree.load()
    semtree.report(["The lid is awful.", "Awful lids."], model)  # compiles and imports
    explain_many, on_trees = model.explain_many, []

    def timed(*given: Any, **options: Any) -> Any:
        start = clock()
        found = explain_many(*given, **options)
        on_trees.append(clock() - start)
        return found

    model.explain_many = timed  # type: ignore[method-assign]
    start = clock()
    stored = runs.Shelf(VISITOR).add("reviews.csv", content)
    sheet = Sheet(open_table(stored.upload, name="reviews.csv"))
    stored.update(column=0, model=model.name, choices=sheet.guess(0))
    run = background.opened(stored, lambda: Run(stored, sheet, model, "any"))
    run.keep_up_with(None)
    run.wait()
    if not (report := run.report()) or not report.findings:
        raise SystemExit(f"the run failed: {run.failure}")
    return run, clock() - start, sum(on_trees)


def clicks(run: Run, clock: Clock) -> dict[str, float]:
    """Return the seconds in which the page's script answers each click, the first time it comes."""
    page = AppTest.from_file(str(paths.APP), default_timeout=120)
    state = page.session_state
    state["visitor_key"], state["reviews_run"] = VISITOR, run.stored.id
    page.run().switch_page("pages/reviews.py").run()  # loads the page's own copy of the model
    report = run.report()
    assert report
    first, second = (theme.name for theme in report.themes[:2])
    complaints = Selection(first, "negative")

    def read(reading: Reading | None) -> None:
        state["reviews_selection"], state["dialog_place"] = reading, None

    def edit(change: Callable[[semtree.Themes], semtree.Themes]) -> None:
        run.set_themes(change(run.themes or report.definitions))

    actions: dict[str, Callable[[], object]] = {
        "overview": lambda: None,
        "a theme's reviews": lambda: read(Reading(complaints)),
        "a tree": lambda: read(Reading(complaints, int(report.rows(complaints)[0]))),
        "closing them": lambda: read(None),
        "another period": lambda: set_choices(run, period="week"),
        "a theme": lambda: set_place(run, tab="Themes", theme=first),
        "merging": lambda: edit(lambda themes: themes.merged(first, second)),
        "adding a term": lambda: edit(lambda themes: themes.with_terms(first, ["gift wrap"])),
        **{tab: partial(set_place, run, tab=tab) for tab in ("Search", "Ratings", "Download")},
    }
    seconds = {}
    for name, act in actions.items():
        start = clock()
        act()
        page.run()
        seconds[name] = clock() - start
        if page.exception or page.error or not page.tabs:
            raise SystemExit(f"the page failed after {name}")
        print(f"{name}: {1000 * seconds[name]:,.0f} ms", file=sys.stderr)
    return seconds


def main() -> None:
    parser = timing.with_data(timing.arguments(__doc__, repeats=1))
    parser.add_argument(
        "--processor-time", action="store_true", help="for a busy machine, with OMP_NUM_THREADS=1"
    )
    args = parser.parse_args()
    clock = time.process_time if args.processor_time else time.perf_counter
    content = export(args.data, 2_000 if args.quick else 20_000)
    with tempfile.TemporaryDirectory() as folder:
        os.environ[runs.FOLDER_VARIABLE] = folder
        run, to_themes, on_trees = run_to_themes(content, clock)
        slowest = max(clicks(run, clock).values())
    figures = {
        "trees_seconds": on_trees,
        "themes_vs_trees": to_themes / on_trees,
        "slowest_click_seconds": slowest,
    }
    timing.report(figures, as_json=args.json)


if __name__ == "__main__":
    main()
