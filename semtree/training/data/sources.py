"""The sources that a recipe can name, as examples for training and for development."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from semtree.core.grammar.definition import CLASSES, Grammar
from semtree.core.grammar.files import shipped_grammar
from semtree.corpora import marks
from semtree.corpora.reading import Corpora
from semtree.nn.encoders.vectors import shared_vectors
from semtree.training.data.composed import Composer, Phrases
from semtree.training.data.examples import Example, Variants
from semtree.training.data.labelled_sources import labelled_examples
from semtree.training.data.marked import MarkReader, takes_marks
from semtree.training.data.operators import with_operator_pins
from semtree.training.data.ordering import stable_hash
from semtree.training.data.teacher import Teacher, taught_examples, unlabelled_texts
from semtree.training.data.treebank import phrase_examples, sst_examples
from semtree.training.recipe import Recipe, SourceName
from semtree.util.errors import SemtreeError

COMPOSED_PASS = 10_000  # examples; every pass gets new ones
LONGEST_SENTENCE = 50  # words; a chart's cost grows with the cube
_HELD_OUT = 150  # at most, from each source but SST, which has its own development part
_COMMON = 30_000  # an adjective for composed examples is among this many most frequent words
_MARKED = {
    "feedback": marks.feedback,
    "opinions": marks.opinions,
    "idioms": marks.idioms,
}


def load_sources(
    recipe: Recipe, grammar: Grammar, corpora: Corpora, roles: Mapping[str, str], teacher: Teacher
) -> tuple[dict[SourceName, list[Variants]], list[Example]]:
    """Return each source's training examples, and the development examples of all."""
    sources: dict[SourceName, list[Variants]] = {}
    development = [v[0] for v in sst_examples(corpora, "dev", binarise=True, polar=True)]
    development = development[: recipe.sst_development]
    excluded = feedback_development_texts(corpora)
    for name in recipe.sources:
        if name.startswith("sst"):
            sources[name] = _treebank(name, recipe, grammar, corpora, roles)
        elif name == "taught":
            texts = unlabelled_texts(corpora, recipe.teacher_texts, excluded)
            sources[name] = [(e,) for e in _short(taught_examples(teacher, texts, grammar))]
        elif name != "composed":
            if name in _MARKED:
                read = map(MarkReader(grammar, roles).example, _MARKED[name](corpora))
                examples = list(filter(None, read))
            else:
                longest = recipe.longest_document
                examples = labelled_examples(name, corpora, roles, longest, excluded)
            kept, held_out = hold_out(_short(examples))
            sources[name] = [(example,) for example in kept]
            development += (example for example in held_out if example.label is not None)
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


def feedback_development_texts(corpora: Corpora) -> set[str]:
    """The development texts of `feedback/`. Some of them stand in other corpora too."""
    rows = marks.feedback_rows(corpora, "dev") if (corpora.folder / "feedback").is_dir() else []
    return {row["text"].strip() for row in rows}


def per_epoch(passes: float, name: SourceName, size: int) -> int:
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


def hold_out(examples: list[Example]) -> tuple[list[Example], list[Example]]:
    """Split by the first words, so that near copies of a review fall on the same side."""
    ordered = sorted(examples, key=lambda e: stable_hash(" ".join(e.sentences[0].forms[:6])))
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
