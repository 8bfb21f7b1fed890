"""The bytes of a table, which may be a file, lie inside a zip or gzip file, or be in memory."""

import io
import zipfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path, PurePosixPath
from typing import IO, Self

from semtree.tables.table import Limits
from semtree.util.errors import SemtreeError

ZIP = b"PK\x03\x04"
# Modules by name, since Python can be built without the last two.
_COMPRESSORS = {b"\x1f\x8b": "gzip", b"BZh91AY": "bz2", b"\xfd7zXZ\x00": "lzma"}
_WORKBOOK_PARTS = ("[Content_Types].xml", "content.xml")


@dataclass(frozen=True)
class Source:
    name: str  # what errors call it
    open: Callable[[], AbstractContextManager[IO[bytes]]]
    filename: str  # whose suffix hints at the format
    notes: tuple[str, ...] = ()

    @classmethod
    def of_file(cls, path: Path, name: str) -> Self:
        return cls(name, lambda: path.open("rb"), name)

    @classmethod
    def of_bytes(cls, content: bytes, name: str) -> Self:
        return cls(name, lambda: io.BytesIO(content), name)

    def start(self, size: int = 8) -> bytes:
        with self.open() as file:
            return file.read(size)


@contextmanager
def readable(name: str, kind: str) -> Iterator[None]:
    """Turn whatever a library raises for a damaged file into one line. Each has its own errors."""
    try:
        yield
    except (SemtreeError, MemoryError, ImportError, KeyboardInterrupt, SystemExit, GeneratorExit):
        raise
    except BaseException as error:  # a panic in Rust is no Exception
        raise SemtreeError(f"{name} is damaged, or is not {kind}") from error


def unpacked(source: Source, limits: Limits) -> Source:
    """Return the table inside a compressed file, and any other source as it is."""
    start = source.start()
    if start.startswith(ZIP):
        return _from_zip(source, limits)
    for signature, compressor in _COMPRESSORS.items():
        if start.startswith(signature):
            return _decompressed(source, compressor, limits)
    return source


def _decompressed(source: Source, compressor: str, limits: Limits) -> Source:
    @contextmanager
    def open_inside() -> Iterator[IO[bytes]]:
        with source.open() as file, import_module(compressor).open(file) as inside:
            yield inside

    stem, _, suffix = source.filename.rpartition(".")
    filename = stem if suffix.lower() in ("gz", "gzip", "bz2", "xz") else source.filename
    return _checked(Source(source.name, open_inside, filename), limits)


def _from_zip(source: Source, limits: Limits) -> Source:
    """A workbook is a zip file too, and is left as it is."""
    with readable(source.name, "a workbook or a zip file"), source.open() as file:
        parts = zipfile.ZipFile(file).infolist()
    # No part is ever unpacked beyond the size that it declares.
    limits.check_size(source.name, sum(part.file_size for part in parts), unpacked=True)
    if any(part.filename in _WORKBOOK_PARTS for part in parts):
        return source
    files = [part for part in parts if part.filename and not _is_packaging(part)]
    if len(files) != 1:
        listed = ", ".join(part.filename for part in files[:10])
        raise SemtreeError(
            f"{source.name} holds several files ({listed}); unpack it and choose one"
            if files
            else f"{source.name} holds no table"
        )
    (member,) = files
    if member.flag_bits & 1:
        raise SemtreeError(f"{source.name} is protected by a password; unpack it first")

    @contextmanager
    def open_inside() -> Iterator[IO[bytes]]:
        with source.open() as file, zipfile.ZipFile(file).open(member) as inside:
            yield inside

    note = f"unzipped {member.filename}"
    return _checked(Source(source.name, open_inside, member.filename, (note,)), limits)


def _is_packaging(part: zipfile.ZipInfo) -> bool:
    """Folders, a read-me, and the hidden files that macOS and Windows add."""
    name = PurePosixPath(part.filename).name.lower()
    return part.is_dir() or name.startswith((".", "readme", "license", "thumbs.db", "desktop.ini"))


def _checked(inside: Source, limits: Limits) -> Source:
    """Unpack it once without keeping it, so that damage or too great a size shows at the start."""
    size = 0
    with readable(inside.name, "a compressed file"), inside.open() as file:
        while block := file.read(1 << 20):
            limits.check_size(inside.name, size := size + len(block), unpacked=True)
    if not inside.start().startswith((ZIP, b"PAR1")):
        return inside
    # A workbook or a Parquet file is read out of order, which is slow in a compressed stream.
    content = inside.start(size)
    inside = Source(inside.name, lambda: io.BytesIO(content), inside.filename, inside.notes)
    if content.startswith(ZIP):
        with readable(inside.name, "a workbook"), zipfile.ZipFile(io.BytesIO(content)) as archive:
            size = sum(part.file_size for part in archive.infolist())
        limits.check_size(inside.name, size, unpacked=True)
    return inside
