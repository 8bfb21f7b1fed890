"""Constituency trees, and their bracketed form."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from semtree.errors import SemtreeError

Span = tuple[int, int]  # first word, last word + 1

_BRACKETS = {"-lrb-": "(", "-rrb-": ")", "-lcb-": "{", "-rcb-": "}", "-lsb-": "[", "-rsb-": "]"}
_ESCAPES = str.maketrans({"(": "-LRB-", ")": "-RRB-", " ": "_"})


@dataclass(frozen=True)
class Parse:
    """A tree over words, as in the Penn Treebank."""

    words: tuple[str, ...]
    labels: dict[Span, tuple[str, ...]]  # from the top down, so a word's last label is its tag

    @classmethod
    def from_brackets(cls, text: str) -> Self:
        """Read a tree such as `(S (NP (PRP it)) (VP (VBZ works)))`."""
        from nltk import Tree  # slow to import

        words: list[str] = []
        labels: dict[Span, tuple[str, ...]] = {}

        def visit(tree: Any) -> None:
            start = len(words)
            if isinstance(tree, str):
                word = tree.replace("\\/", "/").replace("\\*", "*")
                words.append(_BRACKETS.get(word.lower(), word))
                labels[start, start + 1] = ()
            elif tree.label() != "-NONE-":  # a trace stands for no word
                for child in tree:
                    visit(child)
                if len(words) > start and tree.label():
                    labels[start, len(words)] = (tree.label(), *labels.get((start, len(words)), ()))

        try:
            # A no-break space does not part words: a few in SST hold one.
            visit(Tree.fromstring(text.strip(), leaf_pattern=r"[^ \t\r\n()]+"))
        except (ValueError, RecursionError) as error:
            raise SemtreeError(
                "not one bracketed tree, such as (S (NP it) (VP works)); check the brackets"
            ) from error
        if not words:
            raise SemtreeError("the tree has no words")
        labels.setdefault((0, len(words)), ())
        return cls(tuple(words), labels)

    def to_brackets(self) -> str:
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
        start, end = span
        while start < end and span[1] - span[0] > 1:
            ends = (j for j in range(end, start, -1) if (start, j) in self.labels)
            yield (child := (start, next(j for j in ends if (start, j) != span)))
            start = child[1]


def bracket_word(word: str) -> str:
    """Spell a word so that a reader of bracketed trees takes it as one."""
    # NLTK would read a final backslash as escaping the bracket.
    return (word.translate(_ESCAPES) or "_") + (" " if word.endswith("\\") else "")
