"""Find the proper names of a file, which of them are rivals, and the words for what it reviews."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import regex

from semtree.reviews.themes.words import base_of, can_be_topic

_WORD = regex.compile(r"\p{L}{2,}")
_INSIDE_A_SENTENCE = regex.compile(r"(?<=\p{Ll},? )\p{L}{2,}")
_COMPARED = regex.compile(
    r"\b(?:than|(?<!\b(?:i|we|you|really|not|n't|n’t|dont) )like|unlike|vs\.?|versus|prefer"
    r"|(?:compared?|comparison|similar|alternative|switch\w*|stick\w*) (?:to|with)"
    r"|(?:instead|copy|clone|version) of|same as) (?:on |with )?(\p{L}{2,})",
    regex.IGNORECASE,
)
_AFTER_THIS = regex.compile(r"\b(?:this|these) (\p{L}{2,})")
_FEWEST_REVIEWS, _SMALLEST_SHARE = 3, 0.003
_OWN_AFTER_THIS, _OWN_SHARE = 0.15, 0.05  # of the reviews with a word; of all reviews
_CAPITALISED = 0.25  # of a name's uses inside a sentence; people are careless
_IN_COMPARISONS = 0.12  # of the reviews that name a rival


class Names(NamedTuple):
    every: frozenset[str]  # in small letters
    rivals: list[str]  # as they are usually spelt, the most named first
    own: frozenset[str]  # the base forms of the words for what is reviewed, such as "app"


def find_names(texts: Sequence[str]) -> Names:
    """A rival is a name that reviewers often compare with, as in "cheaper than Lyft".

    What is reviewed goes by any other much-used name, and by nouns that often follow "this".
    """
    reviews, compared, inside = Counter[str](), Counter[str](), Counter[str]()
    after_this = Counter[str]()
    spellings: dict[str, Counter[str]] = {}
    for text in texts:
        reviews.update(set(_WORD.findall(text.lower())))
        after_this.update(set(_AFTER_THIS.findall(text.lower())))
        compared.update(set(_COMPARED.findall(text.lower())))
        for word in _INSIDE_A_SENTENCE.findall(text):
            inside[word.lower()] += 1
            if not word.islower():
                spellings.setdefault(word.lower(), Counter())[word] += 1
    names = [
        word
        for word, count in sorted(reviews.items(), key=lambda pair: (-pair[1], pair[0]))
        if count >= _FEWEST_REVIEWS
        and word in spellings
        and spellings[word].total() >= _CAPITALISED * inside[word]
        and can_be_topic(word)
    ]
    fewest = max(_FEWEST_REVIEWS, _SMALLEST_SHARE * len(texts))
    rivals = [
        name for name in names if compared[name] >= max(fewest, _IN_COMPARISONS * reviews[name])
    ]
    own = [
        word
        for word, count in after_this.items()
        if count >= max(fewest, _OWN_AFTER_THIS * reviews[word])
    ]
    much_used = [
        word
        for word in (*own, *names)
        if reviews[word] >= _OWN_SHARE * len(texts) and word not in rivals and can_be_topic(word)
    ]
    spelt = [spellings[name].most_common(1)[0][0] for name in rivals]
    return Names(frozenset(names), spelt, frozenset(map(base_of, much_used)))
