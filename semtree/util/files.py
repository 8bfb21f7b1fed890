"""Reading text as people save it, and writing files safely."""

import glob
import os
import shutil
import sys
import tempfile
import time
import uuid
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import IO

from semtree.util.errors import SemtreeError

_ABANDONED_AFTER = 2  # seconds; a younger copy may be another writer's
_FORMATS = {  # for each suffix that is not its format's name
    "": "text",
    "txt": "text",
    "htm": "html",
    "tab": "tsv",
    "ndjson": "jsonl",
    "pq": "parquet",
}


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise SemtreeError(f"cannot read {path}: {error.strerror}") from error


def make_folder(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise SemtreeError(f"cannot make the folder {path}: {error.strerror}") from error


def format_by_suffix(path: str | Path) -> str:
    """Return the format that a file's name stands for, which may be one that nothing knows."""
    suffix = Path(path).suffix.lower().lstrip(".")
    return _FORMATS.get(suffix, suffix)


def is_device(path: Path) -> bool:
    """Whether a path to write to is a device or a pipe, such as /dev/stdout."""
    return path.exists() and not path.is_file()


def decode_text(content: bytes, source: str) -> str:
    """Return a file's content as text. Errors call the file by `source`."""
    text, _ = text_and_encoding(content, source)
    return text


def text_and_encoding(content: bytes, source: str) -> tuple[str, str]:
    """Decode UTF-8, UTF-16 with its mark, Windows-1252 or Mac Roman, and say which it was."""
    from ftfy import guess_bytes

    not_text = SemtreeError(f"{source} is not text; save it as plain text in UTF-8")
    try:
        text, encoding = guess_bytes(content)
    except UnicodeError as error:
        raise not_text from error
    if 20 * text.count("\0") > len(text):
        raise not_text
    return text.removeprefix("\ufeff"), encoding


def opened_output(path: Path | None) -> AbstractContextManager[IO[bytes]]:
    """Open a file as `replacing` does, or for None standard output."""
    return replacing(path) if path else nullcontext(sys.stdout.buffer)


def write_atomically(path: Path, content: bytes) -> None:
    with replacing(path) as file:
        file.write(content)


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """Write the whole file, or else leave the old one as it was, and nothing beside it."""
    try:
        if is_device(path):
            with path.open("wb") as file:
                yield file
            return
        target = path.resolve()
        # The draft has no name, so the system removes it even if the process is killed.
        with tempfile.TemporaryFile(dir=target.parent) as draft:
            yield draft
            draft.seek(0)
            _put_in_place(draft, target)
    except BrokenPipeError:  # the reader has seen enough, which is no fault
        raise
    except OSError as error:
        raise SemtreeError(f"cannot write {path}: {error.strerror}") from error


def _put_in_place(draft: IO[bytes], target: Path) -> None:
    """Copy the draft beside the target and rename it, then clear away any killed run's copy."""
    prefix = f".{target.name[:50]}."
    partial = target.with_name(f"{prefix}{uuid.uuid4().hex}.partial")
    try:
        with partial.open("wb") as file:
            shutil.copyfileobj(draft, file)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            partial.chmod(target.stat().st_mode)
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
    for other in target.parent.glob(f"{glob.escape(prefix)}{'?' * 32}.partial"):
        with suppress(OSError):
            if time.time() - other.stat().st_mtime > _ABANDONED_AFTER:
                other.unlink()
