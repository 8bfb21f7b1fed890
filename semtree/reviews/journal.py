"""The results of an unfinished run, one JSON line each, below a line that identifies the run."""

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import filelock

from semtree.errors import SemtreeError
from semtree.reviews.scoring import Result


class Journal:
    def __init__(self, file: IO[bytes], run: str) -> None:
        """Keep the whole lines of the same run, and drop all else."""
        self._file, self.done = file, 0
        heading = run.encode() + b"\n"
        file.seek(0)
        end = len(heading) if file.readline() == heading else 0
        for line in file if end else ():
            if not line.endswith(b"]\n") or b"\0" in line:
                break
            end, self.done = end + len(line), self.done + 1
        file.truncate(end)
        file.write(b"" if end else heading)

    def add(self, results: Sequence[Result]) -> None:
        self.done += len(results)
        self._file.write("".join(json.dumps(result) + "\n" for result in results).encode())
        self._file.flush()
        os.fsync(self._file.fileno())

    def results(self) -> Iterator[Result]:
        self._file.seek(0)
        self._file.readline()
        return (Result(*json.loads(line)) for line in self._file)


@contextmanager
def journal_for(output: Path, run: str) -> Iterator[Journal]:
    """The journal stays if the block fails after some work was done."""
    path = output.with_name(f".{output.name}.journal")
    lock, spent = path.with_suffix(".lock"), False
    try:
        with filelock.FileLock(lock, blocking=False), path.open("a+b") as file:
            journal = Journal(file, run)
            try:
                yield journal
                spent = True
            finally:
                spent = spent or not journal.done
    except filelock.Timeout as error:
        raise SemtreeError(f"another run is writing {output}") from error
    except OSError as error:
        raise SemtreeError(f"cannot write {output}: {error.strerror}") from error
    finally:
        if spent:
            path.unlink()
            lock.unlink(missing_ok=True)
