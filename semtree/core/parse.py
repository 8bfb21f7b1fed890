"""Constituency trees, and their bracketed form."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from semtree.util.errors import SemtreeError

Span = tuple[int, int]  # first word, last word + 1

_BRACKETS = {"-lrb-": "(", "-rrb-": ")", "-lcb-": "{", "-rcb-": "}", "-lsb-": "[", "-rsb-": "]"}
_ESCAPES = str.maketrans({"(": "-LRB-", ")": "-RRB-", " ": "_"})
_OPENING = re.compile(r"\(\s*([^\s()]+)(\s*\))?")  # and whether the bracket holds nothing else
# An opening bracket with its label, a word, or a closing bracket. A no-break space does not part
# words: a few in SST hold one.
_PART = re.compile(r"(\()\s*([^\s()]*)|([^ \t\r\n()]+)|\)")
_NOT_A_TREE = "not one bracketed tree, such as (S (NP it) (VP works)); check the brackets"
_DEEPEST = 400  # what walks a parse recurses
_TAG = re.compile(  # no small letter (but for "I"), or else a common tag of the Penn Treebank
    r"(?!I$)[^a-z]+|(?i:root|s(bar)?q?|frag|(wh)?(n|v|p|adj|adv)p|nnp?s?|vb[dgnpz]?|(jj|rb)[rs]?"
    r"|dt|prp|cc|cd|md)"
)


@dataclass(frozen=True)
class Parse:
    """A tree over words, as in the Penn Treebank."""

    words: tuple[str, ...]
    labels: dict[Span, tuple[str, ...]]  # from the top down, so a word's last label is its tag

    @classmethod
    def from_brackets(cls, text: str, *, labelled: bool | None = None) -> Self:
        """Read a tree such as `(S (NP (PRP it)) (VP (VBZ works)))`, or `((the soup) (was hot))`.

        Unless `labelled` says so, brackets are taken to have labels if most open with a tag, and
        even then one that opens with a plain word keeps it.
        """
        if labelled is None and (labelled := looks_labelled(text)):
            text = _OPENING.sub(lambda x: x[0] if _is_label(x) else f"(X {x[0][1:]}", text)
        words: list[str] = []
        labels: dict[Span, tuple[str, ...]] = {}
        opened: list[tuple[str, int]] = []  # each open bracket's label and first word
        parts = _PART.findall(text.strip() if labelled else text.strip().replace("(", "(X "))
        for number, (opening, label, word) in enumerate(parts):
            if bool(opened) != (number > 0) or not (opened or opening):
                raise SemtreeError(_NOT_A_TREE)
            if opening:
                opened.append((label, len(words)))
            elif not word:
                label, start = opened.pop()
                if (span := (start, len(words)))[1] > start:
                    own = (label,) if labelled and label else ()
                    labels[span] = own + labels.get(span, ())
            elif all(label != "-NONE-" for label, _ in opened):  # a trace stands for no word
                labels[len(words), len(words) + 1] = ()
                word = word.replace("\\/", "/").replace("\\*", "*")
                words.append(_BRACKETS.get(word.lower(), word))
            if len(opened) > _DEEPEST:
                raise SemtreeError(f"the bracketed tree is nested more than {_DEEPEST} deep")
        if opened or not parts:
            raise SemtreeError(_NOT_A_TREE)
        if not words:
            raise SemtreeError("the tree has no words")
        return cls(tuple(words), labels)

    def to_brackets(self) -> str:
        """Return the form that `from_brackets` reads."""

        def written(span: Span) -> str:
            parts = [written(child) for child in self.children(span)]
            text = " ".join(parts) or bracket_word(self.words[span[0]])
            for label in reversed(self.labels[span] or ("X",)):
                text = f"({label} {text})"
            return text

        return written(self.root)

    @property
    def root(self) -> Span:
        return 0, len(self.words)

    @property
    def tags(self) -> tuple[str, ...]:
        """Each word's part of speech, or "" if it has none."""
        return tuple((self.labels[at, at + 1] or ("",))[-1] for at in range(len(self.words)))

    @cached_property
    def spans(self) -> dict[Span, str]:
        """The highest label over each constituent."""
        return {span: labels[0] if labels else "" for span, labels in self.labels.items()}

    @cached_property
    def binarised(self) -> frozenset[Span]:
        """The constituents after left binarisation."""
        joined = {(span[0], end) for span in self.labels for _, end in self.children(span)}
        return frozenset(joined | self.labels.keys())

    def children(self, span: Span) -> Iterator[Span]:
        """Yield the constituents directly below one, from left to right."""
        start, end = span
        while start < end and span[1] - span[0] > 1:
            ends = (j for j in range(end, start, -1) if (start, j) in self.labels)
            yield (child := (start, next(j for j in ends if (start, j) != span)))
            start = child[1]


def looks_labelled(brackets: str) -> bool:
    """Whether most brackets open with a tag, such as NP or 3, and not with a word."""
    openings = list(_OPENING.finditer(brackets))
    return 2 * sum(map(_is_label, openings)) > len(openings)


def _is_label(opening: re.Match[str]) -> bool:
    return not opening[2] and bool(_TAG.fullmatch(opening[1]))


def bracket_word(word: str) -> str:
    """Spell a word so that a reader of bracketed trees takes it as one."""
    # NLTK would read a final backslash as escaping the bracket.
    return (word.translate(_ESCAPES) or "_") + (" " if word.endswith("\\") else "")
