"""A description of how to score texts, which can be sent to another machine."""

import hashlib
import logging
import threading
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Self

from semtree import store
from semtree.lexicon import Lexicon
from semtree.reviews.scoring.results import Result, score, with_embeddings
from semtree.util.errors import SemtreeError
from semtree.util.version import __version__

if TYPE_CHECKING:
    from semtree.models.classifier import Classifier

_LOADING = threading.Lock()


@dataclass(frozen=True)
class Scorer:
    """All that a worker must know. It is sent with each chunk, and the model is not."""

    model: str
    fingerprint: str
    device: str
    base: str | None
    int8: bool
    entries: tuple[tuple[str, str], ...]
    trees: bool
    details: bool
    embeddings: bool = False  # of the opinions, for a report

    @classmethod
    def of(
        cls,
        model: str,
        device: str,
        base: str | None,
        lexicon: Mapping[str, str],
        *,
        int8: bool,
        trees: bool = False,
        details: bool = False,
    ) -> Self:
        """Describe a model, given by its name or folder, without loading it."""
        folder = store.locate(model)
        if details and store.is_syntax(folder):
            raise SemtreeError(f"{model} is a syntax model, and only semantic trees give opinions")
        model = model if model in store.shipped() else str(folder.resolve())
        entries = tuple(lexicon.items())
        return cls(model, store.fingerprint(folder), device, base, int8, entries, trees, details)

    @property
    def identity(self) -> str:
        """Stands for all that a result depends on, apart from its text."""
        return hashlib.sha256(ascii((__version__, self)).encode()).hexdigest()

    def __call__(self, texts: list[str]) -> list[Result]:
        with _LOADING:
            model = _load(self.model, self.fingerprint, self.device, self.base, self.int8)
            lexicon = _lexicon(self.entries)
        results = score(model, texts, lexicon, trees=self.trees, details=self.details)
        return with_embeddings(texts, results) if self.embeddings else results


@lru_cache(maxsize=2)
def _load(
    model: str, fingerprint: str, device: str, base: str | None, int8: bool
) -> "Classifier[Any, Any]":
    from semtree.models.loading import load  # imports PyTorch

    if store.fingerprint(store.locate(model)) != fingerprint:
        raise SemtreeError(f"a worker has another version of the model {model}")
    logging.getLogger(__name__).info("Loading %s", model)
    return load(model, device, base=base, int8=int8)


@lru_cache(maxsize=2)
def _lexicon(entries: tuple[tuple[str, str], ...]) -> Lexicon:
    return Lexicon(dict(entries))
