"""Reading text as people save it, and writing files safely."""

import codecs
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from semtree.errors import SemtreeError


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise SemtreeError(f"cannot read {path}: {error.strerror}") from error


def decode_text(content: bytes, source: str) -> str:
    """Decode UTF-8, UTF-16 with its mark, or Windows-1252."""
    utf16 = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    for encoding in ("utf-16",) if utf16 else ("utf-8-sig", "cp1252"):
        with suppress(UnicodeError):
            if "\0" not in (text := content.decode(encoding)):
                return text
    raise SemtreeError(f"{source} is not text; save it as plain text in UTF-8")


def write_atomically(path: Path, content: bytes) -> None:
    with replacing(path) as file:
        file.write(content)


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """Write the whole file, or else leave the old one as it was."""
    try:
        special = path.exists() and not path.is_file()  # a device or a pipe, such as /dev/stdout
        with path.open("wb") if special else _beside(path.resolve()) as file:
            yield file
    except OSError as error:
        raise SemtreeError(f"cannot write {path}: {error.strerror}") from error


@contextmanager
def _beside(path: Path) -> Iterator[IO[bytes]]:
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        with partial.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            partial.chmod(path.stat().st_mode)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
