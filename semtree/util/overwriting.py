"""The check that every writer makes, so that it replaces neither an input nor edited work."""

import hashlib
import re
import zipfile
from pathlib import Path
from typing import Literal

from semtree.util.errors import SemtreeError

Kind = Literal["themes", "lexicon", "corrections"]

# The comment of a workbook's zip file. A program that saves the workbook again drops it.
WORKBOOK_SEAL = b"Written by semtree"
# How each kind of file that people edit begins.
_EDITED_KINDS = re.compile(
    rb"""\s*\{(?:\s*"(?:checksum|format)"\s*:[^,]*,)*\s*
            (?: (?P<themes>"themes"\s*:) | (?P<lexicon>"entries"\s*:)
              | (?P<corrections>"kind"\s*:\s*"correction") )
       | (?P<lexicon_table>word[,;\t]role\s) | (?P<workbook>PK\x03\x04|\xd0\xcf\x11\xe0)""",
    re.VERBOSE,
)


def check_output(
    output: str | Path | None, *inputs: str | Path | None, updates: Kind | None = None
) -> None:
    """Refuse an output that cannot be written, is one of the inputs, or holds edited work.

    Edited work is a workbook, or a file of themes, lexicon entries or corrections, unless semtree
    sealed it and nobody has changed it since. `updates` names the kind that the caller may replace
    all the same, because it saves that kind's edits. The input "-" is standard input.
    """
    if output is None:
        return
    output = Path(output)
    paths = [Path("/dev/stdin" if given == "-" else given) for given in inputs if given]
    try:
        if output.is_dir():
            raise SemtreeError(f"{output} is a folder; name a file")
        if not output.parent.is_dir():
            raise SemtreeError(f"cannot write {output}: there is no folder {output.parent}")
        if not output.is_file():
            return
        if any(path.exists() and output.samefile(path) for path in paths):
            raise SemtreeError(f"{output} is an input; choose another output")
        if (kind := _edited_kind(output)) not in (None, updates):
            raise SemtreeError(
                f"{output} is a {kind} file that may hold your edits; "
                "choose another output, or delete it first"
            )
    except OSError as error:
        raise SemtreeError(f"cannot use {error.filename}: {error.strerror}") from error


def sealed(content: bytes) -> bytes:
    """Add a checksum to a JSON object that nobody has edited, so that it may be replaced."""
    return b'{"checksum": "%s", %s' % (
        hashlib.sha256(content).hexdigest()[:16].encode(),
        content[1:],
    )


def _edited_kind(path: Path) -> str | None:
    with path.open("rb") as file:
        start = file.read(1_000).replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe")
    if not (found := _EDITED_KINDS.match(start)):
        return None
    if found.lastgroup != "workbook":
        content = path.read_bytes()
        is_sealed = content == sealed(b"{" + content.partition(b", ")[2])
        return None if is_sealed else str(found.lastgroup).removesuffix("_table")
    try:
        with zipfile.ZipFile(path) as archive:
            return None if archive.comment == WORKBOOK_SEAL else "workbook"
    except zipfile.BadZipFile:
        return "workbook"
