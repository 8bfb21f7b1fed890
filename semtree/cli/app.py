"""`semtree app`"""

from pathlib import Path
from typing import Annotated

from typer import Option

from semtree.cli import options


def app(
    port: Annotated[
        int | None,
        Option(
            "--port", metavar="PORT", help="Where to listen. Default: the first free one from 8501."
        ),
    ] = None,
    no_browser: Annotated[bool, Option("--no-browser", help="Only print the address.")] = False,
    models: Annotated[
        list[Path] | None,
        Option("--model", metavar="FOLDER", help="Also offer this model. It may be repeated."),
    ] = None,
    data: Annotated[
        Path | None,
        Option("--data", metavar="FOLDER", help="The folder of corpora, to browse SST's trees."),
    ] = None,
    device: options.Device = "auto",
) -> None:
    """Open the web app."""
    from semtree.web.server import serve

    serve(port, models or [], data, device, browser=not no_browser)
