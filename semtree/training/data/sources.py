"""The sources that a recipe can name, as examples for training and for development."""

import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

from semtree.core.grammar import CLASSES, Grammar
from semtree.core.grammar_files import shipped_grammar
from semtree.corpora.domains import AMAZON_DOMAINS
from semtree.corpora.reading import Corpora
from semtree.nn.vectors import shared_vectors
from semtree.training.data import everyday_sources
from semtree.training.data.composed import Composer, Phrases
from semtree.training.data.distillation import distil
from semtree.training.data.everyday_sources import EverydaySources
from semtree.training.data.examples import Example, Sentence, Variants, sentences_of
from semtree.training.data.operators import with_operator_pins
from semtree.training.data.teacher_tags import tagged_examples
from semtree.training.data.teacher_trees import taught_examples
from semtree.training.data.treebank import phrase_examples, sst_examples
from semtree.training.data.unlabelled import Teacher, unlabelled_sentences
from semtree.training.recipe import Recipe, SourceName
from semtree.util.errors import SemtreeError

COMPOSED_PASS = 10_000  # examples; every pass gets new ones
_HELD_OUT = 150  # at most, from each source but SST, which has its own development part
_COMMON = 30_000  # an adjective for composed examples is among this many most frequent words
# Neutral by themselves, but seldom found in a plain fact.
_LOADED_WORDS = """too very so only even just ever again back return returned returning send sent
    money refund buy must stars star really more much all every always after off away out up down"""
_LOADED = frozenset(_LOADED_WORDS.split())
_ANNOTATED = (
    "opinions",
    "complaints",
    "shifters",
    "idioms",
    "taught",
    "taught_operators",
    "tagged",
)
_AMAZON = [f"amazon/{domain}" for domain in AMAZON_DOMAINS]
_FILES: dict[SourceName, tuple[str, list[str]]] = {  # the field that holds the text, and the files
    "dynasent": ("text", ["extra/dynasent_r1_dev"]),
    "semeval": ("text", ["extra/semeval_restaurants", "extra/semeval_laptops"]),
    "pros_cons": ("text", ["extra/pros_cons"]),
    "amazon": ("text", _AMAZON),
    "amazon_titles": ("title", _AMAZON),
    "imdb": ("text", ["extra/imdb_counterfactual_train"]),
}


def load_sources(
    recipe: Recipe, grammar: Grammar, corpora: Corpora, roles: Mapping[str, str], teacher: Teacher
) -> tuple[dict[SourceName, list[Variants]], list[Example]]:
    """Return each source's training examples, and the development examples of all."""
    sources: dict[SourceName, list[Variants]] = {}
    development = [v[0] for v in sst_examples(corpora, "dev", binarise=True, polar=True)]
    development = development[: recipe.sst_development]
    everyday = EverydaySources(corpora, grammar, roles, recipe.longest_document)
    for name in recipe.sources:
        if name in ("sst", "sst2"):
            polar = name == "sst2"
            sources[name] = sst_examples(corpora, "train", binarise=recipe.binarise, polar=polar)
        elif name == "sst_phrases":
            whole = sst_examples(corpora, "train", binarise=recipe.binarise, polar=True)
            sources[name] = [(example,) for example in phrase_examples(v[0] for v in whole)]
        elif name == "distilled":
            opinions = _opinions(corpora, roles)[: recipe.teacher_sentences]
            if recipe.teacher_reviews:
                opinions += _short_sentences("amazon", corpora, 4, 22)[: recipe.teacher_reviews]
            sources[name] = [(example,) for example in distil(teacher, opinions)]
        elif name in ("taught", "taught_operators"):
            texts = (
                unlabelled_sentences(corpora, recipe.teacher_sentences)
                if name == "taught"
                else unlabelled_sentences(
                    corpora, recipe.operator_sentences, partial(_may_reverse, grammar, roles)
                )
            )
            sources[name] = [(example,) for example in taught_examples(teacher, texts, grammar)]
        elif name == "tagged":
            taken = recipe.teacher_sentences if "taught" in recipe.sources else 0
            texts = unlabelled_sentences(corpora, taken + recipe.tagger_sentences)[taken:]
            tagger = teacher._replace(model=recipe.tagger)
            sources[name] = [(e,) for e in tagged_examples(tagger, texts, everyday.annotator)]
        elif name == "facts":
            sources[name] = [(example,) for example in _facts(corpora, roles)]
        elif name != "composed":
            examples = (
                iter(everyday.examples(name))
                if name in everyday_sources.NAMES
                else _labelled_texts(name, corpora, recipe.longest_document)
            )
            if name in ("pros_cons", "amazon_titles"):
                examples = _fragments(examples, roles)
            kept, held_out = hold_out(list(examples))
            sources[name] = [(example,) for example in kept]
            development += (example for example in held_out if example.label is not None)
    for name, items in sources.items():
        if name in _ANNOTATED:
            continue
        if recipe.losses.guidance:  # first, while the only known classes are the treebank's
            items[:] = [tuple(with_operator_pins(e, roles) for e in variants) for variants in items]
        if recipe.losses.trees and not name.startswith("sst"):
            items[:] = [tuple(map(everyday.annotator.with_plain_words, v)) for v in items]
        elif recipe.losses.words:
            items[:] = [
                tuple(_with_word_classes(e, grammar, roles, recipe) for e in v) for v in items
            ]
    if "composed" in recipe.sources:
        real = (variants[0] for items in sources.values() for variants in items)
        composer = Composer(
            grammar, _adjectives(corpora, roles), _clauses(real, grammar), recipe.seed
        )
        count = round(COMPOSED_PASS * recipe.sources["composed"] * recipe.epochs)
        sources["composed"] = [(composer.example(),) for _ in range(max(1, count))]
    if empty := [name for name, items in sources.items() if not items]:
        raise SemtreeError(f"the source {empty[0]} has no usable examples")
    return sources, development


def per_epoch(passes: float, name: SourceName, size: int) -> int:
    """Return how many examples an epoch takes from a source that holds `size`."""
    return max(1, round(passes * (COMPOSED_PASS if name == "composed" else size)))


def _may_reverse(grammar: Grammar, roles: Mapping[str, str], forms: Sequence[str]) -> bool:
    """Whether a polar word follows a negator or a word of irrealis, or there are several such."""
    operators = [at for at, form in enumerate(forms) if grammar.usual_roles.get(form) in ("D", "I")]
    polar = [at for at, form in enumerate(forms) if roles.get(form) in ("P", "N")]
    return bool(operators and polar) and (operators[0] < polar[-1] or len(operators) > 1)


def _labelled_texts(name: SourceName, corpora: Corpora, longest: int) -> Iterator[Example]:
    field, files = _FILES[name]
    labels = {
        row[field]: CLASSES.index(row["label"])
        for file in files
        for row in corpora.rows(file)
        if row.get("label") in CLASSES and 0 < len((row.get(field) or "").split()) <= longest
    }
    for text, label in labels.items():
        yield Example(sentences_of(text), label)


def _fragments(examples: Iterable[Example], roles: Mapping[str, str]) -> Iterator[Example]:
    """A listed pro such as "battery life" takes its label from its heading, not its words."""
    for example in examples:
        if {roles.get(form) for s in example.sentences for form in s.forms} & {"P", "N", "D"}:
            yield example
        elif example.words >= 4:
            yield replace(example, maybe_neutral=True)


def _facts(corpora: Corpora, roles: Mapping[str, str]) -> Iterator[Example]:
    """Take as neutral the sentences of reviews in which every word is plain."""
    for example in _labelled_texts("amazon", corpora, longest=400):
        for sentence in example.sentences[:-1]:  # the last one tends to sum up
            *forms, last = sentence.forms
            plain = all(roles.get(form, "O") in "O+-" and form not in _LOADED for form in forms)
            if plain and last in ".?" and 4 <= len(forms) <= 16:
                yield Example((sentence,), CLASSES.index("neutral"))


def _opinions(corpora: Corpora, roles: Mapping[str, str]) -> list[Sentence]:
    """Return the sentences of film reviews that hold a polar word."""
    found = _short_sentences("imdb", corpora, 6, 30)
    return [sentence for sentence in found if {"P", "N"} & set(map(roles.get, sentence.forms))]


def _short_sentences(name: SourceName, corpora: Corpora, least: int, most: int) -> list[Sentence]:
    """Return a source's distinct sentences in a fixed, mixed order."""
    found = {
        sentence.forms: sentence
        for example in _labelled_texts(name, corpora, longest=400)
        for sentence in example.sentences
        if least <= len(sentence.forms) <= most
    }
    return [found[forms] for forms in sorted(found, key=_shuffled)]


def _shuffled(forms: tuple[str, ...]) -> int:
    return zlib.crc32(" ".join(forms).encode())


def _with_word_classes(
    example: Example, grammar: Grammar, roles: Mapping[str, str], recipe: Recipe
) -> Example:
    """Give words their lexicon's class where they have none. "Not" itself is never negative.

    SST calls many phrases neutral that hold a polar word. No rule does that, so the only way to
    learn such a label would be to hide the word, and it is dropped unless `muting` is set.
    """
    neutral, sentences = CLASSES.index("neutral"), []
    for sentence in example.sentences:
        phrases = dict(sentence.phrases)
        for at, form in enumerate(sentence.forms):
            if form in shipped_grammar("sentiment").usual_roles:
                phrases[at, at + 1] = neutral
            elif recipe.losses.trees and form in grammar.listed_roles:
                phrases.pop((at, at + 1), None)  # its class depends on its context
            elif roles.get(form) in ("N", "O", "P"):
                phrases.setdefault((at, at + 1), "NOP".index(roles[form]))
        polar = [i for (i, j), label in phrases.items() if j == i + 1 and label != neutral]
        phrases = {
            (i, j): label
            for (i, j), label in phrases.items()
            if recipe.muting or label != neutral or not any(i <= at < j for at in polar)
        }
        sentences.append(replace(sentence, phrases=phrases))
    return replace(example, sentences=tuple(sentences))


def hold_out(examples: list[Example]) -> tuple[list[Example], list[Example]]:
    """Split by the first words, so that near copies of a review fall on the same side."""
    ordered = sorted(examples, key=lambda example: _shuffled(example.sentences[0].forms[:6]))
    count = min(_HELD_OUT, len(ordered) // 12)
    return ordered[count:], ordered[:count]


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
