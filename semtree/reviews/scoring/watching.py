"""Notice when a file changes while its rows are being worked on."""

import hashlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from semtree.tables.table import Row, Table
from semtree.util.errors import SemtreeError

_ROWS_BETWEEN_CHECKS = 200


class FileWatch:
    """Make one before the file is first read. Saving the same content again is no change."""

    def __init__(self, path: Path, name: str) -> None:
        self._path, self._name = path, name
        try:
            self._stamp, self._digest = self._read_stamp(), self._read_digest()
        except OSError as error:
            raise SemtreeError(f"cannot read {name}: {error.strerror}") from error

    def guarded(self, table: Table) -> Table:
        """Return the table, with rows that stop with an error once the file has changed."""

        def rows() -> Iterator[Row]:
            count = 0
            try:
                for count, row in enumerate(table.rows(), 1):
                    if count % _ROWS_BETWEEN_CHECKS == 1 and self._differs(trust_stamp=True):
                        raise self._error()
                    yield row
            except Exception as error:  # a half-saved file can fail in any way
                if self._differs():
                    raise self._error() from error
                raise
            if count != table.length or self._differs():
                raise self._error()

        return replace(table, rows=rows)

    def _differs(self, *, trust_stamp: bool = False) -> bool:
        try:
            stamp = self._read_stamp()
            if trust_stamp and stamp == self._stamp:
                return False
            if self._read_digest() != self._digest:
                return True
        except OSError:
            return True
        self._stamp = stamp
        return False

    def _error(self) -> SemtreeError:
        return SemtreeError(f"{self._name} changed while it was being read; run the command again")

    def _read_stamp(self) -> tuple[int, int, int]:
        status = self._path.stat()
        return status.st_ino, status.st_size, status.st_mtime_ns

    def _read_digest(self) -> bytes:
        if not self._path.is_file():  # a device has no end, and the reader names its fault
            return b""
        with self._path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").digest()
