"""Group sentences of similar length, so that padding is small and a chart's size is bounded."""

from collections.abc import Sequence

_MOST_CELLS = 60_000  # sentences × words²
_MOST_WORDS = 2_000
_SMALL = 96  # up to this many words, padding costs less than another batch


def by_length(lengths: Sequence[int]) -> list[list[int]]:
    """Return the positions of the sentences in each batch."""
    batches: list[list[int]] = []
    for position in sorted(range(len(lengths)), key=lambda at: -lengths[at]):
        if batches and _fits(lengths[batches[-1][0]], len(batches[-1]) + 1, lengths[position]):
            batches[-1].append(position)
        else:
            batches.append([position])
    return batches


def _fits(longest: int, count: int, shortest: int) -> bool:
    words = count * longest
    similar = shortest >= 0.7 * longest or words <= _SMALL
    return similar and words <= _MOST_WORDS and words * longest <= _MOST_CELLS
