"""Join groups of synonyms into wider themes, such as fees and refunds."""

from collections.abc import Sequence

import numpy as np

from semtree.reviews.themes.similarity import Term, group_similarities
from semtree.reviews.themes.usage import Usage

# Two groups join if they are this related. The bar rises with the smaller one's share of all that
# is said, since two large groups each deserve a theme. The values were chosen by reading the
# themes of reviews from eight domains.
_RELATED, _RISE, _ADJOINING_WEIGHT = 0.43, 7.0, 2.5
_MOST_GROUPS = 300  # the largest; too little is known of the others
_FEWEST_WORDS = 200  # that a file must use often, to show what stands near what


def reviews_of(group: Sequence[Term]) -> int:
    return len(set().union(*(term.rows for term in group)))


def merged(groups: Sequence[list[Term]], usage: Usage) -> list[list[Term]]:
    """Join the most related two, again and again."""
    ordered = sorted(groups, key=reviews_of, reverse=True)
    found, rest = ordered[:_MOST_GROUPS], ordered[_MOST_GROUPS:]
    if len(found) < 2 or len(usage.words) < _FEWEST_WORDS:
        return ordered
    sizes = np.array(list(map(reviews_of, found)), float)
    sizes /= sizes.sum()
    company = usage.company([[term.key for term in group] for group in found])
    related = group_similarities(found, usage.words, company.words)
    related += _ADJOINING_WEIGHT * company.groups
    np.fill_diagonal(related, -np.inf)
    while True:
        scores = related - _RISE * np.minimum.outer(sizes, sizes)
        kept, joined = divmod(int(scores.argmax()), len(scores))
        if scores[kept, joined] < _RELATED:
            return [group for group in (*found, *rest) if group]
        mean = np.average(related[[kept, joined]], 0, sizes[[kept, joined]])
        related[kept] = related[:, kept] = mean
        related[joined] = related[:, joined] = -np.inf
        sizes[kept] += sizes[joined]
        found[kept], found[joined] = found[kept] + found[joined], []
