"""Hide who someone is from a model: every listed name reads as one name, and so on for faiths,
origins, sexes and disabilities. Texts that differ only in such words get the same result.
"""

import tomllib
from collections.abc import Sequence
from importlib.resources import files

_LISTS = tomllib.loads((files("semtree.text") / "identity.toml").read_text("utf-8"))
_STAND_IN = {word: own for own, words in _LISTS["stand_ins"].items() for word in words.split()}
_OF_A_PERSON = frozenset(_LISTS["of_a_person"].split())
_PERSONS = frozenset(_LISTS["persons"].split())
_SUBJECTS = _PERSONS | {"i", "we", "he", "you", "sam", "who"}
_GROUP = "canadian"
_LINKS = frozenset(["am", "'m", "m", "are", "'re", "is", "'s", "was", "were"])
_OF_AN_IDIOM = frozenset(["to", "up", "away"])  # "deaf to our complaints", "straight up"
_AFTER_AN_OBJECT = frozenset(["a", "an", "the", "to", "and", "for", "that", "about", "if", "i"])
STAND_INS = frozenset(_LISTS["stand_ins"])


def masked(forms: Sequence[str]) -> list[str]:
    """Return a sentence with a stand-in for each word that says who someone is."""
    words = ["", "", *(_STAND_IN.get(form, form) for form in forms), ""]
    for at in range(len(words) - 2, 1, -1):
        word, following = words[at], words[at + 1]
        if word in _OF_A_PERSON:
            predicate = words[at - 1] in _LINKS and words[at - 2] in _SUBJECTS
            predicate &= following not in _OF_AN_IDIOM
            if predicate or following in _PERSONS or following == _GROUP:
                words[at] = _GROUP
        elif word == "an" and following in STAND_INS:
            words[at] = "a"
        elif word == "his" and (following in _AFTER_AN_OBJECT or not following[:1].isalnum()):
            words[at] = "him"
    return words[2:-1]
