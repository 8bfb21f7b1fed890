"""SST as examples. Its labels and parses are carried over to the words that users' text gets."""

from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher

from semtree.core.grammar.definition import CLASSES
from semtree.core.parse import Parse, Span
from semtree.corpora.reading import ADDED_SPACE, Corpora, letters, sst_class
from semtree.text import segment
from semtree.text.segment import forms
from semtree.training.data.examples import Example, Sentence, Variants, moved_inside


def detokenise(words: Iterable[str]) -> str:
    """Undo the treebank's splitting of contractions and punctuation."""
    text = " ".join(words).replace("`` ", '"').replace(" ''", '"').replace("` ", "'")
    return ADDED_SPACE.sub("", text)


def align(source: Sequence[str], target: Sequence[str]) -> dict[int, int]:
    """Map the word boundaries of one splitting of a sentence to those of another, where shared."""

    def spell(words: Sequence[str]) -> tuple[str, dict[int, int]]:
        text, boundaries = "", {0: 0}
        for number, word in enumerate(words, 1):
            text += word.replace(" ", "")
            boundaries[len(text)] = number
        return text, boundaries

    (a, from_a), (b, from_b) = spell(source), spell(target)
    blocks = (
        [(0, 0, len(a))]
        if a == b
        else SequenceMatcher(None, a, b, autojunk=False).get_matching_blocks()
    )
    shared = {
        from_a[i + step]: from_b[j + step]
        for i, j, size in blocks
        for step in range(size + 1)
        if i + step in from_a and j + step in from_b
    }
    return shared | {0: 0, len(source): len(target)}


def _carry(spans: Iterable[Span], boundaries: dict[int, int]) -> dict[Span, Span]:
    return {
        (i, j): (boundaries[i], boundaries[j])
        for i, j in spans
        if i in boundaries and j in boundaries and boundaries[i] < boundaries[j]
    }


def given_forms(tree: Parse) -> tuple[str, ...]:
    return tuple(word.form for words in segment(tree.words).sentences for word in words)


def sst_examples(corpora: Corpora, split: str, *, binarise: bool, polar: bool) -> list[Variants]:
    """Return each sentence as typed text is split and, if it has a parse, as the parse is."""
    parses = {letters(parse): parse for parse in corpora.parses(split)}
    examples = []
    for tree in corpora.sst(split):
        label = sst_class(tree.spans[tree.root])
        if polar and label == 1:
            continue
        parse, tree_forms = parses.get(letters(tree)), given_forms(tree)
        parse_forms = given_forms(parse) if parse else ()
        typed = forms(detokenise(tree.words))
        # Twice as typed, which is how most text arrives.
        splittings = (typed, typed, parse_forms) if parse else (typed,)
        sentences = {}
        for words in set(splittings):
            places = _carry(tree.spans, align(tree_forms, words))
            phrases = {new: sst_class(tree.spans[old]) for old, new in places.items()}
            brackets: Iterable[Span] = ()
            if parse:
                spans = parse.binarised if binarise else parse.spans
                brackets = _carry(spans, align(parse_forms, words)).values()
            sentences[words] = Sentence(words, frozenset(brackets), phrases)
        # A sentence that SST calls neutral is most often mixed, which the O root does not mean.
        verdict = None if label == 1 else label
        examples.append(tuple(Example((sentences[words],), verdict) for words in splittings))
    return examples


def polar_phrases(sentence: Sentence) -> Iterator[tuple[Span, tuple[str, ...], int]]:
    """Yield the place, the words and the class of each labelled phrase that is not neutral."""
    for (start, end), label in sentence.phrases.items():
        if CLASSES[label] != "neutral":
            yield (start, end), sentence.forms[start:end], label


def phrase_examples(examples: Iterable[Example]) -> list[Example]:
    """Return each polar phrase of three or more words by itself, with what is known inside it."""
    found = {}
    for (sentence,) in (example.sentences for example in examples):
        for span, words, label in polar_phrases(sentence):
            if 3 <= len(words) <= len(sentence.forms) - 3:
                places = moved_inside(sentence.phrases, *span)
                inner = {new: sentence.phrases[old] for old, new in places.items()}
                found[words] = Example((Sentence(words, phrases=inner),), label)
    return list(found.values())
