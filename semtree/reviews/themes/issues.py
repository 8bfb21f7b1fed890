"""Inside a theme, group the opinions that make the same point, and name each group."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from semtree.reviews.scoring.embedding import in_space, unit
from semtree.reviews.scoring.results import PlacedOpinion
from semtree.reviews.scoring.scored import Positions, ScoredTexts, in_chunks, sampled
from semtree.reviews.themes.clustering import clusters, merge_tree
from semtree.reviews.themes.placement import nearest
from semtree.reviews.themes.quotes import plain
from semtree.reviews.themes.words import base_of, is_function_word, words_in

SAME_POINT = 0.5  # the least average cosine between the opinions of an issue
_MOST_CLUSTERED, _MOST_ISSUES = 1_500, 30  # on one side of a theme
_FEWEST_REVIEWS = 2
_READ_FOR_A_NAME, _LONGEST_NAME, _WORD_COST = 60, 7, 0.04  # opinions; words; in shares of opinions


class Cluster(NamedTuple):
    opinions: Positions  # in order
    typical: Positions  # some of them, the most typical first


def find_issues(scored: ScoredTexts, opinions: Positions) -> list[Cluster]:
    """Cluster a sample of opinions of one theme and polarity, and give the rest to the nearest."""
    if len(opinions) < _FEWEST_REVIEWS:
        return []
    drawn = sampled(opinions, _MOST_CLUSTERED)
    vectors = in_space(scored.embeddings(drawn), "issue")
    groups = [
        group
        for group in clusters(merge_tree(vectors), SAME_POINT)
        if len(scored.rows_of(drawn[group])) >= _FEWEST_REVIEWS
    ][:_MOST_ISSUES]
    if not groups:
        return []
    means = np.array([vectors[group].mean(axis=0) for group in groups])
    chunks = (in_space(scored.embeddings(chunk), "issue") for chunk in in_chunks(opinions))
    owners = np.concatenate([nearest(chunk, unit(means), SAME_POINT) for chunk in chunks])
    found = []
    for at, mean in enumerate(means):
        if len(scored.rows_of(own := opinions[owners == at])) >= _FEWEST_REVIEWS:
            is_own = np.isin(drawn, own)
            found.append(
                Cluster(own, drawn[is_own][np.argsort(-vectors[is_own] @ mean, kind="stable")])
            )
    return found


def names_for(scored: ScoredTexts, typical: Positions) -> list[str]:
    """Return phrases of the reviewers' own that could name an issue, the best first.

    A good one is short, and has the words that many of the issue's opinions share.
    """
    spread = typical[: max(_READ_FOR_A_NAME, len(typical) * 2 // 3)]
    opinions = list(scored.read(spread[:: -(-len(spread) // _READ_FOR_A_NAME)]))
    phrases = [list(_phrases(text, opinion)) for text, opinion in opinions]
    shared = Counter(word for own in phrases for word in _content_words(own))
    repeats = Counter(phrase for own in phrases for phrase in own)

    def merit(phrase: str) -> float:
        length = len(phrase.split())
        coverage = sum(shared[word] for word in _content_words([phrase])) + repeats[phrase] / 2
        return coverage / len(opinions) - _WORD_COST * length - 0.3 * max(0, length - _LONGEST_NAME)

    return sorted(repeats, key=merit, reverse=True)


def _phrases(text: str, opinion: PlacedOpinion) -> Iterator[str]:
    """Yield an opinion with its target: as they stand if they are near, or else with a colon."""
    words, target = opinion.words(text), opinion.target(text)
    if target and opinion.target_start is not None and opinion.target_end is not None:
        whole = text[
            min(opinion.start, opinion.target_start) : max(opinion.end, opinion.target_end)
        ]
        is_near = len(whole.split()) <= len(words.split()) + len(target.split()) + 1
        words = whole if is_near else f"{target}: {words}"
    yield " ".join(plain(words).lower().split()).strip(" .,;!")


def _content_words(phrases: Sequence[str]) -> set[str]:
    return {base_of(w) for phrase in phrases for w in words_in(phrase) if not is_function_word(w)}
