"""See why a text is positive or negative.

>>> model = semtree.load("bilstm")
>>> model.explain("Slow, but never boring.").label
"""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from semtree.errors import SemtreeError
from semtree.explanation import Explanation, Node, SentenceExplanation, Verdict
from semtree.lexicon import Lexicon

if TYPE_CHECKING:
    from semtree.model import Model

__version__ = "0.1.0"
__all__ = [
    "Explanation",
    "Lexicon",
    "Model",
    "Node",
    "SemtreeError",
    "SentenceExplanation",
    "Verdict",
    "load",
]


def load(
    model: str | Path = "bilstm", device: str = "auto", *, base: str | Path | None = None
) -> "Model":
    """Load a shipped model by its name, or a model folder.

    `base` is a folder that holds a BERT model's pretrained encoder, to use instead of a download.
    """
    from semtree.model import Model

    return Model.load(model, device, base)


def __getattr__(name: str) -> Any:
    # Importing semtree must not import torch, which takes seconds.
    if name == "Model":
        from semtree.model import Model

        return Model
    raise AttributeError(f"module 'semtree' has no attribute {name!r}")
