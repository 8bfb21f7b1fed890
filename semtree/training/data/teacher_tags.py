"""Examples from a tagger's verdicts and opinion words, which stand in for people's marks."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import groupby

from semtree.core.grammar import CLASSES
from semtree.corpora.opinions import Mark, MarkedSentence
from semtree.training.data.examples import Example, Sentence
from semtree.training.data.marks import Annotator
from semtree.training.data.unlabelled import Forms, Teacher, ask_teacher

_SURE_VERDICT = 0.6  # a sentence of which the tagger is less sure is left out
_SURE_PLAIN = 0.75  # a word that is less surely outside every opinion stays unknown

Tags = tuple[list[float], list[list[float]]]  # the classes' probabilities: a text's, its words'


def tagged_examples(
    teacher: Teacher, sentences: Sequence[Forms], annotator: Annotator
) -> list[Example]:
    from semtree.models.tagger import Tagger  # imports transformers, which is slow

    tagger = cache(lambda: Tagger.load(teacher.model, teacher.device, teacher.base))
    read = partial(tagged_example, annotator)
    found = ask_teacher(teacher, sentences, lambda chunk: tagger().probabilities(chunk), read)
    return list(filter(None, found))


def tagged_example(annotator: Annotator, forms: Forms, tags: Tags) -> Example | None:
    """Return None if the tagger is unsure, or its verdict and its words tell different stories."""
    shares, words = tuple(tags[0]), tags[1]
    label = shares.index(max(shares))
    verdict, marks = CLASSES[label], tuple(_marks(words))
    polarities = {mark.polarity for mark in marks} - {"neutral"}
    if shares[label] < _SURE_VERDICT or (polarities and verdict not in polarities):
        return None
    if not polarities:  # a fact, or an opinion that is only implied
        return annotator.with_plain_words(Example((Sentence(forms),), label, shares=shares))
    example = annotator.example(MarkedSentence(forms, marks, alone=True))
    if example is None or example.label not in (label, None):
        return None
    return Example((replace(example.sentences[0], targets=()),), label, shares=shares)


def _marks(words: Sequence[list[float]]) -> Iterator[Mark]:
    """Yield each run of polar words, and of doubtful ones as neutral, which leaves them unknown."""

    def polarity(at: int) -> str | None:
        likeliest = CLASSES[words[at].index(max(words[at]))]
        return None if likeliest == "neutral" and max(words[at]) >= _SURE_PLAIN else likeliest

    for found, run in groupby(range(len(words)), polarity):
        places = list(run)
        if found:
            yield Mark(found, (places[0], places[-1] + 1), None)
