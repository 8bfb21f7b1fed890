"""The command that tunes the theme encoder."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from semtree.corpora.reading import Corpora
from semtree.nn.runtime.devices import choose_device
from semtree.training.themes.examples import read_domains
from semtree.training.themes.tuning import Recipe, tune
from semtree.util.errors import SemtreeError

_SHIPPED = Recipe()


def main(
    data: Annotated[Path, typer.Option(help="The folder with feedback/ and opinions/.")],
    output: Annotated[Path, typer.Option("-o", "--output", help="The folder to write.")],
    device: str = "auto",
    steps: Annotated[int, typer.Option(min=1)] = _SHIPPED.steps,
    sentences: Annotated[int, typer.Option(min=2, help="In a batch.")] = _SHIPPED.sentences,
    learning_rate: float = _SHIPPED.learning_rate,
    pair_weight: float = _SHIPPED.pair_weight,
    seed: int = _SHIPPED.seed,
) -> None:
    """Tune the encoder that places opinions in themes. The defaults make the shipped one."""
    recipe = Recipe(steps, sentences, learning_rate, pair_weight, seed)
    try:
        tune(read_domains(Corpora(data)), recipe, choose_device(device), output)
    except SemtreeError as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    typer.run(main)
