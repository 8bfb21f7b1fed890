"""The one path from texts to results, for the command line, the library and the app."""

import hashlib
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Self, TypeAlias

from semtree import store
from semtree.lexicon import Lexicon
from semtree.reviews.scoring.cluster import map_on_cluster
from semtree.reviews.scoring.journal import Journal
from semtree.reviews.scoring.results import Result, score, with_embeddings
from semtree.reviews.scoring.workers import StoredModel
from semtree.util.errors import SemtreeError
from semtree.util.version import __version__

if TYPE_CHECKING:
    from semtree.models.classifier import Classifier

AnyModel: TypeAlias = "Classifier[Any, Any] | StoredModel"

_MOST_ROWS, _MOST_CHARACTERS = 400, 60_000  # in a chunk


@dataclass(frozen=True)
class Scorer:
    """How texts are scored, and where: here, or by the workers of a Dask scheduler."""

    model: AnyModel
    lexicon: Lexicon
    scheduler: str | None = field(default=None, repr=False)  # its address
    trees: bool = False
    details: bool = False
    embeddings: bool = False  # of the opinions

    def __post_init__(self) -> None:
        if self.details:
            check_gives_opinions(self.model)

    @classmethod
    def for_report(cls, model: AnyModel, lexicon: Lexicon, scheduler: str | None = None) -> Self:
        """Its results have all that a report needs."""
        return cls(model, lexicon, scheduler, details=True, embeddings=True)

    @property
    def identity(self) -> str:
        """With a stored model, stands for all that a result depends on, apart from its text."""
        return hashlib.sha256(ascii((__version__, self)).encode()).hexdigest()

    def results(self, texts: Iterable[str], journal: Journal | None = None) -> Iterator[Result]:
        """Yield each text's result in order, with only a few chunks in memory at a time.

        Results that the journal has are not scored again, but their opinions are embedded again if
        the theme encoder has changed. The journal gets whatever is new.
        """
        pending: deque[tuple[int, list[str], list[Result | None]]] = deque()

        def unscored() -> Iterator[list[str]]:
            first_row = 0
            for chunk in chunks(texts):
                known = [None] * len(chunk) if journal is None else journal.find(first_row, chunk)
                pending.append((first_row, chunk, list(known)))
                yield [text for text, result in zip(chunk, known, strict=True) if result is None]
                first_row += len(chunk)

        if self.scheduler:
            answers = map_on_cluster(self._score, unscored(), self.scheduler)
        else:
            answers = (self._score(chunk) if chunk else [] for chunk in unscored())
        for answer in map(iter, answers):
            first_row, chunk, known = pending.popleft()
            results = self._embedded(chunk, [result or next(answer) for result in known])
            new = [at for at, result in enumerate(results) if result is not known[at]]
            if journal is not None and new:
                journal.add((first_row + at, chunk[at], results[at]) for at in new)
            yield from results

    def rescore(self, texts: list[str], lexicon: Lexicon) -> list[Result]:
        """Return only the verdicts, under another lexicon."""
        return list(replace(self, lexicon=lexicon, details=False, embeddings=False).results(texts))

    def _score(self, texts: list[str]) -> list[Result]:
        model = self.model.load() if isinstance(self.model, StoredModel) else self.model
        results = score(model, texts, self.lexicon, trees=self.trees, details=self.details)
        return self._embedded(texts, results)

    def _embedded(self, texts: list[str], results: list[Result]) -> list[Result]:
        return with_embeddings(texts, results) if self.embeddings else results


def check_gives_opinions(model: AnyModel) -> None:
    """Refuse any but a semantic-tree model. A stored one is not loaded for that."""
    if isinstance(model, StoredModel):
        name, gives_opinions = model.source, not store.is_syntax(store.locate(model.source))
    else:
        from semtree.models.semantic.model import Model  # imports PyTorch

        name, gives_opinions = repr(model), isinstance(model, Model)
    if not gives_opinions:
        raise SemtreeError(f"{name} gives no opinions: semantic trees do, but no syntax model")


def chunks(texts: Iterable[str]) -> Iterator[list[str]]:
    """A chunk is enough work to fill batches, and little enough to lose."""
    chunk: list[str] = []
    size = 0
    for text in texts:
        chunk.append(text)
        size += len(text)
        if len(chunk) == _MOST_ROWS or size >= _MOST_CHARACTERS:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk
