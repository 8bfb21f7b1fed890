"""Load a model of any kind. PyTorch is imported only once the model has been found."""

from pathlib import Path
from typing import TYPE_CHECKING, Literal, overload

from semtree import store

if TYPE_CHECKING:
    from semtree.models.semantic.model import Model
    from semtree.models.syntax.model import SyntaxModel
    from semtree.models.syntax.parser import Parser

_SemanticName = Literal[
    "mini", "bilstm", "roberta", "bert", "bilstm-paper", "bert-paper", "bilstm-glue", "bert-glue"
]


@overload
def load(
    model: _SemanticName = ...,
    device: str = ...,
    *,
    base: str | Path | None = ...,
    int8: bool = ...,
) -> "Model": ...
@overload
def load(model: Literal["te-rnn", "te-lstm", "lr-bilstm"], device: str = ...) -> "SyntaxModel": ...
@overload
def load(
    model: str | Path, device: str = ..., *, base: str | Path | None = ..., int8: bool = ...
) -> "Model | SyntaxModel": ...
def load(
    model: str | Path = store.DEFAULT_MODEL,
    device: str = "auto",
    *,
    base: str | Path | None = None,
    int8: bool = True,
) -> "Model | SyntaxModel":
    """Load a sentiment model.

    Args:
        model: A shipped model's name, or a model folder.
        device: `auto`, `cpu`, `cuda`, `cuda:N` or `mps`.
        base: A folder that holds the model's pretrained encoder, to use instead of a download.
        int8: Whether a transformer multiplies in integers of 8 or 16 bits, where that is quicker.
    """
    if store.is_syntax(store.locate(model)):
        from semtree.models.syntax.model import SyntaxModel

        return SyntaxModel.load(model, device)
    from semtree.models.semantic.model import Model

    return Model.load(model, device, base, int8=int8)


def load_parser(folder: str | Path | None = None, device: str = "auto") -> "Parser":
    """Load the shipped constituency parser, or one trained into a folder."""
    from semtree.models.syntax.parser import Parser, shared_parser

    return Parser.load(folder, device) if folder else shared_parser(device)
