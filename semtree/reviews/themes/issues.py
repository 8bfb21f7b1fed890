"""Inside a theme, group the opinions that make the same point, and name each group."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from semtree.reviews.scoring.embedding import in_space, unit
from semtree.reviews.scoring.results import PlacedOpinion
from semtree.reviews.scoring.scored import Positions, ScoredTexts, in_chunks, sampled
from semtree.reviews.themes.clustering import clusters, merge_tree
from semtree.reviews.themes.placement import nearest
from semtree.reviews.themes.quotes import plain
from semtree.reviews.themes.words import base_of, is_function_word, words_in

SAME_POINT = 0.55  # the least average cosine between the opinions of an issue
_MOST_CLUSTERED, _MOST_ISSUES = 1_500, 30  # on one side of a theme
_FEWEST_REVIEWS = 2
_READ_FOR_A_NAME, _LONGEST_NAME = 60, 7  # opinions; words
# What a name loses for each word, and for a colon, a figure or a word too many.
_WORD_COST, _FLAW_COST = 0.05, 0.25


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
    repeats = Counter(_phrase(text, opinion) for text, opinion in opinions)
    shared = Counter(word for phrase in repeats.elements() for word in _content_words(phrase))

    def merit(phrase: str) -> float:
        length = len(phrase.split())
        coverage = sum(shared[word] - 1 for word in _content_words(phrase)) + repeats[phrase] / 2
        # A figure, as in "charged 55 euros", is true of one review only.
        flaws = (
            (": " in phrase) + 2 * any(map(str.isdigit, phrase)) + max(0, length - _LONGEST_NAME)
        )
        return coverage / len(opinions) - _WORD_COST * length - _FLAW_COST * flaws

    return sorted(repeats, key=merit, reverse=True)


def bearing_out(scored: ScoredTexts, typical: Positions, name: str) -> Positions:
    """Return the most typical opinions, with those that have more of a name's words first."""
    wanted, chosen = _content_words(name), typical[: min(_READ_FOR_A_NAME, 3 + len(typical) // 2)]
    lacking = [len(wanted - _content_words(_phrase(*found))) for found in scored.read(chosen)]
    return chosen[np.argsort(lacking, kind="stable")]


def _phrase(text: str, opinion: PlacedOpinion) -> str:
    """Return an opinion with its target: as they stand if they are near, or else with a colon."""
    words, target = opinion.words(text), opinion.target(text)
    if target and opinion.target_start is not None and opinion.target_end is not None:
        whole = text[
            min(opinion.start, opinion.target_start) : max(opinion.end, opinion.target_end)
        ]
        is_near = len(whole.split()) <= len(words.split()) + len(target.split()) + 1
        words = whole if is_near else f"{target}: {words}"
    return " ".join(plain(words).lower().split()).strip(" .,;!") or opinion.label


def _content_words(phrase: str) -> set[str]:
    return {base_of(word) for word in words_in(phrase) if not is_function_word(word)}
