"""Propose themes for a file: cluster its opinions, and give each cluster a name and examples."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from semtree.reviews.scoring.embedding import (
    Vectors,
    common_headings,
    heading_vectors,
    in_space,
    unit,
)
from semtree.reviews.scoring.scored import Positions, ScoredTexts, sampled
from semtree.reviews.themes.clustering import clusters, merge_tree
from semtree.reviews.themes.codebook import Themes
from semtree.reviews.themes.definitions import Definition, Example, Meaning
from semtree.reviews.themes.names import Names, find_names
from semtree.reviews.themes.placement import meaning_vectors, place
from semtree.reviews.themes.words import base_of, can_be_topic, is_function_word, term_key, words_in

# The encoder's headings for opinions of the thing as a whole.
_GENERAL = ("general", "recommendation", "loyalty", "return intent", "rivals", "comparison")
_SAME_HEADING = 0.8  # a cosine
_MOST_OPINIONS, _MOST_TEXTS = 3_000, 5_000  # in the samples that themes and names are found in
_CUTS = (0.5, 0.55, 0.6, 0.65, 0.7, 0.75, 0.8)  # the first that gives enough themes is taken
_OWN_TARGET_WEIGHT = 0.15  # what being general gains, in cosine, from a target such as "app"
_MOSTLY_GENERAL = 0.5  # of the opinions of a cluster that joins the general theme
_FEWEST_THEMES, _MOST_THEMES = 10, 25
_OPINIONS_A_THEME = 30  # a small file is not split up just to have the fewest themes
_SMALLEST_THEME, _SMALLEST_NEW_THEME = 0.005, 0.02  # as shares of the reviews with an opinion
_EXAMPLES, _LONGEST_EXAMPLE = 8, 200
_USAGE_WEIGHT = 0.3  # what a name gains, in cosine, if the sentence of every opinion has it
_UNUSED_COST = 0.1  # and what it loses if none has


class _Sample(NamedTuple):
    """Opinions of one or more columns."""

    passages: list[Example]
    vectors: Vectors
    is_general: NDArray[np.bool_]  # it is of the thing as a whole
    reviews: NDArray[np.intp]  # a number for each one's review
    fraction: float  # of the opinions that it was drawn from


def completed(columns: Sequence[ScoredTexts], given: Themes) -> Themes:
    """Return a codebook with what it lacks: a general theme, rivals and the file's other themes.

    Themes that are added to given ones take only what those leave, so they change no count.
    """
    texts = [
        scored[row][0]
        for scored in columns
        for row in sampled(scored.counted, _MOST_TEXTS // len(columns))
    ]
    names, themes = find_names(texts), list(given)
    general = None if any(d.general and d.meanings for d in given) else _general_theme(given)
    themes += filter(None, [general])
    if not any(d.general or d.terms for d in given):
        taken = {term_key(d.name) for d in themes}
        rivals = {term_key(name): name for name in reversed(names.rivals)}
        themes += [
            Definition(rivals[key], rival=True) for key in reversed(rivals) if key not in taken
        ]
    left = [_left_over(scored, Themes(themes), bool(given)) for scored in columns]
    sample = _sample(columns, left, names)
    with_opinions = sum(len(np.unique(scored.opinions["row"])) for scored in columns)
    share = _SMALLEST_NEW_THEME if given else _SMALLEST_THEME
    fewest = max(3 if given else 2, share * with_opinions * sample.fraction)
    found: dict[str, list[Meaning]] = {}
    enough = 0 if given else min(_FEWEST_THEMES, 2 + len(sample.vectors) // _OPINIONS_A_THEME)
    subjects, of_the_whole = _clusters(sample, fewest, enough)
    if general and not given:
        own = (Meaning(examples=_examples(sample, members)) for members in of_the_whole)
        themes[0] = general._replace(includes=(*general.includes, *own))
    for members in subjects:
        name = _name(sample, members, names)
        while name.casefold() in {d.name.casefold() for d in themes}:
            name += " (other)"
        twin = next((other for other in found if _are_synonyms(name, other)), name)
        meanings = [*found.pop(twin, ()), Meaning(name, _examples(sample, members))]
        found[min(twin, name, key=lambda words: words.count(" "))] = meanings
    themes += [
        Definition(name, fallback=bool(given), examples=own[0].examples)
        if len(own) == 1
        else Definition(name, fallback=bool(given), by_name=False, includes=tuple(own))
        for name, own in found.items()
    ]
    return Themes(themes)


def with_edits(found: Themes, edits: Themes) -> Themes:
    """Return edited themes, and those found afresh that are not among them under any name."""
    edited = meaning_vectors([meaning for d in edits for meaning in d.meanings])

    def is_edited(theme: Definition) -> bool:
        cosines = meaning_vectors(theme.meanings) @ edited.T
        has_its_term = any(term_key(term) in edits.theme_of for term in theme.terms)
        return theme.name in edits or has_its_term or bool((cosines >= _SAME_HEADING).any())

    return Themes([*edits, *(theme for theme in found if not is_edited(theme))])


def _general_theme(given: Themes) -> Definition:
    """It leaves "loyalty" and the like to a codebook that has such a theme."""
    own = meaning_vectors([meaning for d in given for meaning in d.meanings])
    nearest = (heading_vectors(_GENERAL) @ own.T).max(axis=1, initial=-1)
    meanings = [Meaning(name) for at, name in enumerate(_GENERAL) if nearest[at] < _SAME_HEADING]
    name = "Overall"
    while name in given:
        name += " (other)"
    return Definition(name, general=True, by_name=False, includes=tuple(meanings))


def _left_over(scored: ScoredTexts, themes: Themes, has_subjects: bool) -> Positions:
    """With no subject to compete with it, the general theme would take too much."""
    placed = place(scored, themes) if has_subjects or themes.theme_of else {}
    taken = [own for name, own in placed.items() if has_subjects or not themes[name].general]
    return np.setdiff1d(np.arange(len(scored.opinions)), np.concatenate([[], *taken]))


def _sample(columns: Sequence[ScoredTexts], opinions: Sequence[Positions], names: Names) -> _Sample:
    """Draw the same fraction of some opinions from each column."""
    fraction = min(1, _MOST_OPINIONS / max(1, sum(map(len, opinions))))
    headings, heading_centres = common_headings()
    passages, parts, reviews = list[Example](), [heading_centres[:0]], list[int]()
    for number, (scored, own) in enumerate(zip(columns, opinions, strict=True)):
        if len(drawn := sampled(own, round(fraction * len(own)))):
            passages += [Example(*opinion.passage(text)) for text, opinion in scored.read(drawn)]
            parts.append(in_space(scored.embeddings(drawn), "theme"))
            reviews += list(scored.opinions["row"][drawn] * len(columns) + number)
    vectors = np.concatenate(parts)
    cosines = vectors @ heading_centres.T
    lead = cosines.max(axis=1) - cosines[:, np.isin(headings, _GENERAL)].max(axis=1)
    has_own_target = [bool(t) and base_of(t[-1]) in names.own for t in map(_target, passages)]
    is_general = lead <= _OWN_TARGET_WEIGHT * np.array(has_own_target)
    return _Sample(passages, vectors, is_general, np.array(reviews, np.intp), fraction)


def _clusters(
    sample: _Sample, fewest_reviews: float, enough: int
) -> tuple[list[NDArray[np.intp]], list[NDArray[np.intp]]]:
    """Return the clusters that have a subject, and those that are of the thing as a whole."""
    subjects, of_the_whole = list[NDArray[np.intp]](), list[NDArray[np.intp]]()
    if len(sample.vectors) < 2:
        return subjects, of_the_whole
    tree = merge_tree(sample.vectors)
    for cut in _CUTS:
        found = [c for c in clusters(tree, cut) if len(set(sample.reviews[c])) >= fewest_reviews]
        specific = [c for c in found if sample.is_general[c].mean() < _MOSTLY_GENERAL]
        if len(specific) > len(subjects) or cut == _CUTS[0]:
            subjects, of_the_whole = (
                specific,
                [c for c in found if sample.is_general[c].mean() >= _MOSTLY_GENERAL],
            )
        if len(subjects) >= enough:
            break
    return subjects[:_MOST_THEMES], of_the_whole


def _are_synonyms(first: str, second: str) -> bool:
    """Whether two names would read as one subject, as "Garage" and "Local garage" do."""
    one, other = heading_vectors([first, second])
    shorter, longer = sorted(
        (set(map(base_of, words_in(name))) for name in (first, second)), key=len
    )
    return shorter <= longer or bool(one @ other >= _SAME_HEADING)


def _target(passage: Example) -> tuple[str, ...]:
    return words_in(passage.quote[slice(*passage.target)]) if passage.target else ()


def _name(sample: _Sample, members: NDArray[np.intp], names: Names) -> str:
    """Choose among common headings and the cluster's own targets, by meaning and by use."""
    passages = [sample.passages[at] for at in sampled(members, 300)]
    targets = Counter(map(_target, passages)).most_common(8)
    own = [
        " ".join(words)
        for words, count in targets
        if (count > 1 or len(members) < 5)
        and 0 < len(words) <= 2
        and all(can_be_topic(w) and w not in names.every for w in words)
    ]
    headings, vectors = common_headings()
    candidates, vectors = [*headings, *own], np.concatenate([vectors, heading_vectors(own)])
    uses = Counter(base for p in passages for base in set(map(base_of, words_in(p.quote))))

    def merit(candidate: str) -> float:
        bases = {base_of(word) for word in words_in(candidate) if not is_function_word(word)}
        if candidate in _GENERAL or bases <= names.own:
            return -np.inf
        used = min(uses[base] for base in bases)
        return _USAGE_WEIGHT * (used / len(passages)) ** 0.5 if used else -_UNUSED_COST

    centre = unit(sample.vectors[members].mean(axis=0))
    return candidates[(vectors @ centre + list(map(merit, candidates))).argmax()].capitalize()


def _examples(sample: _Sample, members: NDArray[np.intp]) -> tuple[Example, ...]:
    """Choose short quotes one by one, so that their mean comes nearest to the cluster's."""
    centre = sample.vectors[members].mean(axis=0)
    short = [at for at in members if len(sample.passages[at].quote) <= _LONGEST_EXAMPLE]
    waiting, total, chosen = short or list(members), np.zeros_like(centre), list[Example]()
    while waiting and len(chosen) < _EXAMPLES:
        best = waiting.pop(int((unit(total + sample.vectors[waiting]) @ centre).argmax()))
        total += sample.vectors[best]
        chosen.append(sample.passages[best])
    return tuple(dict.fromkeys(chosen))
