"""The sources that a recipe can name, as examples for training and for development."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from semtree.core.grammar.definition import CLASSES, Grammar
from semtree.core.grammar.files import shipped_grammar
from semtree.corpora import marks
from semtree.corpora.reading import Corpora
from semtree.corpora.written import written_rows
from semtree.nn.encoders.vectors import shared_vectors
from semtree.training.data import datasets
from semtree.training.data.composed import Composer, Phrases
from semtree.training.data.examples import Example, Variants
from semtree.training.data.held_out import HeldOut, feedback_development, hold_out
from semtree.training.data.labelled_sources import labelled_examples
from semtree.training.data.marked import MarkReader, takes_marks
from semtree.training.data.operators import with_operator_pins
from semtree.training.data.teacher import Teacher, taught_examples, unlabelled_texts
from semtree.training.data.treebank import phrase_examples, sst_examples
from semtree.training.recipe import Recipe
from semtree.util.errors import SemtreeError

COMPOSED_PASS = 10_000  # examples; every pass gets new ones
LONGEST_SENTENCE = 50  # words; a chart's cost grows with the cube
_COMMON = 30_000  # an adjective for composed examples is among this many most frequent words
_MARKED: dict[str, Callable[[Corpora], Iterable[marks.MarkedText]]] = {
    "feedback": lambda corpora: map(marks.completely_marked, marks.feedback_rows(corpora, "train")),
    "written": lambda _: map(marks.completely_marked, written_rows()),
    "opinions": marks.opinions,
    "idioms": marks.idioms,
}


class Sources(NamedTuple):
    train: dict[str, list[Variants]]
    development: list[Example]
    held_out: HeldOut  # those examples, and the development texts of `feedback/`


def load_sources(
    recipe: Recipe, grammar: Grammar, corpora: Corpora, roles: Mapping[str, str], teacher: Teacher
) -> Sources:
    """Hold the development examples out first, so that the teacher does not bring them back."""
    if recipe.dataset:
        train, dev, *_ = datasets.load(recipe.dataset, corpora)
        if recipe.losses.structure:
            train = datasets.with_skeletons(train, teacher.device)
        return Sources({recipe.dataset: [(example,) for example in train]}, dev, HeldOut(dev))
    passes = recipe.passes_by_epoch()
    names = list(dict.fromkeys(chain.from_iterable(passes)))
    development = [v[0] for v in sst_examples(corpora, "dev", binarise=True, polar=True)]
    development, measured = development[: recipe.sst_development], feedback_development(corpora)
    in_feedback, sources = HeldOut(measured), dict[str, list[Variants]]()
    for name in names:
        if name.startswith("sst"):
            sources[name] = _treebank(name, recipe, grammar, corpora, roles)
        elif name not in ("taught", "composed"):
            examples = _short(_examples(name, recipe, grammar, corpora, roles))
            kept, own = hold_out([e for e in examples if not in_feedback.overlaps(e.forms)])
            sources[name] = [(example,) for example in kept]
            development += own
    held_out = HeldOut([*development, *measured])
    if "taught" in names:
        texts = unlabelled_texts(corpora, recipe.teacher_texts, held_out)
        sources["taught"] = [(e,) for e in _short(taught_examples(teacher, texts, grammar))]
    if "composed" in names:
        real = (variants[0] for items in sources.values() for variants in items)
        composer = Composer(
            grammar, _adjectives(corpora, roles), _clauses(real, grammar), recipe.seed
        )
        count = round(COMPOSED_PASS * sum(own.get("composed", 0) for own in passes))
        sources["composed"] = [(composer.example(),) for _ in range(max(1, count))]
    if empty := [name for name, items in sources.items() if not items]:
        raise SemtreeError(f"the source {empty[0]} has no usable examples")
    return Sources(sources, development, held_out)


def _examples(
    name: str, recipe: Recipe, grammar: Grammar, corpora: Corpora, roles: Mapping[str, str]
) -> Iterable[Example]:
    if name in _MARKED:
        return filter(None, map(MarkReader(grammar, roles).example, _MARKED[name](corpora)))
    return labelled_examples(name, corpora, roles, recipe.longest_document)


def per_epoch(passes: float, name: str, size: int) -> int:
    """Return how many examples an epoch takes from a source that holds `size`."""
    return max(1, round(passes * (COMPOSED_PASS if name == "composed" else size)))


def _short(examples: Iterable[Example]) -> list[Example]:
    """Leave long sentences out. Their text's verdict is then unknown, but its marks still hold."""
    kept = []
    for example in examples:
        own = tuple(s for s in example.sentences if len(s.forms) <= LONGEST_SENTENCE)
        if len(own) == len(example.sentences):
            kept.append(example)
        elif own and own[0].annotated:
            kept.append(Example(own, None))
    return kept


def _treebank(
    name: str, recipe: Recipe, grammar: Grammar, corpora: Corpora, roles: Mapping[str, str]
) -> list[Variants]:
    items = sst_examples(corpora, "train", binarise=recipe.binarise, polar=name != "sst")
    if name == "sst_phrases":
        items = [(example,) for example in phrase_examples(variants[0] for variants in items)]
    if recipe.losses.guidance:  # first, while the only known classes are the treebank's
        items = [tuple(with_operator_pins(e, roles) for e in variants) for variants in items]
    if recipe.losses.words:
        items = [tuple(_with_word_classes(e, grammar, roles) for e in v) for v in items]
    return items


def _with_word_classes(example: Example, grammar: Grammar, roles: Mapping[str, str]) -> Example:
    """Give words their lexicon's class where they have none. "Not" itself is never negative.

    SST calls many phrases neutral that hold a polar word. No rule does that, so the only way to
    learn such a label would be to hide the word, so it is dropped.
    """
    neutral, sentences = CLASSES.index("neutral"), []
    for sentence in example.sentences:
        phrases = dict(sentence.phrases)
        for at, form in enumerate(sentence.forms):
            if form in shipped_grammar("sentiment").usual_roles:
                phrases[at, at + 1] = neutral
            elif takes_marks(grammar) and form in grammar.listed_roles:
                phrases.pop((at, at + 1), None)  # its class depends on its context
            elif roles.get(form) in ("N", "O", "P"):
                phrases.setdefault((at, at + 1), "NOP".index(roles[form]))
        polar = [i for (i, j), label in phrases.items() if j == i + 1 and label != neutral]
        phrases = {
            (i, j): label
            for (i, j), label in phrases.items()
            if label != neutral or not any(i <= at < j for at in polar)
        }
        sentences.append(replace(sentence, phrases=phrases))
    return replace(example, sentences=tuple(sentences))


def _adjectives(corpora: Corpora, roles: Mapping[str, str]) -> Phrases:
    """Return the common adjectives on whose polarity MPQA and the role lexicon agree."""
    found: dict[str, set[tuple[str]]] = {"P": set(), "N": set()}
    for clue in corpora.mpqa():
        word = clue["word1"]
        role = {"positive": "P", "negative": "N"}.get(clue.get("priorpolarity", ""))
        common = shared_vectors().rows.get(word, _COMMON) < _COMMON
        if role and clue.get("pos1") == "adj" and roles.get(word) == role and common:
            found[role].add((word,))
    return _both_polarities(found, "polar adjectives")


def _clauses(examples: Iterable[Example], grammar: Grammar) -> Phrases:
    """Return the short polar sentences that hold no contrast of their own."""
    usual = grammar.usual_roles.items()
    contrasts = {word for word, role in usual if grammar.labels[role].scope == "following"}
    breaks = {",", ";", "...", "--"} | contrasts
    found: dict[str, set[tuple[str, ...]]] = {"P": set(), "N": set()}
    for example in examples:
        *forms, last = example.sentences[0].forms
        simple = len(example.sentences) == 1 and last in ".!" and not breaks & set(forms)
        if simple and example.label in (0, 2) and not example.maybe_neutral and 3 < len(forms) < 11:
            found["P" if example.label else "N"].add(tuple(forms))
    return _both_polarities(found, "short polar sentences")


def _both_polarities(found: Mapping[str, Iterable[tuple[str, ...]]], what: str) -> Phrases:
    phrases = {role: sorted(items) for role, items in found.items()}
    if not all(phrases.values()):
        raise SemtreeError(f"composed examples need {what}, and the data holds too few")
    return phrases
