"""Inside a theme, group the opinions that make the same point."""

from typing import NamedTuple

import numpy as np

from semtree.reviews.scoring.embedding import in_space, unit
from semtree.reviews.scoring.scored import Positions, ScoredTexts, in_chunks, sampled
from semtree.reviews.themes.clustering import clusters, merge_tree
from semtree.reviews.themes.placement import nearest

_SAME_POINT = 0.4  # the least average cosine between the opinions of an issue
_BELONGS = 0.5  # the least cosine between an opinion and the centre of its issue
_MOST_CLUSTERED, _MOST_ISSUES = 1_500, 30  # on one side of a theme
_FEWEST_REVIEWS = 2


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
        for group in clusters(merge_tree(vectors), _SAME_POINT)
        if len(scored.rows_of(drawn[group])) >= _FEWEST_REVIEWS
    ][:_MOST_ISSUES]
    if not groups:
        return []
    means = np.array([vectors[group].mean(axis=0) for group in groups])
    chunks = (in_space(scored.embeddings(chunk), "issue") for chunk in in_chunks(opinions))
    owners = np.concatenate([nearest(chunk, unit(means), _BELONGS) for chunk in chunks])
    found = []
    for at, mean in enumerate(means):
        if len(scored.rows_of(own := opinions[owners == at])) >= _FEWEST_REVIEWS:
            is_own = np.isin(drawn, own)
            found.append(
                Cluster(own, drawn[is_own][np.argsort(-vectors[is_own] @ mean, kind="stable")])
            )
    return found
