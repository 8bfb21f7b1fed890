"""The one path from texts to results, for the command line, the library and the app."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator

from semtree.reviews.scoring.cluster import map_on_cluster
from semtree.reviews.scoring.journal import Journal
from semtree.reviews.scoring.results import Result

ScoreChunk = Callable[[list[str]], list[Result]]

_MOST_ROWS, _MOST_CHARACTERS = 400, 60_000  # in a chunk


def results_of(
    texts: Iterable[str],
    score: ScoreChunk,
    journal: Journal | None = None,
    scheduler: str | None = None,
) -> Iterator[Result]:
    """Yield each text's result in order, with only a few chunks in memory at a time.

    Results that the journal has are not scored again, and new ones are added to it. With the
    address of a Dask scheduler, its workers do the scoring.
    """
    pending: deque[tuple[int, list[str], list[Result | None]]] = deque()

    def unscored() -> Iterator[list[str]]:
        first_row = 0
        for chunk in chunks(texts):
            known = [None] * len(chunk) if journal is None else journal.find(first_row, chunk)
            pending.append((first_row, chunk, list(known)))
            yield [text for text, result in zip(chunk, known, strict=True) if result is None]
            first_row += len(chunk)

    if scheduler:
        answers = map_on_cluster(score, unscored(), scheduler)
    else:
        answers = (score(chunk) if chunk else [] for chunk in unscored())
    for answer in answers:
        first_row, chunk, known = pending.popleft()
        places = [at for at, result in enumerate(known) if result is None]
        new = dict(zip(places, answer, strict=True))
        if journal is not None and new:
            journal.add((first_row + at, chunk[at], result) for at, result in new.items())
        yield from (result or new[at] for at, result in enumerate(known))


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
