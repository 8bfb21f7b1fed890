"""Name a cluster of opinions as a theme, if they share a subject."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from semtree.core.passages import Passage
from semtree.reviews.scoring.embedding import (
    Vectors,
    heading_vectors,
    known_heading_vectors,
    known_names,
)
from semtree.reviews.themes.words import (
    base_of,
    can_be_topic,
    content_words,
    is_plain_noun,
    words_in,
)

# The encoder's headings for opinions of the thing as a whole.
GENERAL = ("general", "recommendation", "loyalty", "return intent", "rivals", "comparison")
_FITTING_HEADING = 0.65  # the cosine from which a heading of several domains can be a name
_SHARED = 0.15  # of a cluster's opinions, which must have a word for it to be their name
_USAGE_WEIGHT = 0.25  # what a name gains, in cosine, if every opinion has it


def target_words(passage: Passage) -> tuple[str, ...]:
    return words_in(passage.quote[slice(*passage.target)]) if passage.target else ()


def theme_name(passages: Sequence[Passage], centre: Vectors, barred: frozenset[str]) -> str | None:
    """Choose by meaning and by use. Return None for opinions that share no subject.

    A name is a heading of several domains that means what they do, or words that many of them
    have. `barred` holds the base forms of words that name no theme, such as the product's own.
    """
    said = [(*target_words(p), *words_in(p.quote[slice(*p.opinion or (None,))])) for p in passages]
    uses = Counter(base for words in said for base in set(map(base_of, words)))
    fewest = max(min(2, len(passages) // 2), _SHARED * len(passages))

    def used(name: str) -> int:
        return min(uses[base] for base in content_words(name))

    # An adjective, as in "Clean" or "Quiet", is no heading; "remote" is one where it is a target.
    nouns = Counter((word,) for words in said for word in words if is_plain_noun(word))
    targets = Counter(words for words in map(target_words, passages) if 0 < len(words) <= 2)
    spellings: dict[tuple[str, ...], str] = {}
    for words, count in (nouns + targets).most_common():
        if all(map(can_be_topic, words)) and 2 * count >= fewest:
            spellings.setdefault(tuple(map(base_of, words)), " ".join(words))
    own = [name for name in spellings.values() if used(name) >= fewest]
    domains = known_names().themes
    cosines = np.concatenate([known_heading_vectors(), heading_vectors(own)]) @ centre
    merits = {
        name: cosine + _USAGE_WEIGHT * (used(name) / len(passages)) ** 0.5
        for name, cosine in zip((*domains, *own), cosines, strict=True)
        if used(name) >= fewest or (domains[name] > 1 and cosine >= _FITTING_HEADING)
        if name not in GENERAL and barred.isdisjoint(content_words(name))
    }
    return max(merits, key=merits.__getitem__).capitalize() if merits else None
