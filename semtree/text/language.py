"""A quick guess at whether a text is English."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import islice

import regex
from spacy.lang.en.stop_words import STOP_WORDS

from semtree.core.results.explanation import NOT_ENGLISH
from semtree.text.clean import LINK
from semtree.text.segment import Document

_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*")
_MOST_WORDS = 200
_MARGIN = 20  # in log-likelihood; names and slang put some language a little ahead of English


def probably_not_english(forms: Iterable[str]) -> bool:
    """Whether over a third of a text's words are not English, and py3langid finds another language.

    The cheap tests come first: the dictionary and the detector are slow to load, and a few words
    mislead the detector.
    """
    spelled = (form for form in forms if form.isalpha() or _WORD.fullmatch(form))
    words = list(islice((word for word in spelled if word != LINK), _MOST_WORDS))
    if 4 * sum(len(word) > 2 and word in STOP_WORDS for word in words) >= len(words):
        return False
    unknown = [word for word in words if word not in STOP_WORDS and not _is_in_dictionary(word)]
    if 3 * len(unknown) <= len(words) or (len(unknown) == 1 and unknown[0].isascii()):
        return False
    import py3langid

    scores = dict(py3langid.rank(" ".join(words)))
    return max(scores.values()) - scores["en"] > _MARGIN


@lru_cache(maxsize=20_000)
def _is_in_dictionary(word: str) -> bool:
    from lemminflect import getAllLemmas

    return bool(getAllLemmas(word))


def warnings_for(document: Document) -> list[str]:
    """Return a document's own warnings, and one more if it is probably not English."""
    foreign = probably_not_english(word.form for words in document.sentences for word in words)
    return [*document.warnings, *[NOT_ENGLISH] * foreign]
