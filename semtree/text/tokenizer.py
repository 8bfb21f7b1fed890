"""spaCy's English word and sentence splitter, tuned for reviews. It needs no model."""

import re
import threading
import unicodedata
from functools import cache, lru_cache
from typing import NamedTuple

import spacy
from spacy.lang.char_classes import ALPHA, HYPHENS
from spacy.lang.en import English
from spacy.lang.lex_attrs import is_punct
from spacy.pipeline import Sentencizer
from spacy.tokenizer import Tokenizer
from spacy.util import compile_infix_regex, compile_prefix_regex, compile_suffix_regex
from spacy.vocab import Vocab

# spaCy remembers every string it sees, so the tokenizer is replaced when it has seen this many.
_MAX_STRINGS = 300_000
# Without the apostrophe these are words of their own, or end sentences more often than not.
_NOT_SPECIAL = {
    "id",
    "wed",
    "a.",
    "i.",
    "no.",
    "ill.",
    "mass.",
    "miss.",
    "wash.",
    "ore.",
    "del.",
    "pa.",
}
_STOPS = frozenset(Sentencizer.default_punct_chars)
_FIELDS = [spacy.attrs.IDX, spacy.attrs.LENGTH, spacy.attrs.IS_PUNCT]
_FORMS = {"nt": "n't"}
# Small letters and digits, with the joints at which spaCy does not split, and not over-long.
_PLAIN_WORD = re.compile(
    r"(?!.{61})[a-z0-9ß-öø-ÿ]+(?:(?:_|(?<![0-9])-|-(?![0-9]))[a-z0-9ß-öø-ÿ]+)*"
)
_UNIT = re.compile(r"[0-9][a-z]{1,4}$")  # spaCy splits "5km"


class Token(NamedTuple):
    form: str
    start: int
    end: int
    opens_sentence: bool


@lru_cache(maxsize=50_000)
def is_one_plain_word(text: str) -> bool:
    """Whether a text is certainly its own single form. This is much quicker than splitting it."""
    return bool(_PLAIN_WORD.fullmatch(text)) and not (
        text in _special_cases() or _UNIT.search(text)
    )


@cache
def _special_cases() -> frozenset[str]:
    """The words that the tokenizer has a rule for, such as "dont", or that are respelled."""
    return frozenset((*map(str.lower, English.Defaults.tokenizer_exceptions), *_FORMS))


def _tokenizer() -> Tokenizer:
    """Build the tokenizer in one step: each later change to it would reload all its rules."""
    english = English.Defaults
    # Text arrives in lower case, so "Mr." and ":D" must be known that way.
    rules = {
        key.lower(): [
            {**piece, spacy.attrs.ORTH: piece[spacy.attrs.ORTH].lower()} for piece in rule
        ]
        for key, rule in english.tokenizer_exceptions.items()
    }
    rules |= {word: [{spacy.attrs.ORTH: word}] for word in ("etc.", "approx.", "w/", "w/o", "b/c")}
    # A hyphenated word is one leaf; a mark with no space after it still parts two words.
    infixes = [infix for infix in english.infixes or () if HYPHENS not in str(infix)]
    infixes += [
        r"(?<=^[ai])\.$",
        rf"(?<=[{ALPHA}]{{2}})\.(?=(?!(?:com|org|net|edu|gov|co)\b)[{ALPHA}]{{2}}|[ia]$|i')",
        rf"(?<=[{ALPHA}0-9])[!?;()\"](?=[{ALPHA}])",
    ]
    bullet = rf"[-+](?=[{ALPHA}]{{2}})"
    return Tokenizer(
        # Working out every attribute of each new word would take longer than splitting.
        Vocab(lex_attr_getters={spacy.attrs.IS_PUNCT: is_punct}),
        rules={key: rule for key, rule in rules.items() if key not in _NOT_SPECIAL},
        prefix_search=compile_prefix_regex([*(english.prefixes or ()), bullet]).search,
        suffix_search=compile_suffix_regex(english.suffixes or ()).search,
        infix_finditer=compile_infix_regex(infixes).finditer,
    )


class _Splitter:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._tokenizer: Tokenizer | None = None

    def __call__(self, text: str) -> list[Token]:
        """Split cleaned text. White space comes back as tokens too."""
        with self._lock:
            if self._tokenizer is None or len(self._tokenizer.vocab.strings) > _MAX_STRINGS:
                self._tokenizer = _tokenizer()
            rows = self._tokenizer(text).to_array(_FIELDS).tolist()
        # The rule of spaCy's Sentencizer, which takes longer than the tokenizer itself.
        tokens, stopped, plain = [], False, text.isascii()
        for start, length, punctuation in rows:
            word = text[start : start + length]
            opens = stopped and not punctuation and word not in _STOPS
            stopped = (stopped and not opens) or word in _STOPS
            form = _FORMS.get(word, word) if plain else form_of(word)
            tokens.append(Token(form, start, start + length, opens))
        return tokens


def form_of(cleaned: str) -> str:
    """Return the spelling of a cleaned word that the models read."""
    return _FORMS.get(cleaned) or unicodedata.normalize("NFC", cleaned)


tokenize = _Splitter()
