"""The result for each row of a file."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from semtree.explanation import NOT_ENGLISH
from semtree.lexicon import Lexicon
from semtree.limits import MAX_CHARACTERS
from semtree.render.formats import AnyExplanation, reason

if TYPE_CHECKING:
    from semtree.classifier import Classifier

OK = "ok"
_MOST_ROWS, _MOST_CHARACTERS = 400, 60_000  # in a chunk


class Result(NamedTuple):
    sentiment: str | None
    score: float | None
    reason: str | None
    status: str  # ok, empty, too long or not English
    explanation: dict[str, Any] | None = None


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


def score(
    model: "Classifier[Any, Any]", texts: Sequence[str], lexicon: Lexicon, *, trees: bool
) -> list[Result]:
    found = model.explain_many(texts, lexicon, errors="skip")
    return [result_of(text, e, trees=trees) for text, e in zip(texts, found, strict=True)]


def result_of(text: str, explanation: AnyExplanation | None, *, trees: bool = False) -> Result:
    if explanation is None:
        return Result(None, None, None, "too long" if len(text) > MAX_CHARACTERS else "empty")
    return Result(
        explanation.label,
        round(explanation.score, 3) + 0.0,
        reason(explanation),
        "not English" if NOT_ENGLISH in explanation.warnings else OK,
        explanation.to_dict() if trees else None,
    )
