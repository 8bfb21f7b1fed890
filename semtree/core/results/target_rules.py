"""Where an opinion's target may lie, and a guess at it for models with no head for targets."""

import re
from collections.abc import Iterator, Sequence

from semtree.core.parse import Span
from semtree.core.results.opinions import OpinionSpan
from semtree.core.results.tree import FlatTree


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


_DETERMINERS = _words("a an the this that these those my our your his her their its any some all")
_LINKS = _words(
    """is are was were be been being am 's 're 'm s look looks looked feel feels felt seem seems
    seemed taste tastes tasted smell smells smelled sound sounds get gets got become became"""
)
_PRONOUNS = _words("i we you he she it they them us me there which who what everything something")
_PREPOSITIONS = _words(
    """of to in on at by from with as than into about for after before during over under through
    around near like if when because so while since until up out off down"""
)
_FUNCTION_WORDS = (_DETERMINERS | _LINKS | _PRONOUNS | _PREPOSITIONS) | _words(
    """and or but not n't no do does did has have had will would can could should wo ca 've 'll 'd
    very really too quite pretty just also always never still even here again now then enough much
    more most so super how ever overall well only one ones thing things lot bit way though yet"""
)
_LONGEST = 3  # words in a target
_STOP = re.compile(r"\.|!+")
_INNER_STOP = re.compile(r"[.!].*\w", re.DOTALL)
_ANAPHORS = _words("it he she mine ours")  # in a review, "they" is mostly the firm


def _lower_case_words(tree: FlatTree) -> list[str]:
    texts = (tree.characters(at, at + 1)[2] for at in range(len(tree.starts)))
    return [text.lower().replace("’", "'") for text in texts]


def words_in_reach(tree: FlatTree, span: OpinionSpan) -> range:
    """Return the words among which an opinion's target is looked for.

    A tree can hold a reported view and the sentence after it. An opinion then keeps to its own
    sentence, unless that points back with a word such as "it". An answer reaches its question.
    """
    count = len(tree.starts)
    if not _INNER_STOP.search(tree.text):
        return range(count)
    words = _lower_case_words(tree)
    last = max((at for at, word in enumerate(words) if word[0].isalnum()), default=0)
    stops = [at for at in range(last) if _STOP.fullmatch(words[at])]  # a face opens no sentence
    start = max((at + 1 for at in stops if at < span.start), default=0)
    end = min((at for at in stops if at >= span.end), default=count)
    return range(start if _ANAPHORS.isdisjoint(words[start:end]) else 0, end)


def targets_by_rule(tree: FlatTree, span: OpinionSpan) -> Iterator[Span]:
    """Yield the thing that an opinion modifies or takes as its object, or else its subject."""
    words, reach = _lower_case_words(tree), words_in_reach(tree, span)
    thing = [
        at in reach
        and role == tree.grammar.neutral
        and word[0].isalpha()
        and word not in _FUNCTION_WORDS
        and not word.endswith("ly")
        for at, (role, word) in enumerate(zip(tree.roles, words, strict=True))
    ] + [False]
    polar = [tree.grammar.polarity(label) != "neutral" for label in tree.word_labels] + [False]
    at = span.end
    while polar[at] or (words[at : at + 1] in (["and"], [","]) and polar[at + 1]):
        at += 1
    while at < len(words) and words[at] in _DETERMINERS:
        at += 1
    if thing[at]:
        end = next(end for end in range(at, len(thing)) if not thing[end])
        yield at, min(end, at + _LONGEST)
    elif subject := _subject(words, thing, span.start):
        yield subject


def _subject(words: Sequence[str], thing: Sequence[bool], before: int) -> Span | None:
    """Return the last thing before the nearest linking verb or, with no such verb, the opinion."""
    link = next((at for at in range(before - 1, -1, -1) if words[at] in _LINKS), None)
    if link is None or sum(thing[link:before]) > 1:
        link = before
    for end in range(link, 0, -1):
        if thing[end - 1]:
            start = end - 1
            while start and thing[start - 1] and end - start < _LONGEST:
                start -= 1
            return start, end
        if words[end - 1] in _PRONOUNS | _DETERMINERS:
            break
    return None
