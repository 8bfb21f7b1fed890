"""Match an opinion against the terms of themes, in any inflection."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

import regex

from semtree.reviews.scoring.results import PlacedOpinion
from semtree.reviews.themes.words import (
    LIGHT,
    LONGEST_TERM,
    base_of,
    can_be_topic,
    can_join_compound,
    is_function_word,
    names_an_event,
    words_in,
)

Words = tuple[str, ...]

_CLAUSE_END = regex.compile(r"[,;:()!?]|\.\s|\s-\s|\b(?:but|although|though|however)\b", regex.I)
_WORDS_BEFORE = regex.compile(r"(?r)(?<![\w@'’&])(?:\p{L}+[ /-]){1,2}\Z")
_WORDS_AFTER = regex.compile(r"(?:[ /-]\p{L}+(?![\w'’])){1,3}")
_NEAR_WORDS, _NEAR_CHARACTERS, _LONGEST_OPINION = 4, 60, 5


class Topic(NamedTuple):
    """An opinion's own words, and its target's among the nouns that adjoin them."""

    own: Words
    around_target: Words = ()  # "leg room", even if the target is only "room"
    target_start: int = 0
    target_end: int = 0

    @property
    def target(self) -> Words:
        return self.around_target[self.target_start : self.target_end]


class Phrase(NamedTuple):
    """Neighbouring words, by their positions, with the key that a term for them would have."""

    key: str
    start: int
    end: int


class TermKeys(NamedTuple):
    """The keys of the terms that opinions are matched against."""

    every: frozenset[str]
    general: frozenset[str]  # these yield to any other


def matching_keys(text: str, opinion: PlacedOpinion, keys: TermKeys) -> tuple[str, ...]:
    """Return the keys of the terms that an opinion counts under.

    These are the term in its target and, for an event, the term in its own words. Failing both,
    an opinion with no target takes the nearest term of its clause.
    """
    if (found := _direct(_topic_of(text, opinion), keys)) is not None:
        return found
    near = [key for key in _keys_around(text, opinion) if key in keys.every]
    return tuple(sorted(near, key=keys.general.__contains__)[:1])


_words = lru_cache(maxsize=20_000)(words_in)


def _topic_of(text: str, opinion: PlacedOpinion) -> Topic:
    own, target = _words(opinion.words(text)), _words(opinion.target(text) or "")
    if len(own) > _LONGEST_OPINION:  # an operator and, far from it, the words that it acts on
        own = (own[0], *own[-3:])
    if not target:
        return Topic(own)
    left = _WORDS_BEFORE.search(text, opinion.sentence_start, opinion.target_start)
    right = _WORDS_AFTER.match(text, opinion.target_end, opinion.sentence_end)
    before = tuple(takewhile(can_join_compound, _words(left[0])[::-1]))[::-1] if left else ()
    following = _words(right[0]) if right else ()
    leans = not any(can_be_topic(word) and base_of(word) not in LIGHT for word in target)
    if leans and following[:1] == ("of",):  # "a choice of the wines"
        following = following[2:] if following[1:2] == ("the",) else following[1:]
    words = (*before, *target, *takewhile(can_join_compound, following))
    start, end = (0, len(words)) if leans else (len(before), len(before) + len(target))
    return Topic(own, words, start, end)


def _phrases_in(words: Words) -> Iterator[Phrase]:
    """Yield every stretch of words that could be a term."""
    bases = list(map(base_of, words))
    for start, word in enumerate(words):
        if not is_function_word(word):
            for end in range(start + 1, min(start + LONGEST_TERM, len(words)) + 1):
                yield Phrase("".join(bases[start:end]), start, end)


@lru_cache(maxsize=20_000)
def _ranked_phrases(words: Words, start: int, end: int) -> tuple[Phrase, ...]:
    """The longest comes first, and then the last, since English puts a compound's head there."""
    overlapping = (p for p in _phrases_in(words) if p.start < end and start < p.end)
    return tuple(sorted(overlapping, key=lambda p: (p.key in LIGHT, p.start - p.end, -p.end)))


def _target_phrases(topic: Topic) -> tuple[Phrase, ...]:
    """Return the phrases that overlap a target, with the best name for it first."""
    return _ranked_phrases(topic.around_target, topic.target_start, topic.target_end)


def _direct(topic: Topic, keys: TermKeys) -> tuple[str, ...] | None:
    """Return the terms in an opinion and its target, or None if its clause should be searched."""
    thing = next((p.key for p in _target_phrases(topic) if p.key in keys.every), None)
    phrases = _ranked_phrases(topic.own, 0, len(topic.own))
    own = [p for p in phrases if p.key in keys.every and p.key not in keys.general]
    events = (p.key for p in own if p.end - p.start > 1 or names_an_event(topic.own[p.start]))
    subject = None if thing in keys.general else thing
    if found := tuple(dict.fromkeys(filter(None, (subject, next(events, None))))):
        return found
    if last_resort := own[0].key if own else thing:
        return (last_resort,)
    return () if any(map(can_be_topic, topic.target)) else None


def _keys_around(text: str, opinion: PlacedOpinion) -> tuple[str, ...]:
    """Return the keys of the phrases beside an opinion in its clause, the nearest first."""
    start = max(opinion.sentence_start, opinion.start - _NEAR_CHARACTERS)
    end = min(opinion.sentence_end, opinion.end + _NEAR_CHARACTERS)
    before = words_in(_CLAUSE_END.split(text[start : opinion.start])[-1])[-_NEAR_WORDS:]
    after = words_in(_CLAUSE_END.split(text[opinion.end : end])[0])[:_NEAR_WORDS]
    by_distance = [(p.start, p.start - p.end, p.key) for p in _phrases_in(after)]
    by_distance += [(len(before) - p.end, p.start - p.end, p.key) for p in _phrases_in(before)]
    return tuple(key for _, _, key in sorted(by_distance))
