"""Operator supervision: pin the operators that a real sentence's labels show to be acting."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from semtree.models.semantic.edits import Pin
from semtree.training.data.examples import Example, Sentence

_NEGATORS = frozenset(
    ["not", "n't", "no", "never", "without", "nothing", "none", "hardly", "lacks"]
)
_NOT_CONTRAST = frozenset(["nothing", "anything", "everything", "all", "help", "none", "choice"])
_NOT_NEGATION = frozenset(["only", "just", "doubt", "matter", "but", "wonder", "question"])
_CLAUSE_ENDS = frozenset([",", ";", ".", "but", "and", "--", ":"])
_REACH = 5  # words after an operator in which its operand is sought


def with_operator_pins(example: Example, roles: Mapping[str, str]) -> Example:
    if len(example.sentences) > 1 or example.label not in (0, 2):
        return example
    (sentence,) = example.sentences
    pins = tuple(_pins(sentence, 2 if example.label else 0, roles))
    return replace(example, sentences=(replace(sentence, pins=pins),))


def _pins(sentence: Sentence, label: int, roles: Mapping[str, str]) -> Iterator[Pin]:
    forms = sentence.forms
    riser = max((at for at in range(len(forms) - 1) if _contrasts(forms, at)), default=-1)
    if riser >= 0 and _class_after(sentence, riser) in (label, None):
        yield Pin(riser, riser + 1, ("+",))
    for at, form in enumerate(forms[:-1]):
        operand = _operand(forms, at, roles)
        opposed = at > riser and operand == "PON"[label]
        if form in ("although", "despite") or (form in ("though", "while") and at == 0):
            if _class_after(sentence, at) == 2 - label or opposed:
                yield Pin(at, at + 1, ("-",))
        elif form in _NEGATORS and forms[at + 1] not in _NOT_NEGATION:
            # "It does not load" has no bad word, so the complaint must come from the negator.
            only_cause = label == 0 and at > riser and "N" not in map(roles.get, forms)
            if _flips(sentence, at) or opposed or only_cause:
                yield Pin(at, at + 1, ("D",))
        elif form in ("could", "should", "would") and forms[at + 1] == "have" and opposed:
            yield Pin(at, at + 1, ("I",))


def _contrasts(forms: tuple[str, ...], at: int) -> bool:
    before = forms[at - 1] if at else ""
    if forms[at] == "but":
        return before not in _NOT_CONTRAST and not {"only", "just"} & set(forms[:at])
    return forms[at] == "however" or (forms[at] == "yet" and before == ",")


def _class_after(sentence: Sentence, at: int) -> int | None:
    """Return the class of the longest labelled phrase that starts after a word."""
    start = at + 1 + (sentence.forms[at + 1] == ",")
    spans = [span for span in sentence.phrases if span[0] == start]
    return sentence.phrases[max(spans)] if spans else None


def _flips(sentence: Sentence, at: int) -> bool:
    """Whether the labels reverse between the phrase after a word and the least one around both."""
    inner = _class_after(sentence, at)
    around = [(j - i, c) for (i, j), c in sentence.phrases.items() if i <= at < j - 1]
    return inner in (0, 2) and bool(around) and min(around)[1] + inner == 2


def _operand(forms: tuple[str, ...], at: int, roles: Mapping[str, str]) -> str | None:
    """Return the role of the first polar word that follows in the same clause."""
    for form in forms[at + 1 : at + 1 + _REACH]:
        if form in _CLAUSE_ENDS or form in _NEGATORS:
            break
        if roles.get(form) in ("P", "N"):
            return roles[form]
    return None
