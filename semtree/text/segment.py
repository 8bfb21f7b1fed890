"""Split an input into sentences of words."""

import reprlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import regex

from semtree.text.clean import clean
from semtree.text.hashtags import split_hashtag
from semtree.text.replies import is_reply
from semtree.text.tokenizer import Token, form_of, is_one_plain_word, tokenize
from semtree.util.errors import SemtreeError
from semtree.util.limits import MAX_GIVEN_WORDS, MAX_SENTENCE_WORDS, checked_text

Input = str | Sequence[str]

_BREAK_AFTER = {";": 4.0, ":": 3.0, "--": 3.0, "...": 3.0, "-": 2.0, ",": 2.0}
_BREAK_BEFORE = dict.fromkeys(("and", "then", "so", "because", "which", "when", "also"), 1.0)
_TRAILER = regex.compile(r"\p{Extended_Pictographic}|[:;=]-?[()dp/]|<3")
# A lone line break after one of these words, or before a small letter, is only a wrapped line.
_UNFINISHED_WORDS = """, a an the and or but of to in on at for with from by that which when if
    as than because although my your our their very not n't think thought say said
    is was are were"""
_UNFINISHED = frozenset(_UNFINISHED_WORDS.split())
_OPENERS = ('"', "'", "(", "[", "#")


class Word(NamedTuple):
    """A leaf: the spelling that models read, and its place in the original text."""

    form: str
    start: int
    end: int


@dataclass(frozen=True)
class Document:
    text: str
    sentences: tuple[tuple[Word, ...], ...]
    warnings: tuple[str, ...]


def segment(given: Input) -> Document:
    """Split a string, or take a list of words as one sentence with a leaf for each."""
    if isinstance(given, str):
        text, limit = checked_text(given), MAX_SENTENCE_WORDS
        sentences = _with_replies_joined(_sentences(text))
    elif isinstance(given, list | tuple) and all(isinstance(word, str) for word in given):
        text, limit = checked_text(" ".join(given)), MAX_GIVEN_WORDS
        sentences = [list(_given_words(given))]
    else:
        raise SemtreeError(
            f"expected a string or a list of words as strings, not {reprlib.repr(given)}"
        )
    if not sentences:
        raise SemtreeError("the text is empty: it holds only markup or invisible characters")
    parts, warnings = [], []
    for words in sentences:
        pieces = _split_long(words, limit)
        parts += pieces
        if len(pieces) > 1:
            warnings.append(
                f"A sentence of {len(words)} words was split into {len(pieces)} parts, "
                f"because a tree holds at most {limit} words."
            )
    return Document(text, tuple(map(tuple, parts)), tuple(warnings))


def forms(text: str) -> tuple[str, ...]:
    """Return the words of a text as models read them, regardless of sentences."""
    if all(map(is_one_plain_word, words := text.split(" "))):  # as most lexicon entries are
        return tuple(words)
    return tuple(word.form for sentence in _sentences(text) for word in sentence)


def _given_words(words: Sequence[str]) -> Iterator[Word]:
    start = 0
    for number, word in enumerate(words, 1):
        if not word.strip():
            raise SemtreeError(f"word {number} of the list is empty")
        yield Word(_given_form(word), start, start + len(word))
        start += len(word) + 1


@lru_cache(maxsize=50_000)
def _given_form(word: str) -> str:
    return form_of(" ".join(clean(word).text.split())) or "?"


def _sentences(text: str) -> Iterator[list[Word]]:
    cleaned = clean(text)
    words: list[Word] = []
    ended = broken = has_content = False
    for token in _with_hashtags_split(tokenize(cleaned.text)):
        ended = ended or token.opens_sentence
        if token.form.isspace():
            after = text[cleaned.starts[token.end]] if token.end < len(cleaned.text) else ""
            wrapped = after.islower() or (bool(words) and words[-1].form in _UNFINISHED)
            breaks = token.form.count("\n")
            broken = broken or breaks > 1 or (breaks == 1 and not wrapped)
            continue
        word = Word(token.form, cleaned.starts[token.start], cleaned.ends[token.end - 1])
        if words and word.start < words[-1].end:
            # One character, such as ½, became several tokens.
            words[-1] = Word(words[-1].form + word.form, words[-1].start, word.end)
            continue
        # A face after the full stop belongs to the sentence that it comments on.
        if has_content and (broken or (ended and not _TRAILER.fullmatch(word.form))):
            opening = not broken and _opens(words, word)
            yield words[:-1] if opening else words
            words, has_content = words[-1:] if opening else [], False
        ended = ended and has_content
        broken = False
        words.append(word)
        has_content = has_content or any(map(str.isalnum, word.form))
        has_content = has_content or bool(_TRAILER.fullmatch(word.form))
    if words:
        yield words


def _with_hashtags_split(tokens: Sequence[Token]) -> Iterator[Token]:
    for at, token in enumerate(tokens):
        is_tag = at > 0 and tokens[at - 1].form == "#" and token.form.isascii()
        if not is_tag or len(words := split_hashtag(token.form)) == 1:
            yield token
            continue
        start, opens = token.start, token.opens_sentence
        for part in tokenize(" ".join(words)):
            end = start + part.end - part.start
            yield Token(part.form, start, end, opens)
            start, opens = end, False


def _with_replies_joined(sentences: Iterable[list[Word]]) -> list[list[Word]]:
    """A question and its answer, or a view and its denial, are one sentence with one tree."""
    joined: list[list[Word]] = []
    earlier: list[str] = []
    for words in sentences:
        own = [word.form for word in words]
        if earlier and len(earlier) + len(own) <= MAX_SENTENCE_WORDS and is_reply(earlier, own):
            joined[-1] += words
            earlier = []
        else:
            joined.append(words)
            earlier = own
    return joined


def _opens(words: list[Word], following: Word) -> bool:
    """Whether the last word is a quote, bracket or # that belongs to the next sentence."""
    last = words[-1]
    return last.form in _OPENERS and last.end == following.start and words[-2].end < last.start


def _split_long(words: list[Word], limit: int) -> list[list[Word]]:
    """Cut at the strongest clause boundary, preferring parts of equal length."""
    parts, start = [], 0
    while (left := len(words) - start) > limit:
        target = start + left / -(-left // limit)
        places = range(start + limit // 4, start + min(limit, left - limit // 4) + 1)
        _, cut = max(
            (
                _BREAK_AFTER.get(words[at - 1].form, 0.0)
                + _BREAK_BEFORE.get(words[at].form, 0.0)
                - abs(at - target) / limit,
                at,
            )
            for at in places
        )
        parts.append(words[start:cut])
        start = cut
    return [*parts, words[start:]]
