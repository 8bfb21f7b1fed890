"""Split a hashtag into the words that spell it."""

import math
from functools import cache

from semtree.text.vector_file import words_by_frequency

_LONGEST_HASHTAG = 60  # letters
# How common a word of one, two, three or more letters must be, as a rank. Short ones fit anywhere.
_RANK_LIMITS = (10, 150, 3_000, 30_000)


@cache
def _word_ranks() -> dict[str, int]:
    """Return the words of the shipped word vectors, each with its rank by frequency."""
    words = [w for w in words_by_frequency() if w.isalpha() and (len(w) > 1 or w in "ai")]
    return {word: rank for rank, word in enumerate(words, 1)}


def split_hashtag(tag: str) -> list[str]:
    """Return the likeliest common words that spell "worstserviceever", or else the tag whole."""
    if not tag.isalpha() or len(tag) > _LONGEST_HASHTAG or tag in (ranks := _word_ranks()):
        return [tag]
    best: dict[int, tuple[float, list[str]]] = {0: (0.0, [])}  # by the number of letters spelt
    for end in range(1, len(tag) + 1):
        ways = [
            (cost + math.log(10 * rank), [*words, word])  # by Zipf's law
            for start, (cost, words) in best.items()
            if (rank := ranks.get(word := tag[start:end]))
            and rank < _RANK_LIMITS[min(len(word), len(_RANK_LIMITS)) - 1]
        ]
        if ways:
            best[end] = min(ways)
    return best[len(tag)][1] if len(tag) in best else [tag]
