"""Place each opinion in a theme. Where one goes depends on no other opinion of the file."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
import regex
from numpy.typing import NDArray

from semtree.reviews.scoring.embedding import (
    Embeddings,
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
LIKE_AN_EXAMPLE = (
    0.8  # the least cosine, as issues, between an opinion and an example that it follows
)
_HEADING_WEIGHT = 2  # in examples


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


class _ByMeaning:
    """Finds the position in a codebook of the theme that each embedding is nearest to."""

    def __init__(self, themes: Themes) -> None:
        self._steps = []  # each later one overrules the earlier ones, where it finds a theme
        for fallback in (True, False):
            pairs = [
                (at, m) for at, d in enumerate(themes) if d.fallback == fallback for m in d.meanings
            ]
            self._steps.append(
                ("theme", [at for at, _ in pairs], meaning_vectors([m for _, m in pairs]), FITS)
            )
        for field in ("examples", "moved"):
            quoted = [(at, e) for at, d in enumerate(themes) for e in _followed(d, field)]
            vectors = in_space(embed([example for _, example in quoted]), "issue")
            self._steps.append(("issue", [at for at, _ in quoted], vectors, LIKE_AN_EXAMPLE))

    def __call__(self, embeddings: Embeddings) -> NDArray[np.intp]:
        spaces = {"theme": in_space(embeddings, "theme"), "issue": in_space(embeddings, "issue")}
        found = np.full(len(embeddings), NOWHERE)
        for space, owners, centres, least in self._steps:
            best = nearest(spaces[space], centres, least)
            found = np.where(best == NOWHERE, found, np.array([*owners, NOWHERE])[best])
        return found


def _followed(theme: Definition, field: str) -> list:
    if field == "moved":
        return list(theme.moved)
    return [] if theme.fallback else [e for meaning in theme.meanings for e in meaning.examples]


def place(scored: ScoredTexts, themes: Themes) -> dict[str, Positions]:
    """Return the opinions of each theme. Only terms and rivals can give an opinion two themes."""
    by_meaning, definitions = _ByMeaning(themes), list(themes)
    meant = np.full(len(scored.opinions), NOWHERE)
    for chunk in in_chunks(np.arange(len(meant))):
        meant[chunk] = by_meaning(scored.embeddings(chunk))
    if not themes.theme_of:
        return {d.name: np.flatnonzero(meant == at) for at, d in enumerate(definitions)}
    found: defaultdict[str, list[int]] = defaultdict(list)
    for at, names in enumerate(
        _with_terms(scored, themes, [[*definitions, None][at] for at in meant])
    ):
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
        subjects = {d.name for d in matched if not d.general}
        if not subjects and theme and not theme.general and not (matched and theme.fallback):
            subjects = set() if rivals_in(opinion.target(text)) else {theme.name}
        compared = rivals_in(opinion.target(text)) | rivals_in(opinion.words(text))
        general = {d.name for d in matched or filter(None, [theme])}
        yield subjects | compared or rivals_in(opinion.sentence(text)) or general


def name_pattern(names: Sequence[str]) -> regex.Pattern[str]:
    return regex.compile(r"\b\L<names>\b", regex.IGNORECASE, names=names)
