"""The development texts of a run, which it must not learn from under another corpus's name."""

from collections.abc import Iterable, Sequence

from semtree.corpora import marks
from semtree.corpora.reading import Corpora
from semtree.training.data.examples import Example, sentences_of
from semtree.training.data.ordering import stable_hash

Forms = tuple[str, ...]
_MOST_HELD_OUT = 150  # from one source
_COMMON_LENGTH = 5  # words; different writers may well use the same sentence of this length


def hold_out(examples: list[Example]) -> tuple[list[Example], list[Example]]:
    """Split by the first words, so that near copies of a review fall on the same side.

    Only examples with a verdict are of use in development.
    """
    ordered = sorted(examples, key=lambda e: stable_hash(" ".join(e.sentences[0].forms[:6])))
    count = min(_MOST_HELD_OUT, len(ordered) // 12)
    unlabelled = [example for example in ordered[:count] if example.label is None]
    return ordered[count:] + unlabelled, [e for e in ordered[:count] if e.label is not None]


def feedback_development(corpora: Corpora) -> list[Example]:
    """The development texts of `feedback/`, without their labels."""
    rows = marks.feedback_rows(corpora, "dev") if (corpora.folder / "feedback").is_dir() else []
    return [Example(sentences_of(row["text"]), None) for row in rows]


class HeldOut:
    """Recognises some examples, and any text that shares a longer sentence with one of them."""

    def __init__(self, examples: Iterable[Example] = ()) -> None:
        self._texts = {example.forms for example in examples}
        self._sentences = {s for text in self._texts for s in text if len(s) > _COMMON_LENGTH}

    def overlaps(self, sentences: Sequence[Forms]) -> bool:
        return tuple(sentences) in self._texts or not self._sentences.isdisjoint(sentences)
