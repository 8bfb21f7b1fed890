"""`semtree data`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from semtree.cli.messages import say
from semtree.util.errors import SemtreeError
from semtree.util.quoting import printable


def data(
    folder: Annotated[Path, Argument(metavar="FOLDER", help="Files that it has are kept.")],
    source: Annotated[
        str | None,
        Option("--from", metavar="PLACE", help="A folder or a mirror with the makers' files."),
    ] = None,
    check: Annotated[bool, Option("--check", help="Fetch nothing.")] = False,
) -> None:
    """Fetch the study's corpora, and check them."""
    from semtree.corpora import fetching

    if check and source is not None:
        raise SemtreeError("--check fetches nothing, so it is not allowed with --from")
    if not check:
        for name in fetching.fetch(folder, source):
            say(f"Fetched {name}")
    bad = 0
    for name, usable, remark in fetching.check(folder):
        print(f"{name:28}  {printable(remark)}", flush=True)
        bad += not usable
    if bad:
        raise SemtreeError(
            f"{bad} of the files cannot be used; delete any that are there, and fetch them"
        )
