"""The results of a run so far, in an SQLite file, so that the run can resume."""

import hashlib
import json
import sqlite3
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import filelock

from semtree.reviews.scoring.results import Result
from semtree.util.errors import SemtreeError
from semtree.util.warning import SemtreeWarning

FORMAT = 2  # format 1 was lines of JSON, which did not say which rows they belonged to
_SCHEMA = f"""
BEGIN;
CREATE TABLE run (identity TEXT NOT NULL);
CREATE TABLE results (row INTEGER PRIMARY KEY, result BLOB NOT NULL, checksum BLOB NOT NULL);
PRAGMA user_version = {FORMAT};
"""
_OUTDATED = "is from another version of semtree, another model or other options"
_UNREADABLE = "cannot be read"


class Journal:
    """Results by row, counted from 0.

    A result's checksum covers the run, the row, its text and the result itself. One that is
    damaged, or was made for anything else, counts as missing.
    """

    def __init__(self, path: Path, identity: str, *, keep_other: bool = False) -> None:
        """`identity` stands for all that a result depends on, apart from its text.

        A journal of another identity is replaced, and `discarded` says why. With `keep_other` it
        stays, with its identity.
        """
        self._path = path
        stored = self._stored_identity() if path.exists() else None
        self.identity = stored if stored and keep_other else identity
        self.discarded: str | None = None
        if path.exists() and stored != self.identity:
            self.discarded = _OUTDATED if stored else _UNREADABLE
            self._remove_files()
        is_new = not path.exists()
        self._database = sqlite3.connect(path, timeout=60)
        if is_new:
            with self._database:
                self._database.executescript(_SCHEMA)
                self._database.execute("INSERT INTO run VALUES (?)", (identity,))

    def __len__(self) -> int:
        return self._database.execute("SELECT count(*) FROM results").fetchone()[0]

    def find(self, first_row: int, texts: Sequence[str]) -> list[Result | None]:
        """Return the results of consecutive rows, with None for those that are yet to be scored."""
        found: list[Result | None] = [None] * len(texts)
        for row, content, checksum in self._database.execute(
            "SELECT row, CAST(result AS BLOB), CAST(checksum AS BLOB) FROM results "
            "WHERE row >= ? AND row < ?",
            (first_row, first_row + len(texts)),
        ):
            if checksum == self._checksum(row, texts[row - first_row], content):
                found[row - first_row] = Result.from_json(json.loads(content))
        return found

    def add(self, scored: Iterable[tuple[int, str, Result]]) -> None:
        """Keep the results of rows, given with their texts: all of them, or after a crash none."""
        contents = ((row, text, json.dumps(result).encode()) for row, text, result in scored)
        with self._database:
            self._database.executemany(
                "INSERT OR REPLACE INTO results VALUES (?, ?, ?)",
                ((row, c, self._checksum(row, text, c)) for row, text, c in contents),
            )

    def forget(self, rows: Iterable[int]) -> None:
        """Drop the results of some rows, so that they are scored again."""
        with self._database:
            self._database.executemany("DELETE FROM results WHERE row = ?", ((r,) for r in rows))

    def close(self) -> None:
        self._database.close()

    def delete(self) -> None:
        self.close()
        self._remove_files()

    def _checksum(self, row: int, text: str, content: bytes) -> bytes:
        subject = f"{self.identity} {row} {len(text)} {text}".encode(errors="surrogatepass")
        return hashlib.sha256(subject + content).digest()[:12]

    def _stored_identity(self) -> str | None:
        """Return None if the file is damaged, or of another format."""
        with (
            closing(sqlite3.connect(self._path, timeout=60)) as database,
            suppress(sqlite3.DatabaseError, UnicodeError),
        ):
            database.execute("SELECT row, result, checksum FROM results LIMIT 1").fetchall()
            is_sound = database.execute("PRAGMA quick_check").fetchall() == [("ok",)]
            if is_sound and database.execute("PRAGMA user_version").fetchone() == (FORMAT,):
                return database.execute("SELECT min(identity) FROM run").fetchone()[0]
        return None

    def _remove_files(self) -> None:
        for path in (self._path, Path(f"{self._path}-journal")):  # SQLite's own, after a crash
            path.unlink(missing_ok=True)


@contextmanager
def journal_beside(output: Path, identity: str) -> Iterator[Journal]:
    """Yield the journal for an output. It stays if the block fails after some work was done."""
    path = output.with_name(f".{output.name}.journal")
    lock = path.with_suffix(".lock")
    try:
        with filelock.FileLock(lock, blocking=False):
            journal, finished = Journal(path, identity), False
            if journal.discarded:
                message = f"{path} {journal.discarded}, so the run starts afresh"
                warnings.warn(message, SemtreeWarning, stacklevel=1)
            try:
                yield journal
                finished = True
            finally:
                (journal.delete if finished or not len(journal) else journal.close)()
    except filelock.Timeout as error:
        raise SemtreeError(f"another run is writing {output}") from error
    except OSError as error:
        raise SemtreeError(f"cannot write {output}: {error.strerror}") from error
    except sqlite3.DatabaseError as error:
        raise SemtreeError(f"cannot keep the results for {output} in {path}: {error}") from error
    finally:
        if not path.exists() and lock.exists():
            lock.unlink(missing_ok=True)
