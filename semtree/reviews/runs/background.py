"""Score a stored run in a thread of its own, which no reload or lost connection interrupts."""

import logging
import sqlite3
import sys
import threading
from collections.abc import Callable
from contextlib import closing
from functools import cached_property, partial
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

import semtree
from semtree.lexicon import Lexicon
from semtree.reviews.library import Report
from semtree.reviews.report.sheet import Sheet
from semtree.reviews.report.suggestions import Suggestion
from semtree.reviews.report.survey import Survey
from semtree.reviews.runs.stored import StoredRun
from semtree.reviews.scoring.journal import Journal
from semtree.reviews.scoring.pipeline import results_of
from semtree.reviews.scoring.results import Result, score
from semtree.reviews.themes.definitions import Themes
from semtree.util.errors import SemtreeError
from semtree.util.limits import MAX_CHARACTERS

# First results are shown after this many rows, and again each time there are so many times more.
_FIRST_SHOWN, _GROWTH = 100, 3
_MOST_IDLE = 6  # finished runs in memory; the others are read from disk again


class LexiconChange(NamedTuple):
    concerned: int  # rows that hold a changed entry
    former_verdicts: dict[int, str | None]  # of the rows whose verdict changed


class Run:
    """A started run. Any thread may read its attributes and call its methods."""

    def __init__(
        self, stored: StoredRun, sheet: Sheet, model: "semtree.Model", fingerprint: str
    ) -> None:
        """The fingerprint identifies the model's weights: another model's results are dropped."""
        record = stored.read()
        self.stored, self.sheet, self.model = stored, sheet, model
        self.column, self.model_name = record.column or 0, record.model
        self.themes, self.earlier_themes = stored.read_themes(), list[Themes]()
        self.survey: Survey | None = None  # the latest results that are ready to show
        self.last_change: LexiconChange | None = None
        self.done = 0  # rows
        self.failure: str | None = None
        self._identity = f"{semtree.__version__} {fingerprint}"
        self._lexicon = Lexicon(
            record.entries, model.grammar
        )  # that the journal's results were scored with
        self._report: Report | None = None
        self._suggestions: dict[tuple[Survey, int | None], list[Suggestion]] = {}
        self._thread: threading.Thread | None = None
        self._stopped, self._starting = threading.Event(), threading.Lock()

    @property
    def is_busy(self) -> bool:
        return bool(self._thread and self._thread.is_alive())

    @property
    def is_stopped(self) -> bool:
        return self._stopped.is_set()

    def keep_up_with(self, lexicon: Lexicon | None) -> None:
        """Start on whatever is left to do. None keeps the lexicon that the run has."""
        with self._starting:
            wanted = self._lexicon if lexicon is None else lexicon
            is_current = self.survey and self.survey.is_complete and self.survey.lexicon == wanted
            if not (is_current or self.is_busy or self.is_stopped or self.failure):
                self._thread = threading.Thread(target=self._work, args=(wanted,), daemon=True)
                self._thread.start()

    def wait(self, seconds: float | None = None) -> None:
        if self._thread:
            self._thread.join(seconds)

    def stop(self) -> None:
        self._stopped.set()

    def resume(self) -> None:
        """Allow `keep_up_with` to go on after a stop or a failure."""
        self.failure = None
        self._stopped.clear()

    def set_themes(self, themes: Themes) -> None:
        self.stored.write_themes(themes)
        self.earlier_themes.append(self.themes)
        self.themes = themes

    def undo_themes(self) -> None:
        if self.earlier_themes:
            self.stored.write_themes(self.earlier_themes[-1])
            self.themes = self.earlier_themes.pop()

    def report(self) -> Report | None:
        """Return the report on the latest results, under the run's present choices and themes."""
        survey, choices, found = self.survey, self.stored.read().choices, self._report
        if survey is None:
            return None
        wanted = survey, choices, self.themes
        if not found or (found.survey, found.choices, found.saved_themes) != wanted:
            found = self._report = Report(*wanted)
        found.suggestions = self._suggestions.get((survey, choices.rating))
        return found

    def look_for_suggestions(self, report: Report) -> None:
        report.look_for_suggestions(partial(score, self.model))
        self._suggestions = {(report.survey, report.choices.rating): list(report.suggestions or ())}

    def _work(self, lexicon: Lexicon) -> None:
        try:
            with closing(Journal(self.stored.journal, self._identity)) as journal:
                self._score(journal, lexicon)
        except SemtreeError as error:
            self.failure = error.cause
        except (OSError, sqlite3.DatabaseError) as error:
            self.failure = f"the results cannot be kept: {error}"
        except Exception:  # nothing else would tell the page
            logging.getLogger(__name__).exception("Reading the reviews failed")
            self.failure = "the reviews could not be read; the server's log has the cause"

    def _score(self, journal: Journal, lexicon: Lexicon) -> None:
        self.done, before, concerned = 0, self.survey, None
        if lexicon != self._lexicon:
            concerned = self._rows_concerned(lexicon) if len(journal) else []
            journal.forget(concerned)
            self.stored.update(entries=dict(lexicon), finished=False)
            self._lexicon = lexicon
        texts, results = self.sheet.values(self.column), list[Result]()
        shown_at = max(_FIRST_SHOWN, len(journal), len(before.results) + 1 if before else 0)
        scorer = partial(score, self.model, lexicon=lexicon, details=True)
        for result in results_of(texts, scorer, journal):
            results.append(result)
            self.done = len(results)
            if self.is_stopped and self.done < len(texts):
                if not before or self.done > len(before.results):
                    self._show(results, lexicon)
                return
            if shown_at <= self.done < len(texts):
                self._show(results, lexicon)
                shown_at *= _GROWTH
        if before and concerned is not None:
            former = {
                row: before.results[row].sentiment for row in concerned if row < len(before.results)
            }
            changed = {row: was for row, was in former.items() if was != results[row].sentiment}
            self.last_change = LexiconChange(len(concerned), changed)
        self.stored.update(finished=True)
        self._show(results, lexicon)

    def _show(self, results: list[Result], lexicon: Lexicon) -> None:
        """Find the themes here, so that the page need not wait for them."""
        survey = Survey(self.sheet, self.column, tuple(results), self.model_name, lexicon)
        survey.theme_counter.count(self.themes)
        import_module("scipy.stats")  # which the findings need
        self.survey = survey

    def _rows_concerned(self, lexicon: Lexicon) -> list[int]:
        changed = {phrase: "neutral" for phrase, _ in lexicon.items() ^ self._lexicon.items()}
        return Lexicon(changed).matcher.holding(self._words)

    @cached_property
    def _words(self) -> list[tuple[str, ...]]:
        from semtree.text.segment import forms  # imports spaCy

        texts = self.sheet.values(self.column)
        return [tuple(map(sys.intern, forms(text[:MAX_CHARACTERS]))) for text in texts]


_RUNS: dict[Path, Run] = {}  # the one that was used last comes last
_LOCK = threading.Lock()


def in_memory(stored: StoredRun) -> Run | None:
    return _RUNS.get(stored.folder)


def opened(stored: StoredRun, load: Callable[[], Run]) -> Run:
    """Return the process's one `Run` for a stored run, loading it if there is none."""
    loaded = in_memory(stored) or load()
    with _LOCK:
        run = _RUNS[stored.folder] = _RUNS.pop(stored.folder, loaded)
        for folder in [folder for folder in _RUNS if not _RUNS[folder].is_busy][:-_MOST_IDLE]:
            del _RUNS[folder]
    return run


def delete(stored: StoredRun) -> None:
    """Stop a run, and remove its file and its results."""
    with _LOCK:
        run = _RUNS.pop(stored.folder, None)
    if run:
        run.stop()
        run.wait()
    stored.delete()
