"""The bytes of a table, which may be a file, lie inside a zip or gzip file, or be in memory."""

import io
import re
import zipfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from importlib import import_module
from pathlib import PurePosixPath
from typing import IO

from semtree.tables.table import Limits
from semtree.util.errors import SemtreeError

ZIP = b"PK\x03\x04"
# Modules by name, since Python can be built without the last two.
_COMPRESSORS = {b"\x1f\x8b": "gzip", rb"BZh\d1AY": "bz2", b"\xfd7zXZ\x00": "lzma"}
_WORKBOOK_PARTS = ("[Content_Types].xml", "content.xml")
# A read-me, and the hidden files that macOS and Windows add to a zip file.
_PACKAGING = (".", "readme", "license", "thumbs.db", "desktop.ini")


@dataclass(frozen=True)
class Source:
    name: str  # what errors call it
    open: Callable[[], AbstractContextManager[IO[bytes]]]
    filename: str  # whose suffix hints at the format
    notes: tuple[str, ...] = ()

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
    for signature, compressor in _COMPRESSORS.items():
        if re.match(signature, source.start()):
            filename = re.sub(r"(?i)\.(?:gz|gzip|bz2|xz)$", "", source.filename)
            unpack = import_module(compressor).open
            return _inside(replace(source, filename=filename), unpack, limits)
    parts = _zipped_parts(source, limits)
    if parts is None or any(part.filename in _WORKBOOK_PARTS for part in parts):
        return source
    files = [
        part
        for part in parts
        if part.filename and not part.is_dir()
        if not PurePosixPath(part.filename).name.lower().startswith(_PACKAGING)
    ]
    if not files:
        raise SemtreeError(f"{source.name} holds no table")
    if len(files) > 1:
        listed = ", ".join(part.filename for part in files[:10])
        raise SemtreeError(
            f"{source.name} holds several files ({listed}); unpack it and choose one"
        )
    if files[0].flag_bits & 1:
        raise SemtreeError(f"{source.name} is protected by a password; unpack it first")
    named = replace(source, filename=files[0].filename, notes=(f"unzipped {files[0].filename}",))
    return _inside(named, lambda file: zipfile.ZipFile(file).open(files[0]), limits)


def _zipped_parts(source: Source, limits: Limits) -> list[zipfile.ZipInfo] | None:
    """List a zip file or a workbook. No part is ever unpacked beyond the size that it declares."""
    if not source.start().startswith(ZIP):
        return None
    with readable(source.name, "a workbook or a zip file"), source.open() as file:
        parts = zipfile.ZipFile(file).infolist()
    limits.check_size(source.name, sum(part.file_size for part in parts), unpacked=True)
    return parts


def _inside(packed: Source, unpack: Callable[[IO[bytes]], IO[bytes]], limits: Limits) -> Source:
    """Unpack it once without keeping it, so that damage or too great a size shows at the start."""

    @contextmanager
    def open_inside() -> Iterator[IO[bytes]]:
        with packed.open() as file, unpack(file) as inside:
            yield inside

    source, size = replace(packed, open=open_inside), 0
    with readable(source.name, "a compressed file"), source.open() as file:
        while block := file.read(1 << 20):
            limits.check_size(source.name, size := size + len(block), unpacked=True)
    # A workbook or a Parquet file is read out of order, which is slow in a compressed stream.
    if source.start().startswith((ZIP, b"PAR1")):
        source = replace(source, open=partial(io.BytesIO, source.start(size)))
        _zipped_parts(source, limits)
    return source
