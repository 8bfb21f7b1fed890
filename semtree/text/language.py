"""A quick guess at whether a text is English."""

from collections.abc import Iterable

import regex
from lemminflect import getAllLemmas
from spacy.lang.en.stop_words import STOP_WORDS

from semtree.explanation import NOT_ENGLISH
from semtree.text.segment import Document

_LATIN_WORD = regex.compile(r"\p{Latin}+")
# Frequent function words of other languages in the Latin alphabet.
_FUNCTION_WORDS = """der die das und ist war nicht sehr ein eine ich aber mit zu es el la los las y
    muy pero que de en un una por con fue le les et est très pas je mais une du des était il di che
    molto è non ma per os não muito mas um uma com foi het een niet maar heel och inte är ikke og
    nie jest się bardzo bir ve çok bu yang dan tidak ini sangat"""
_FOREIGN = frozenset(_FUNCTION_WORDS.split())


def probably_not_english(forms: Iterable[str]) -> bool:
    """Whether most letters are not Latin, or most words are unknown or another language's."""
    words = [form for form in forms if form.isalpha()][:200]
    latin = [word for word in words if _LATIN_WORD.fullmatch(word)]
    if 2 * sum(map(len, latin)) < sum(map(len, words)):
        return True
    english = sum(word in STOP_WORDS for word in latin)
    if len(latin) < 3 or 3 * english >= len(latin):
        return False
    unknown = sum(word not in STOP_WORDS and not getAllLemmas(word) for word in latin)
    foreign = sum(word in _FOREIGN for word in latin)
    return (foreign > english and 4 * unknown >= len(latin)) or 4 * unknown > 3 * len(latin)


def warnings_for(document: Document) -> list[str]:
    foreign = probably_not_english(word.form for words in document.sentences for word in words)
    return [*document.warnings, *[NOT_ENGLISH] * foreign]
