"""The command that tunes the theme encoder."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from semtree.corpora.reading import Corpora
from semtree.nn.runtime.devices import choose_device
from semtree.training.themes.examples import development_domains, training_domains
from semtree.training.themes.tuning import ThemeRecipe, tune
from semtree.util.errors import SemtreeError


def main(
    data: Annotated[Path, typer.Option(help="The folder with feedback/ and opinions/.")],
    output: Annotated[Path, typer.Option("-o", "--output", help="The folder to write.")],
    device: str = "auto",
) -> None:
    """Tune the encoder that places opinions in themes. Run it again to resume."""
    try:
        corpora = Corpora(data)
        domains, development = training_domains(corpora), development_domains(corpora)
        accuracy = tune(domains, development, ThemeRecipe(), choose_device(device), output)
        print(f"{accuracy:.1f}% of the development opinions lie nearest to their own heading.")
    except SemtreeError as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    typer.run(main)
