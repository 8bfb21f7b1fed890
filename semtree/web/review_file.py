"""The file of the Reviews page: uploaded, kept for the visit, and read in the background."""

import logging
import tempfile
import threading
import uuid
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from importlib.resources import files
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

import streamlit as st

from semtree import Lexicon, SemtreeError
from semtree.reviews.survey import Survey
from semtree.tables import binary_files, columns
from semtree.tables.reading import format_of, open_table
from semtree.tables.table import Layout, Limits, Table, as_text

LIMITS = Limits(megabytes=100, unpacked_megabytes=400, rows=200_000, cells=5_000_000)
SAMPLE = "sample_reviews.csv"

P = ParamSpec("P")
T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Sheet:
    """A table held in memory."""

    table: Table

    def values(self, column: int) -> list[str]:
        """Half an emoji, which JSON can hold, cannot be sent to a browser."""
        return [as_text(row[column]).encode(errors="replace").decode() for row in self.table.rows()]

    @cached_property
    def text_column(self) -> int | None:
        try:
            return columns.text_columns(self.table)[0]
        except SemtreeError:
            return None


@dataclass(eq=False)
class Upload:
    name: str
    content: bytes
    _opened: dict[Layout, Sheet] = field(default_factory=dict)

    @cached_property
    def sheets(self) -> tuple[list[str], str | None]:
        with self._on_disk() as path:
            workbook = format_of(path, self.name) == "xlsx"
            return binary_files.sheets(path, self.name, LIMITS) if workbook else ([], None)

    def open(self, layout: Layout) -> Sheet:
        if layout not in self._opened:
            with self._on_disk() as path:
                table, rows, size = open_table(path, layout, LIMITS, self.name), [], 0
                for row in table.rows():  # a repeated value is stored once, but read many times
                    size += sum(len(value) for value in row if isinstance(value, str | bytes))
                    LIMITS.check_size(self.name, size, unpacked=True)
                    rows.append(row)
            self._opened = {layout: Sheet(replace(table, rows=lambda: iter(rows)))}
        return self._opened[layout]

    @contextmanager
    def _on_disk(self) -> Iterator[Path]:
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder, "upload")).write_bytes(self.content)
            yield path


def sample() -> Upload:
    return Upload(SAMPLE, (files("semtree.web") / SAMPLE).read_bytes())


class Run:
    """A survey in a thread of its own, so that clicks and page changes do not interrupt it."""

    def __init__(self, sheet: Sheet, column: int, model: str, survey: Survey) -> None:
        self.sheet, self.column, self.model, self.survey = sheet, column, model, survey
        self.id = uuid.uuid4().hex
        self.failures: list[str] = []
        self.memo: dict[object, Any] = {}  # what was derived from the present results
        self._thread: threading.Thread | None = None
        weakref.finalize(self, survey.stop)  # when the visitor leaves, or starts another

    @property
    def busy(self) -> bool:
        return bool(self._thread and self._thread.is_alive())

    def keep_up_with(self, lexicon: Lexicon) -> None:
        if not self.busy and not self.failures and self.survey.lexicon != lexicon:
            self.memo = {}
            work = (self.survey, lexicon, self.failures)
            self._thread = threading.Thread(target=_update, args=work, daemon=True)
            self._thread.start()
            self._thread.join(1.0)  # a small job needs no progress bar


def once_a_run(derive: Callable[Concatenate[Run, P], T]) -> Callable[Concatenate[Run, P], T]:
    """Keep what a function derives from a run until its results change."""

    def kept(run: Run, /, *args: P.args, **kwargs: P.kwargs) -> T:
        if (key := (derive, args, *kwargs.items())) not in run.memo:
            run.memo[key] = derive(run, *args, **kwargs)
        return run.memo[key]

    return kept


def _update(survey: Survey, lexicon: Lexicon, failures: list[str]) -> None:
    try:
        survey.update(lexicon)
    except SemtreeError as error:
        failures.append(str(error))
    except Exception:  # nothing else would tell the page
        logging.getLogger(__name__).exception("Reading the reviews failed")
        failures.append("the reviews could not be read; the server's log has the cause")


@st.fragment(run_every=0.7)
def progress(run: Run) -> None:
    if not run.busy:
        st.rerun()
    done, due = run.survey.done, max(1, run.survey.due)
    st.progress(
        done / due, f"Read {done:,} of {due:,} reviews. You can use the other pages meanwhile."
    )
