"""A quick guess at whether a text is English."""

from collections.abc import Iterable
from itertools import islice

import pycld2
import regex
from spacy.lang.en.stop_words import STOP_WORDS

from semtree.core.explanation import NOT_ENGLISH
from semtree.text.clean import LINK
from semtree.text.segment import Document

_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*")
_MOST_WORDS = 200


def probably_not_english(forms: Iterable[str]) -> bool:
    """Whether the Compact Language Detector finds mostly another language in a text's words."""
    spelled = (form for form in forms if form.isalpha() or _WORD.fullmatch(form))
    words = list(islice((word for word in spelled if word != LINK), _MOST_WORDS))
    _, _, languages = pycld2.detect(
        " ".join(words), isPlainText=True, bestEffort=True, hintLanguage="en"
    )
    if languages[0][1] in ("en", "un") or (len(words) == 1 and words[0].isascii()):
        return False
    # A few words mislead the detector, for which "fast printing" is not English.
    from lemminflect import getAllLemmas  # slow to import

    english = sum(word in STOP_WORDS or bool(getAllLemmas(word)) for word in words)
    return 3 * english < 2 * len(words)


def warnings_for(document: Document) -> list[str]:
    """Return a document's own warnings, and one more if it is probably not English."""
    foreign = probably_not_english(word.form for words in document.sentences for word in words)
    return [*document.warnings, *[NOT_ENGLISH] * foreign]
