"""See why a text is positive or negative.

>>> model = semtree.load("bilstm")
>>> model.explain("Slow, but never boring.").label
"""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, overload

from semtree.account import Account, Contribution
from semtree.comparison import Comparison, compare
from semtree.errors import SemtreeError
from semtree.explanation import Explanation, Node, SentenceExplanation, Verdict
from semtree.grammar import LABELS
from semtree.lexicon import Lexicon
from semtree.parse import Parse
from semtree.syntax.explanation import SyntaxExplanation, SyntaxNode, SyntaxSentence, SyntaxVerdict
from semtree.whatif import PinLabel, SwitchOff

if TYPE_CHECKING:
    from semtree.analysis import Analysis
    from semtree.model import Model
    from semtree.parser import Parser
    from semtree.syntax.model import SyntaxModel

__version__ = "0.1.0"
__all__ = [
    "LABELS",
    "Account",
    "Analysis",
    "Comparison",
    "Contribution",
    "Explanation",
    "Lexicon",
    "Model",
    "Node",
    "Parse",
    "Parser",
    "PinLabel",
    "SemtreeError",
    "SentenceExplanation",
    "SwitchOff",
    "SyntaxExplanation",
    "SyntaxModel",
    "SyntaxNode",
    "SyntaxSentence",
    "SyntaxVerdict",
    "Verdict",
    "compare",
    "load",
    "load_parser",
]
# Importing semtree must not import torch, which takes seconds.
_LAZY = {
    "Analysis": "analysis",
    "Model": "model",
    "Parser": "parser",
    "SyntaxModel": "syntax.model",
}


@overload
def load(
    model: Literal[
        "bilstm", "bert", "bilstm-paper", "bert-paper", "bilstm-glue", "bert-glue"
    ] = ...,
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
    model: str | Path = "bilstm",
    device: str = "auto",
    *,
    base: str | Path | None = None,
    int8: bool = True,
) -> "Model | SyntaxModel":
    """Load a shipped model by its name, or a model folder.

    `base` is a folder that holds a BERT model's pretrained encoder, to use instead of a download.
    With `int8`, BERT multiplies in 8 bits on a processor where that is quicker.
    """
    from semtree import storage

    if storage.is_syntax(storage.locate(model)):
        return __getattr__("SyntaxModel").load(model, device)
    return __getattr__("Model").load(model, device, base, int8=int8)


def load_parser(folder: str | Path | None = None, device: str = "auto") -> "Parser":
    """Load the shipped constituency parser, or one trained into a folder."""
    from semtree.parser import Parser, shared_parser

    return Parser.load(folder, device) if folder else shared_parser(device)


def __getattr__(name: str) -> Any:
    if name in _LAZY:
        return getattr(import_module(f"semtree.{_LAZY[name]}"), name)
    raise AttributeError(f"module 'semtree' has no attribute {name!r}")
