"""See why a text is positive or negative.

>>> model = semtree.load("bilstm")
>>> model.explain("Slow, but never boring.").label
"""

import os
from collections.abc import Mapping
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, overload

from semtree.core.notebook import ShownInNotebooks
from semtree.core.stored_form import ReadFromDictionaries

if TYPE_CHECKING:
    from semtree.core.account import Account, Contribution
    from semtree.core.comparison import Comparison, compare
    from semtree.core.correction_files import read_corrections, save_corrections
    from semtree.core.corrections import Bracket, Correction
    from semtree.core.explanation import Explanation, Node, SentenceExplanation, Verdict
    from semtree.core.grammar import LABELS, Grammar
    from semtree.core.grammar_files import read_grammar
    from semtree.core.opinions import Aside, Opinion, Target
    from semtree.core.parse import Parse
    from semtree.core.syntax_explanation import (
        SyntaxExplanation,
        SyntaxNode,
        SyntaxSentence,
        SyntaxVerdict,
    )
    from semtree.core.whatif import PinLabel, SwitchOff
    from semtree.ecosystem.frames import to_frame
    from semtree.lexicon import Lexicon
    from semtree.models.semantic.analysis import Analysis
    from semtree.models.semantic.model import Model
    from semtree.models.syntax.model import SyntaxModel
    from semtree.models.syntax.parser import Parser
    from semtree.reviews.library import Report, report
    from semtree.reviews.themes.definitions import Themes
    from semtree.training.teaching.adapting import teach
    from semtree.util.errors import SemtreeError

# PyTorch's idle threads otherwise spin, which starves them all once another program wants a core.
# OpenMP reads this when torch is imported, so it comes before any module that does that.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")

__version__ = "0.1.0"
__all__ = [
    "LABELS",
    "Account",
    "Analysis",
    "Aside",
    "Bracket",
    "Comparison",
    "Contribution",
    "Correction",
    "Explanation",
    "Grammar",
    "Lexicon",
    "Model",
    "Node",
    "Opinion",
    "Parse",
    "Parser",
    "PinLabel",
    "Report",
    "SemtreeError",
    "SentenceExplanation",
    "SwitchOff",
    "SyntaxExplanation",
    "SyntaxModel",
    "SyntaxNode",
    "SyntaxSentence",
    "SyntaxVerdict",
    "Target",
    "Themes",
    "Verdict",
    "compare",
    "load",
    "load_parser",
    "read_corrections",
    "read_grammar",
    "report",
    "save_corrections",
    "teach",
    "to_frame",
]
# Each name is imported on first use. PyTorch takes seconds, and until this module is imported the
# command line cannot answer Ctrl-C cleanly.
_NAMES_BY_MODULE = {
    "core.account": ["Account", "Contribution"],
    "core.comparison": ["Comparison", "compare"],
    "core.correction_files": ["read_corrections", "save_corrections"],
    "core.corrections": ["Bracket", "Correction"],
    "core.explanation": ["Explanation", "Node", "SentenceExplanation", "Verdict"],
    "core.grammar": ["LABELS", "Grammar"],
    "core.grammar_files": ["read_grammar"],
    "core.opinions": ["Aside", "Opinion", "Target"],
    "core.parse": ["Parse"],
    "core.syntax_explanation": [
        "SyntaxExplanation",
        "SyntaxNode",
        "SyntaxSentence",
        "SyntaxVerdict",
    ],
    "core.whatif": ["PinLabel", "SwitchOff"],
    "ecosystem.frames": ["to_frame"],
    "lexicon": ["Lexicon"],
    "models.semantic.analysis": ["Analysis"],
    "models.semantic.model": ["Model"],
    "models.syntax.model": ["SyntaxModel"],
    "models.syntax.parser": ["Parser"],
    "reviews.library": ["Report", "report"],
    "reviews.themes.definitions": ["Themes"],
    "training.teaching.adapting": ["teach"],
    "util.errors": ["SemtreeError"],
}


@overload
def load(
    model: Literal[
        "bilstm", "roberta", "bert", "bilstm-paper", "bert-paper", "bilstm-glue", "bert-glue"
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

    `base` is a folder that holds a model's pretrained encoder, to use instead of a download.
    With `int8`, BERT and RoBERTa multiply in 8 bits on a processor where that is quicker.
    """
    from semtree import store

    if store.is_syntax(store.locate(model)):
        return __getattr__("SyntaxModel").load(model, device)
    return __getattr__("Model").load(model, device, base, int8=int8)


def load_parser(folder: str | Path | None = None, device: str = "auto") -> "Parser":
    """Load the shipped constituency parser, or one trained into a folder."""
    from semtree.models.syntax.parser import Parser, shared_parser

    return Parser.load(folder, device) if folder else shared_parser(device)


def _html_fragment(explanation: "Explanation | SyntaxExplanation") -> str:
    from semtree.render.formats import to_html_fragment

    return to_html_fragment(explanation)


def _read_result(content: Mapping[str, Any]) -> "Explanation | SyntaxExplanation":
    from semtree.core.stored_results import read_result

    return read_result(content)


ShownInNotebooks.to_html_fragment = _html_fragment
ReadFromDictionaries.read_result = _read_result


def __getattr__(name: str) -> Any:
    for module, names in _NAMES_BY_MODULE.items():
        if name in names:
            return getattr(import_module(f"semtree.{module}"), name)
    raise AttributeError(f"module 'semtree' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
