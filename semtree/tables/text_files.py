"""A file as lines of text, which are decoded as they are read."""

import codecs
import io
import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from semtree.tables.source import Source
from semtree.util.errors import SemtreeError
from semtree.util.files import text_and_encoding

_BLOCK = 1 << 22  # bytes, from which the encoding is guessed
FENCE = re.compile(r"\s*(?:```|~~~)\w*\s*")  # of a block of code in Markdown


@dataclass(frozen=True)
class TextFile:
    source: Source
    encoding: str

    @property
    def name(self) -> str:
        return self.source.name

    @property
    def notes(self) -> list[str]:
        guessed = (
            [] if self.encoding.startswith("utf") else [f"{self.encoding} (--encoding to change)"]
        )
        return [*self.source.notes, *guessed]

    def lines(self) -> Iterator[str]:
        """Yield each line with its ending, but for a Markdown fence around the whole file."""
        with self.source.open() as file, io.TextIOWrapper(file, self.encoding, newline="") as text:
            if FENCE.fullmatch(first := next(text, "").removeprefix("\ufeff")):
                yield from (line for line in text if line.strip() != first.strip()[:3])
            elif first:
                yield first
                yield from text

    def start(self) -> str:
        """Return the first few lines that are not blank."""
        return "".join(islice(filter(str.strip, self.lines()), 10))


def text_file(source: Source, encoding: str | None = None) -> TextFile:
    """Check that the whole file is text in the given encoding, or else in the one guessed."""
    start = source.start(_BLOCK)
    whole_lines = start.rpartition(b"\n")[0] if len(start) == _BLOCK else start
    try:
        encoding = codecs.lookup(encoding or text_and_encoding(whole_lines, source.name)[1]).name
        file = TextFile(source, encoding.removeprefix("sloppy-").removesuffix("-variants"))
        deque(file.lines(), 0)
    except LookupError as error:
        raise SemtreeError(f"there is no text encoding {encoding!r}") from error
    except (UnicodeError, SemtreeError) as error:
        cause = f"{source.name} is not text in {encoding or 'a usual encoding'}; save it as UTF-8"
        raise SemtreeError(cause, hint="or name its --encoding") from error
    return file
