"""Place each opinion in a theme. Where one goes depends on no other opinion of the file."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import regex
from numpy.typing import NDArray

from semtree.core.passages import Passage
from semtree.reviews.scoring.embedding import (
    Vectors,
    embed,
    heading_vectors,
    in_space,
    unit,
)
from semtree.reviews.scoring.scored import Positions, ScoredTexts, in_chunks
from semtree.reviews.themes.codebook import Themes
from semtree.reviews.themes.definitions import Definition, Meaning
from semtree.reviews.themes.terms import TermKeys, matching_keys

NOWHERE = -1
FITS = 0.45  # the least cosine between an opinion and the meaning of its theme
LIKE_AN_EXAMPLE = 0.8  # the least cosine, as issues, of an opinion and an example that it follows
_HEADING_WEIGHT = 2  # in examples
_FIELD_WEIGHT = 2  # of the subjects' mean, against the general theme


def meaning_vectors(meanings: Sequence[Meaning]) -> Vectors:
    """Return the centre of each meaning's heading and examples."""
    centres = _HEADING_WEIGHT * heading_vectors([meaning.heading for meaning in meanings])
    centres[[not meaning.heading for meaning in meanings]] = 0
    owners = [at for at, meaning in enumerate(meanings) for _ in meaning.examples]
    examples = [example for meaning in meanings for example in meaning.examples]
    np.add.at(centres, owners, in_space(embed(examples), "theme"))
    return unit(centres)


def nearest(vectors: Vectors, centres: Vectors, least: float) -> NDArray[np.intp]:
    """Return the position of each vector's nearest centre, or `NOWHERE` if none is near enough."""
    if not len(centres):
        return np.full(len(vectors), NOWHERE)
    cosines = vectors @ centres.T
    return np.where(cosines.max(axis=1) >= least, cosines.argmax(axis=1), NOWHERE)


class _Anchors(NamedTuple):
    """Vectors that draw opinions, each with the position of its theme in a codebook."""

    owners: list[int]
    vectors: Vectors

    def nearest_owners(self, vectors: Vectors, least: float) -> NDArray[np.intp]:
        return np.array([*self.owners, NOWHERE], np.intp)[nearest(vectors, self.vectors, least)]


def _meanings(themes: Themes, *, fallback: bool) -> _Anchors:
    pairs = [(at, m) for at, d in enumerate(themes) if d.fallback == fallback for m in d.meanings]
    return _Anchors([at for at, _ in pairs], meaning_vectors([meaning for _, meaning in pairs]))


def _quoted(by_theme: Iterable[Iterable[Passage]]) -> _Anchors:
    pairs = [(at, example) for at, examples in enumerate(by_theme) for example in examples]
    return _Anchors([at for at, _ in pairs], in_space(embed([e for _, e in pairs]), "issue"))


def _with_field(meanings: _Anchors, general: Sequence[bool]) -> _Anchors:
    """Give the general theme the opinions that only seem to have a subject.

    "A useful course" is near both "Lectures" and "Assignments", as they are all of one field. It is
    nearer still to a point between the general theme and the mean of the subjects.
    """
    is_general = np.array([general[owner] for owner in meanings.owners], bool)
    if is_general.all() or not is_general.any():
        return meanings
    first, mean = int(is_general.argmax()), unit(meanings.vectors[~is_general].mean(axis=0))
    field = unit(meanings.vectors[first] + _FIELD_WEIGHT * mean)
    return _Anchors(
        [*meanings.owners, meanings.owners[first]], np.vstack([meanings.vectors, field])
    )


def _by_meaning(scored: ScoredTexts, themes: Themes) -> NDArray[np.intp]:
    """Return the position of each opinion's theme. Each step overrules those before it."""
    fallbacks = _meanings(themes, fallback=True)
    meanings = _with_field(_meanings(themes, fallback=False), [d.general for d in themes])
    examples = _quoted(
        [e for m in d.meanings if not d.fallback for e in m.examples] for d in themes
    )
    moved = _quoted(d.moved for d in themes)
    found = np.full(len(scored.opinions), NOWHERE)
    for chunk in in_chunks(np.arange(len(found))):
        embeddings = scored.embeddings(chunk)
        as_themes, as_issues = in_space(embeddings, "theme"), in_space(embeddings, "issue")
        for owners in (
            fallbacks.nearest_owners(as_themes, FITS),
            meanings.nearest_owners(as_themes, FITS),
            examples.nearest_owners(as_issues, LIKE_AN_EXAMPLE),
            moved.nearest_owners(as_issues, LIKE_AN_EXAMPLE),
        ):
            found[chunk[owners != NOWHERE]] = owners[owners != NOWHERE]
    return found


def place(scored: ScoredTexts, themes: Themes) -> dict[str, Positions]:
    """Return the opinions of each theme. Only terms and rivals can give an opinion two themes."""
    meant, definitions = _by_meaning(scored, themes), list(themes)
    if not themes.theme_of:
        return {d.name: np.flatnonzero(meant == at) for at, d in enumerate(definitions)}
    found: defaultdict[str, list[int]] = defaultdict(list)
    by_meaning = [None if at == NOWHERE else definitions[at] for at in meant.tolist()]
    for at, names in enumerate(_with_terms(scored, themes, by_meaning)):
        for name in names:
            found[name].append(at)
    return {d.name: np.array(found[d.name], np.intp) for d in definitions}


def _with_terms(
    scored: ScoredTexts, themes: Themes, meant: Sequence[Definition | None]
) -> Iterator[set[str]]:
    """Yield the names of each opinion's themes, given the theme that it has by meaning."""
    owners = {key: themes[name] for key, name in themes.theme_of.items() if not themes[name].rival}
    keys = TermKeys(frozenset(owners), frozenset(key for key in owners if owners[key].general))
    rivals = {d.name: name_pattern(d.terms) for d in themes if d.rival}

    def rivals_in(words: str | None) -> set[str]:
        return {name for name, pattern in rivals.items() if words and pattern.search(words)}

    for (text, opinion), theme in zip(scored.read(range(len(meant))), meant, strict=True):
        matched = [owners[key] for key in matching_keys(text, opinion, keys)] if owners else []
        subjects, targeted = (
            {d.name for d in matched if not d.general},
            rivals_in(opinion.target(text)),
        )
        has_subject = theme and not theme.general and not (matched and theme.fallback)
        if theme and has_subject and not (subjects or targeted):
            subjects = {theme.name}
        compared = targeted | rivals_in(opinion.words(text))
        general = {d.name for d in matched or filter(None, [theme])}
        yield subjects | compared or rivals_in(opinion.sentence(text)) or general


def name_pattern(names: Sequence[str]) -> regex.Pattern[str]:
    return regex.compile(r"\b\L<names>\b", regex.IGNORECASE, names=names)
