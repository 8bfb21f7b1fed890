"""Runs of the Reviews page on disk: a folder for each visitor, and in it one for each run."""

import hashlib
import json
import os
import re
import shutil
import threading
import time
import uuid
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import platformdirs
from pydantic import BaseModel, ConfigDict, ValidationError

from semtree.reviews.report.checking import Placement
from semtree.reviews.report.sheet import Choices
from semtree.reviews.themes.codebook import Themes
from semtree.tables.table import Layout
from semtree.util.errors import SemtreeError
from semtree.util.files import read_bytes, write_atomically

FORMAT = 1
FOLDER_VARIABLE = "SEMTREE_RUNS"
KEPT_DAYS = 30  # after a run was last opened
MOST_RUNS = 50  # of one visitor
_RECORD = "run.json"
_NAME = re.compile("[0-9a-f]{32}")
_IN_USE = threading.RLock()  # on Windows, a file cannot be replaced while it is being read


class Record(BaseModel):
    """All that a run needs besides its file, its results and its themes."""

    model_config = ConfigDict(frozen=True)

    format: int = FORMAT
    name: str  # of the uploaded file
    created: datetime
    layout: Layout = Layout()
    column: int | None = None  # None until the run is started
    more_columns: tuple[int, ...] = ()  # a survey's other open questions
    column_title: str = ""
    model: str = ""
    entries: dict[str, str] = {}  # the lexicon that the kept results were scored with
    choices: Choices = Choices()
    rows: int = 0
    finished: bool = False
    place: dict[str, str] = {}  # where the visitor was on the page
    provisional: tuple[str, ...] = ()  # the stored themes that were found in only the first rows
    samples: dict[int, tuple[Placement, ...]] = {}  # that the visitor checks, by column


class StoredRun:
    """One uploaded file and the work on it. The page and the run's thread both update it."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.id = folder, folder.name
        self.upload, self.journal = folder / "upload", folder / "results.sqlite"
        self._themes = folder / "themes.json"

    def read(self) -> Record:
        try:
            with _IN_USE:
                content = json.loads(read_bytes(self.folder / _RECORD))
            if isinstance(content, dict) and content.get("format") != FORMAT:
                raise SemtreeError("this run was made by a newer semtree; upgrade to open it")
            return Record.model_validate(content)
        except (ValueError, ValidationError) as error:
            raise SemtreeError("the record of this run is damaged; delete the run") from error

    def write(self, record: Record) -> None:
        content = json.dumps(record.model_dump(mode="json"))
        write_atomically(self.folder / _RECORD, content.encode())

    def update(self, **changes: Any) -> None:
        with _IN_USE:
            self.write(self.read().model_copy(update=changes))

    def read_themes(self) -> Themes:
        with _IN_USE:
            return Themes.read(self._themes) if self._themes.exists() else Themes()

    def write_themes(self, themes: Themes) -> None:
        with _IN_USE:
            themes.save(self._themes)

    def mark_opened(self) -> None:
        with suppress(OSError):
            os.utime(self.folder)

    def delete(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)


def runs_folder() -> Path:
    given = os.environ.get(FOLDER_VARIABLE)
    return Path(given or platformdirs.user_data_path("semtree", appauthor=False) / "reviews")


class VisitorRuns:
    """One visitor's runs. The folder is named by a hash, so its name does not give the key away."""

    def __init__(self, visitor_key: str) -> None:
        self._folder = runs_folder() / hashlib.sha256(visitor_key.encode()).hexdigest()[:32]

    def runs(self) -> list[StoredRun]:
        """The one that was used last comes first."""
        folders = sorted(_subfolders(self._folder), key=_last_used, reverse=True)
        return list(map(StoredRun, folders))

    def find(self, run_id: str) -> StoredRun | None:
        found = _NAME.fullmatch(run_id) and (self._folder / run_id).is_dir()
        return StoredRun(self._folder / run_id) if found else None

    def add(self, name: str, content: bytes, layout: Layout | None = None) -> StoredRun:
        if len(self.runs()) >= MOST_RUNS:
            raise SemtreeError(f"you have {MOST_RUNS} runs, which is the limit; delete one first")
        run = StoredRun(self._folder / uuid.uuid4().hex)
        try:
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            run.folder.mkdir(mode=0o700)
            write_atomically(run.upload, content)
            run.write(Record(name=name, created=datetime.now(UTC), layout=layout or Layout()))
        except (OSError, SemtreeError) as error:
            run.delete()
            raise SemtreeError(
                f"the file cannot be kept in {runs_folder()}; make room there, or start the app "
                f"with another folder in {FOLDER_VARIABLE}"
            ) from error
        return run


def delete_expired() -> None:
    """Delete every visitor's runs that have not been opened for `KEPT_DAYS`."""
    oldest = time.time() - KEPT_DAYS * 24 * 3_600
    for visitor in _subfolders(runs_folder()):
        for folder in _subfolders(visitor):
            if _last_used(folder) < oldest and (folder / _RECORD).exists():
                StoredRun(folder).delete()


def _subfolders(folder: Path) -> list[Path]:
    with suppress(OSError):
        return [path for path in folder.iterdir() if _NAME.fullmatch(path.name)]
    return []


def _last_used(folder: Path) -> float:
    with suppress(OSError):
        return folder.stat().st_mtime
    return 0.0
