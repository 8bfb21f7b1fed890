"""Propose themes for a file: cluster its opinions, and give each cluster a name and examples."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from semtree.core.passages import Passage
from semtree.reviews.scoring.embedding import (
    Vectors,
    heading_vectors,
    in_space,
    known_heading_vectors,
    known_names,
    unit,
)
from semtree.reviews.scoring.scored import Positions, ScoredTexts, sampled
from semtree.reviews.themes.clustering import clusters, merge_tree
from semtree.reviews.themes.codebook import Themes, unused_name
from semtree.reviews.themes.definitions import Definition, Meaning
from semtree.reviews.themes.names import Names, find_names
from semtree.reviews.themes.placement import meaning_vectors, place
from semtree.reviews.themes.theme_names import GENERAL, target_words, theme_name
from semtree.reviews.themes.words import base_of, term_key, words_in

_SAME_HEADING = 0.8  # a cosine
_MOST_OPINIONS, _MOST_TEXTS = 3_000, 5_000  # in the samples that themes and names are found in
_CUTS = (0.4, 0.45, 0.5, 0.55, 0.6, 0.7, 0.8)  # the first that gives enough themes is taken
_OWN_TARGET_WEIGHT = 0.15  # what being general gains, in cosine, from a target such as "app"
_OFTEN_GENERAL = 0.35  # of the opinions of a cluster that joins the general theme
_FEWEST_THEMES, _MOST_THEMES = 10, 25
_OPINIONS_A_THEME = 30  # a small file is not split up just to have the fewest themes
_SMALLEST_THEME = 0.01  # of the opinions, unless there are too few themes so large
_SMALLEST_NEW_THEME = 0.02  # of the reviews with an opinion
_EXAMPLES, _LONGEST_EXAMPLE = 8, 200
_READ_FOR_A_NAME = 300


class _Sample(NamedTuple):
    """Opinions of one or more columns."""

    passages: list[Passage]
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
    fewest = max(3, _SMALLEST_NEW_THEME * with_opinions * sample.fraction) if given else 2
    found: dict[str, list[Meaning]] = {}
    enough = 0 if given else min(_FEWEST_THEMES, 2 + len(sample.vectors) // _OPINIONS_A_THEME)
    subjects, of_the_whole = _clusters(sample, fewest, enough, names)
    if general and not given:
        own = (Meaning(examples=_examples(sample, members)) for members in of_the_whole)
        themes[0] = general._replace(includes=(*general.includes, *own))
    for proposed, members in subjects:
        name = unused_name(proposed, themes)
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
    nearest = (heading_vectors(GENERAL) @ own.T).max(axis=1, initial=-1)
    meanings = [Meaning(name) for at, name in enumerate(GENERAL) if nearest[at] < _SAME_HEADING]
    name = unused_name("Overall", given)
    return Definition(name, general=True, by_name=False, includes=tuple(meanings))


def _left_over(scored: ScoredTexts, themes: Themes, has_subjects: bool) -> Positions:
    """With no subject to compete with it, the general theme would take too much."""
    placed = place(scored, themes) if has_subjects or themes.theme_of else {}
    taken = [own for name, own in placed.items() if has_subjects or not themes[name].general]
    return np.setdiff1d(np.arange(len(scored.opinions)), np.concatenate([[], *taken]))


def _sample(columns: Sequence[ScoredTexts], opinions: Sequence[Positions], names: Names) -> _Sample:
    """Draw the same fraction of some opinions from each column."""
    fraction = min(1, _MOST_OPINIONS / max(1, sum(map(len, opinions))))
    headings, heading_centres = known_names().themes, known_heading_vectors()
    passages, parts, reviews = list[Passage](), [heading_centres[:0]], list[int]()
    for number, (scored, own) in enumerate(zip(columns, opinions, strict=True)):
        if len(drawn := sampled(own, round(fraction * len(own)))):
            passages += [opinion.passage(text) for text, opinion in scored.read(drawn)]
            parts.append(in_space(scored.embeddings(drawn), "theme"))
            reviews += list(scored.opinions["row"][drawn] * len(columns) + number)
    vectors = np.concatenate(parts)
    cosines = vectors @ heading_centres.T
    lead = cosines.max(axis=1) - cosines[:, np.isin(list(headings), GENERAL)].max(axis=1)
    has_own_target = [bool(t) and base_of(t[-1]) in names.own for t in map(target_words, passages)]
    is_general = lead <= _OWN_TARGET_WEIGHT * np.array(has_own_target)
    return _Sample(passages, vectors, is_general, np.array(reviews, np.intp), fraction)


def _clusters(
    sample: _Sample, fewest_reviews: float, enough: int, names: Names
) -> tuple[list[tuple[str, Positions]], list[Positions]]:
    """Return the clusters that have a subject, with its name, and those of the thing as a whole."""
    subjects, of_the_whole = list[tuple[str, Positions]](), list[Positions]()
    if len(sample.vectors) < 2:
        return subjects, of_the_whole
    tree, barred = merge_tree(sample.vectors), names.own | set(map(base_of, names.every))
    for cut in _CUTS:
        named: list[tuple[str, Positions]] = []
        general = []
        for members in clusters(tree, cut):
            is_small = len(members) < _SMALLEST_THEME * len(sample.vectors)
            if is_small and len(named) >= enough:
                break
            if len(set(sample.reviews[members])) < fewest_reviews:
                continue
            if sample.is_general[members].mean() >= _OFTEN_GENERAL:
                general.append(members)
                continue
            centre = unit(sample.vectors[members].mean(axis=0))
            passages = [sample.passages[at] for at in sampled(members, _READ_FOR_A_NAME)]
            if name := theme_name(passages, centre, barred):
                named.append((name, members))
        if len(named) > len(subjects) or cut == _CUTS[0]:
            subjects, of_the_whole = named, general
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


def _examples(sample: _Sample, members: NDArray[np.intp]) -> tuple[Passage, ...]:
    """Choose short quotes one by one, so that their mean comes nearest to the cluster's."""
    centre = sample.vectors[members].mean(axis=0)
    short = [at for at in members if len(sample.passages[at].quote) <= _LONGEST_EXAMPLE]
    waiting, total, chosen = short or list(members), np.zeros_like(centre), list[Passage]()
    while waiting and len(chosen) < _EXAMPLES:
        best = waiting.pop(int((unit(total + sample.vectors[waiting]) @ centre).argmax()))
        total += sample.vectors[best]
        chosen.append(sample.passages[best])
    return tuple(dict.fromkeys(chosen))
