"""Score a stored run in a thread of its own, which no reload or lost connection interrupts."""

import logging
import sqlite3
import sys
import threading
from collections.abc import Callable, Hashable, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from semtree.lexicon import Lexicon
from semtree.reviews.library import Report
from semtree.reviews.report.checking import precision
from semtree.reviews.report.counting import ScoredFile
from semtree.reviews.report.sheet import Sheet
from semtree.reviews.report.suggestions import Suggestion
from semtree.reviews.runs.stored import StoredRun
from semtree.reviews.scoring.journal import Journal
from semtree.reviews.scoring.pipeline import Scorer
from semtree.reviews.themes.codebook import Themes
from semtree.reviews.themes.discovery import with_edits
from semtree.util.errors import SemtreeError
from semtree.util.limits import MAX_CHARACTERS
from semtree.util.version import __version__

if TYPE_CHECKING:
    from semtree.models.semantic.model import Model

# First results are shown after this many rows, and again each time there are so many times more.
_FIRST_SHOWN, _GROWTH = 100, 3
_MOST_IDLE = 6  # finished runs in memory; the others are read from disk again


class LexiconChange(NamedTuple):
    concerned: int  # rows that hold a changed entry
    # By column and row, where the verdict changed.
    former_verdicts: dict[int, dict[int, str | None]]


class Run:
    """A started run. Any thread may read its attributes and call its methods."""

    def __init__(self, stored: StoredRun, sheet: Sheet, model: "Model", fingerprint: str) -> None:
        """The fingerprint identifies the model's weights, so that no run mixes two models."""
        record = stored.read()
        self.stored, self.sheet, self.model = stored, sheet, model
        self.columns, self.model_name = (record.column or 0, *record.more_columns), record.model
        self.total = len(self.columns) * sheet.table.length  # texts
        self.themes = stored.read_themes()
        self.earlier_themes: list[tuple[Themes, Sequence[str]]] = []  # with the provisional ones
        self.file: ScoredFile | None = None  # the latest results that are ready to show
        self.last_change: LexiconChange | None = None
        self.done = 0  # texts
        self.failure: str | None = None
        self.is_outdated = False  # its results are of another version of semtree or of the model
        self.discarded: str | None = None  # why earlier results were dropped, if they were
        # Unlike a scorer's identity it has no lexicon: a change of that rescores only some rows.
        self._identity = f"{__version__} {fingerprint}"
        # Its lexicon is that of the journal's results.
        self._scorer = Scorer.for_report(model, Lexicon(record.entries, model.grammar))
        self._report: Report | None = None
        self._suggestions: dict[Hashable, Mapping[int, Sequence[Suggestion]]] = {}
        self._thread: threading.Thread | None = None
        self._stopped, self._starting = threading.Event(), threading.Lock()
        self._editing = threading.Lock()  # the page and the thread both change the themes

    @property
    def is_busy(self) -> bool:
        return bool(self._thread and self._thread.is_alive())

    @property
    def is_stopped(self) -> bool:
        return self._stopped.is_set()

    def keep_up_with(self, lexicon: Lexicon | None) -> None:
        """Start on whatever is left to do. None keeps the lexicon that the run has."""
        with self._starting:
            wanted = self._scorer.lexicon if lexicon is None else lexicon
            is_current = self.file and self.file.is_complete and self.file.lexicon == wanted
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

    def set_themes(self, themes: Themes, edited: Report | None = None) -> None:
        """Count by other themes from now on. `edited` is the report whose themes were edited.

        Themes that were found in only the first rows, and left as they are, will be found anew.
        """
        with self._editing:
            provisional: list[str] = []
            if edited and not edited.file.is_complete:
                kept = {d.name for d in edited.given_themes} - set(self.stored.read().provisional)
                unedited = set(edited.definitions)
                provisional = [d.name for d in themes if d in unedited and d.name not in kept]
            self.earlier_themes.append((self.themes, self.stored.read().provisional))
            self._keep_themes(themes, provisional)
            if self.file and edited and edited.file is not self.file:
                self._renew_provisional_themes(self.file)

    def undo_themes(self) -> None:
        with self._editing:
            if self.earlier_themes:
                self._keep_themes(*self.earlier_themes.pop())
                if self.file and self.file.is_complete:
                    self._renew_provisional_themes(self.file)

    def _keep_themes(self, themes: Themes, provisional: Sequence[str]) -> None:
        self.stored.write_themes(themes)
        self.stored.update(provisional=tuple(provisional))
        self.themes = themes

    def _renew_provisional_themes(self, file: ScoredFile) -> None:
        if provisional := self.stored.read().provisional:
            edits = Themes(d for d in self.themes if d.name not in provisional)
            themes = with_edits(file.definitions(Themes()), edits)
            still = [] if file.is_complete else [d.name for d in themes if d.name not in edits]
            self._keep_themes(themes, still)

    def report(self) -> Report | None:
        """Return the report on the latest results, under the run's present choices and themes."""
        file, record, found = self.file, self.stored.read(), self._report
        if file is None:
            return None
        chosen = (at for at in self.columns if str(at) == record.place.get("question"))
        wanted = file, record.choices, self.themes, next(chosen, self.columns[0])
        if not found or (found.file, found.choices, found.given_themes, found.column) != wanted:
            found = self._report = Report.of(*wanted)
        return replace(
            found,
            suggested=self._suggestions.get((file, record.choices.rating), {}),
            checked={column: precision(sample) for column, sample in record.samples.items()},
        )

    def look_for_suggestions(self, report: Report) -> None:
        found = report.with_suggestions(self._scorer.rescore).suggested
        self._suggestions = {(report.file, report.choices.rating): found}

    def _work(self, lexicon: Lexicon) -> None:
        """A finished run keeps its results through an upgrade, until its lexicon changes."""
        try:
            is_final = self.stored.read().finished and lexicon == self._scorer.lexicon
            journal = Journal(self.stored.journal, self._identity, keep_other=is_final)
            self.is_outdated, self.discarded = journal.identity != self._identity, journal.discarded
            with closing(journal):
                self._score(journal, lexicon)
        except SemtreeError as error:
            self.failure = error.cause
        except (OSError, sqlite3.DatabaseError) as error:
            self.failure = f"the results cannot be kept: {error}"
        except Exception:  # nothing else would tell the page
            logging.getLogger(__name__).exception("Reading the reviews failed")
            self.failure = "the reviews could not be read; the server's log has the cause"

    def _score(self, journal: Journal, lexicon: Lexicon) -> None:
        self.done, before, concerned = 0, self.file, None
        if lexicon != self._scorer.lexicon:
            concerned = self._rows_concerned(lexicon) if len(journal) else []
            journal.forget(concerned)
            self.stored.update(entries=dict(lexicon), finished=False)
            self._scorer = replace(self._scorer, lexicon=lexicon)
        shown = before.texts_read if before else 0
        shown_at = max(_FIRST_SHOWN, len(journal), shown + 1)
        for _ in self._scorer.results(self.sheet.stacked(self.columns), journal):
            self.done += 1
            if self.is_stopped and self.done < self.total:
                if self.done > shown:
                    self._show(journal)
                return
            if shown_at <= self.done < self.total:
                self._show(journal)
                shown_at *= _GROWTH
        after = self._show(journal)
        self.stored.update(finished=True)
        if before and concerned is not None:
            self.last_change = self._change(before, after, concerned)

    def _show(self, journal: Journal) -> ScoredFile:
        """Count the results so far here, so that the page need not wait for that."""
        texts = islice(self.sheet.stacked(self.columns), self.done)
        results, lexicon = self._scorer.results(texts, journal), self._scorer.lexicon
        file = ScoredFile.of(self.sheet, self.columns, results, self.model.name, lexicon)
        file.definitions(Themes() if self.stored.read().provisional else self.themes)
        with self._editing:
            self._renew_provisional_themes(file)
            file.counts(self.columns[0], self.themes)
            self.file = file
        return file

    def _change(self, before: ScoredFile, after: ScoredFile, concerned: list[int]) -> LexiconChange:
        former: dict[int, dict[int, str | None]] = {column: {} for column in self.columns}
        for text in concerned:
            number, row = divmod(text, self.sheet.table.length)
            if row < len(earlier := before.columns[column := self.columns[number]]):
                was, now = (scored[row][1].sentiment for scored in (earlier, after.columns[column]))
                former[column] |= {row: was} if was != now else {}
        return LexiconChange(len(concerned), former)

    def _rows_concerned(self, lexicon: Lexicon) -> list[int]:
        changed = {
            phrase: "neutral" for phrase, _ in lexicon.items() ^ self._scorer.lexicon.items()
        }
        return Lexicon(changed).matcher.holding(self._words)

    @cached_property
    def _words(self) -> list[tuple[str, ...]]:
        from semtree.text.segment import forms  # imports spaCy

        texts = self.sheet.stacked(self.columns)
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
