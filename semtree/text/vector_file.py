"""Read the shipped file of word vectors, without PyTorch."""

from functools import cache
from typing import Any

from safetensors import SafetensorError, safe_open

from semtree.util import paths
from semtree.util.errors import SemtreeError


def read_array(name: str) -> Any:
    """Return one of the file's NumPy arrays."""
    try:
        with safe_open(paths.VECTORS, "numpy") as file:
            return file.get_tensor(name)
    except (OSError, SafetensorError) as error:
        raise SemtreeError(f"cannot read {paths.VECTORS}; install semtree again") from error


@cache
def words_by_frequency() -> list[str]:
    """Return the word of each row. The first row has none."""
    return read_array("words").tobytes().decode().split("\n")
