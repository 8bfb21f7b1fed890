"""How a file uses its words, inside opinions or not: what stands near them, and what it reviews."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate, chain, takewhile
from typing import NamedTuple

import numpy as np
import regex
from numpy.typing import NDArray

from semtree.reviews.themes.words import LONGEST_TERM, base_of, is_function_word, words_in

_MOST_REVIEWS = 8_000  # an even sample of a larger file says as much
_WINDOW, _FEWEST_USES, _FUNCTION_WEIGHT = 4, 5, 0.3
_INNER_WORD = regex.compile(r"(?<=[\p{Ll},] )\p{L}+")
# The thing under review is pointed at: "this" stands before a share of its uses, or before a
# smaller share if it is the word that most often follows "this". Or it is a much used name.
_POINTED, _POINTED_IF_MOST, _FEWEST_POINTED = 0.1, 0.05, 10
_NAME_CAPITALS, _NAME_SHARE = 0.85, 0.03


Table = NDArray[np.floating]


class Company(NamedTuple):
    words: Table  # [group, word]: how much likelier than usual each of `Usage.words` is near it
    groups: Table  # [group, group]: how often the two adjoin, as in "career growth"; 0 to about 1


class Usage:
    def __init__(self, texts: Sequence[str]) -> None:
        sample = texts[:: -(-len(texts) // _MOST_REVIEWS) or 1]
        gap = [""] * _WINDOW  # so that no window reaches into another review
        bases = list(chain.from_iterable([*gap, *map(base_of, words_in(t))] for t in sample)) + gap
        self._counts, self._reviews = Counter(bases), len(sample)
        self._bases = bases
        self._inner = Counter(word for text in sample for word in _INNER_WORD.findall(text))
        self.words = [w for w, count in self._counts.items() if w and count >= _FEWEST_USES]

    def under_review(self, keys: Iterable[str]) -> set[str]:
        """Return those of the terms that name the very thing that is reviewed, such as "app"."""
        wanted = set(keys)
        found = self._keys_at(wanted)
        uses = Counter(filter(None, found))
        pointed = Counter(
            key for key, word in zip(found[1:], self._bases, strict=False) if key and word == "this"
        )
        return {key for key in wanted if self._is_a_common_name(key)} | {
            key
            for key, count in pointed.items()
            if count >= _FEWEST_POINTED
            and count >= uses[key] * (_POINTED_IF_MOST if 3 * count > pointed.total() else _POINTED)
        }

    def _is_a_common_name(self, key: str) -> bool:
        titled, uses = self._inner[key.title()], self._inner[key.title()] + self._inner[key]
        often = titled >= max(_FEWEST_POINTED, _NAME_SHARE * self._reviews)
        return often and titled >= _NAME_CAPITALS * uses

    def _keys_at(self, keys: set[str]) -> list[str]:
        """Return the longest term that starts at each word, if no earlier one takes the word in."""
        bases, found = self._bases, [""] * len(self._bases)
        openings = {key[:length] for key in keys for length in range(1, len(key) + 1)}
        free = 0
        for start in (at for at, base in enumerate(bases) if base in openings):
            if start >= free:
                words = takewhile(bool, bases[start : start + LONGEST_TERM])
                for end, key in enumerate(accumulate(words), start + 1):
                    if key in keys:
                        found[start], free = key, end
        return found

    def company(self, groups: Sequence[Sequence[str]]) -> Company:
        """Return what stands near the terms of each group."""
        group_of = {key: at for at, keys in enumerate(groups) for key in keys}
        column = {word: at for at, word in enumerate(self.words)}
        owners = np.array([group_of.get(key, -1) for key in self._keys_at(set(group_of))])
        columns = np.array([column.get(word, -1) for word in self._bases])
        places = np.flatnonzero(owners >= 0)

        def counted(kinds: NDArray[np.intp], count: int, offsets: Iterable[int]) -> Table:
            counts = np.zeros((len(groups), count + 1), np.float32)  # the last column is for -1
            for offset in offsets:
                np.add.at(counts, (owners[places], kinds[places + offset]), 1)
            return counts[:, :-1]

        near = counted(columns, len(self.words), range(-_WINDOW, _WINDOW + 1))
        usual = np.array([self._counts[word] for word in self.words], np.float32)
        expected = near.sum(1, keepdims=True) * usual / usual.sum()
        weights = [_FUNCTION_WEIGHT if is_function_word(word) else 1.0 for word in self.words]
        uses = np.bincount(owners[places], minlength=len(groups)).astype(np.float32) + _FEWEST_USES
        adjoining = counted(owners, len(groups), (-2, -1, 1, 2))
        return Company(
            np.log((near + 1) / (expected + 1)).clip(min=0) * np.array(weights, np.float32),
            adjoining / np.sqrt(np.outer(uses, uses)),
        )
