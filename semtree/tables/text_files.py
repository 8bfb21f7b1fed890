"""A file as lines of text, which are decoded as they are read."""

import codecs
import io
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from semtree.tables.source import Source
from semtree.tables.table import Limits, Row, Table
from semtree.util.errors import SemtreeError
from semtree.util.files import text_and_encoding

_BLOCK = 1 << 20  # bytes
# The strict codec for each of ftfy's, which lets bytes pass that the encoding does not have.
_STRICT = {"utf-8": "utf-8-sig", "utf-8-variants": "utf-8-sig", "sloppy-windows-1252": "cp1252"}
_LEGACY = {"cp1252": "Windows-1252", "macroman": "Mac Roman"}
_HINT = "or name its --encoding"


@dataclass(frozen=True)
class TextFile:
    source: Source
    encoding: str

    @property
    def name(self) -> str:
        return self.source.name

    @property
    def notes(self) -> list[str]:
        legacy = _LEGACY.get(self.encoding)
        return [*self.source.notes, *([f"{legacy} (--encoding to change)"] if legacy else [])]

    def lines(self) -> Iterator[str]:
        """Yield each line with its ending."""
        with self.source.open() as file, io.TextIOWrapper(file, self.encoding, newline="") as text:
            yield from text

    def start(self) -> str:
        """Return the first few lines that are not blank."""
        return "".join(islice(filter(str.strip, self.lines()), 10))


def text_file(source: Source, encoding: str | None = None) -> TextFile:
    """Check that the whole file is text in the given encoding, or else in the one guessed."""
    known = encoding or "UTF-8, UTF-16 or Windows-1252"
    not_text = SemtreeError(f"{source.name} is not text in {known}; save it as UTF-8", hint=_HINT)
    try:
        codec = codecs.lookup(encoding).name if encoding else _guess_encoding(source)
        file = TextFile(source, _STRICT.get(codec, codec))
        characters = nuls = 0
        for line in file.lines():
            characters, nuls = characters + len(line), nuls + line.count("\0")
    except LookupError as error:
        raise SemtreeError(f"there is no text encoding {encoding!r}") from error
    except (UnicodeError, SemtreeError) as error:
        raise (not encoding and _mixture(source)) or not_text from error
    if 20 * nuls > characters:
        raise not_text
    if not encoding and file.encoding in _LEGACY and (mixture := _mixture(source)):
        raise mixture
    return file


def _guess_encoding(source: Source) -> str:
    """A file may be larger than memory, so its first block that is not ASCII speaks for it."""
    with source.open() as file:
        while block := file.read(_BLOCK):
            if not block.isascii():
                rest = bytearray(block[-2:])
                while not rest[-2:].isascii() and (more := file.read(2)):  # cut no character in two
                    rest += more
                return text_and_encoding(block[:-2] + rest, source.name)[1]
    return "utf-8"


def _mixture(source: Source) -> SemtreeError | None:
    """Name a stray line in a file that is mostly UTF-8, which any other encoding would garble."""
    good = bad = first_bad = 0
    for number, line in enumerate(TextFile(source, "latin-1").lines(), 1):
        try:
            good += not line.encode("latin-1").decode().isascii()
        except UnicodeError:
            bad, first_bad = bad + 1, first_bad or number
    if not 0 < bad <= good:
        return None
    return SemtreeError(f"{source.name}, line {first_bad}: not UTF-8, though the other lines are")


def read_lines(file: TextFile, limits: Limits) -> Table:
    """Read one review a line."""
    length = max((n for n, line in enumerate(file.lines(), 1) if line.strip()), default=0)
    limits.check_shape(file.name, length, 1)

    def rows() -> Iterator[Row]:
        return ([line.rstrip("\r\n")] for line in islice(file.lines(), length))

    notes = (*file.notes, "one review a line")
    return Table(file.name, ("text",), rows, length, notes, named=False)
