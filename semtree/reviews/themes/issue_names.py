"""Name an issue in words that its reviewers use."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache

import numpy as np

from semtree.core.passages import Passage
from semtree.reviews.scoring.embedding import embed, in_space, known_names, unit
from semtree.reviews.scoring.results import PlacedOpinion
from semtree.reviews.scoring.scored import Positions, ScoredTexts, sampled
from semtree.reviews.themes.words import can_be_topic, content_words, words_in
from semtree.text.clean import plain

_READ_FOR_A_NAME, _LONGEST_NAME = 60, 7  # opinions; words
_SHARED = 0.1  # of an issue's opinions, which must have each word of a common name
_SHORTLIST = 8  # phrases, and as many common names, which are then compared by meaning
# What a name loses for each word, and for a colon, a figure or a word too many.
_WORD_COST, _FLAW_COST = 0.05, 0.4
# What it loses for a word that no other opinion has, and the share from which a word costs nothing.
_RARE_WORD_COST, _USUAL = 0.8, 0.25
_MEANING_WEIGHT = 3  # what it gains for each unit of cosine
_MOST_CONTRARY, _CONTRARY_WEIGHT = 300, 0.7
_VAGUE_NAME_COST = 0.3
_COMMON_NAME_BONUS = 0.4  # it is well formed, and one reviewer's phrase may not be
_NEGATOR = re.compile(r"no|never|without|cannot|\w+n't|(?:ca|do|does|did|is|was|wo)nt")
_OF_AMOUNT = {"not", "too", "many", "much", "few", "more", "less", "only", "enough"}


def names_for(
    scored: ScoredTexts, issues: Sequence[Positions], contrary: Positions
) -> list[list[str]]:
    """Return for each issue, given by its typical opinions, the names it could have, best first.

    A name is read out of any sentence, so it is embedded by itself. It must then lie near the
    issue's opinions, and far from the `contrary` ones, of the other polarity: "cheap price" may be
    a reviewer's complaint, but reads as praise.
    """
    shortlists = [_shortlist(scored, typical) for typical in issues]
    names = list({name: 0 for own in shortlists if len(own) > 1 for name in own})
    vectors = dict(zip(names, in_space(embed(list(map(Passage, names))), "issue"), strict=True))
    opposed = dict.fromkeys(names, 0.0)
    if names and len(contrary):
        others = in_space(scored.embeddings(sampled(contrary, _MOST_CONTRARY)), "issue")
        opposed = {name: float((others @ vectors[name]).max()) for name in names}
    for merits, typical in zip(shortlists, issues, strict=True):
        if len(merits) > 1:
            centre = unit(in_space(scored.embeddings(typical), "issue").mean(axis=0))
            for name in merits:
                fit = float(vectors[name] @ centre)
                merits[name] += _MEANING_WEIGHT * (fit - _CONTRARY_WEIGHT * opposed[name])
    return [sorted(merits, key=merits.__getitem__, reverse=True) for merits in shortlists]


def _shortlist(scored: ScoredTexts, typical: Positions) -> dict[str, float]:
    """Return short names with words that many of the opinions share, each with its merit.

    They are the opinions' own phrases, and common names of issues that have only such words.
    """
    spread = typical[: max(_READ_FOR_A_NAME, len(typical) * 2 // 3)]
    opinions = list(scored.read(spread[:: -(-len(spread) // _READ_FOR_A_NAME)]))
    repeats = Counter(_phrase(text, opinion) for text, opinion in opinions)
    uses = Counter(word for phrase in repeats.elements() for word in _telling_words(phrase))
    shared = {word for word, count in uses.items() if count >= max(2, _SHARED * len(opinions))}

    def merit(name: str) -> float:
        length = len(name.split())
        coverage = sum(uses[word] - 1 for word in content_words(name)) + repeats[name] / 2
        # A figure, as in "charged 55 euros", is true of one review only.
        flaws = (": " in name) + 2 * any(map(str.isdigit, name)) + max(0, length - _LONGEST_NAME)
        # "Account hacked" would be a false alarm, where most only fail to log in.
        rarity = sum(max(0, 1 - uses[w] / len(opinions) / _USUAL) for w in _telling_words(name))
        costs = _WORD_COST * length + _FLAW_COST * flaws + _RARE_WORD_COST * rarity
        return coverage / len(opinions) - costs

    common = _common_names(opinions[0][1].label)
    fitting = Counter({x: merit(x) + _COMMON_NAME_BONUS for x in common if common[x] <= shared})
    own = Counter({phrase: merit(phrase) for phrase in repeats})
    merits: dict[str, float] = dict(own.most_common(_SHORTLIST) + fitting.most_common(_SHORTLIST))
    # Where complaints share only their subject, any one of their phrases would mislead.
    targets = Counter(plain(o.target(text) or "").lower() for text, o in opinions)
    subject = next((x for x, _ in targets.most_common(3) if can_be_topic(x or "it")), None)
    if subject and any(o.label == "negative" and o.kind != "request" for _, o in opinions):
        merits[f"{subject} problems"] = merit(subject) - _VAGUE_NAME_COST
    return merits


@cache
def _common_names(label: str) -> dict[str, frozenset[str]]:
    return {x: _telling_words(x) for x in known_names().issues[label] if content_words(x)}


def bearing_out(scored: ScoredTexts, typical: Positions, name: str) -> Positions:
    """Return the most typical opinions, with those that have more of a name's words first."""
    wanted, chosen = _telling_words(name), typical[: min(_READ_FOR_A_NAME, 3 + len(typical) // 2)]
    lacking = [len(wanted - _telling_words(_phrase(*found))) for found in scored.read(chosen)]
    return chosen[np.argsort(lacking, kind="stable")]


def _telling_words(phrase: str) -> frozenset[str]:
    """Return the content words, and the function words without which "no bag" is only "bag"."""
    words = {"not" if _NEGATOR.fullmatch(word) else word for word in words_in(phrase)}
    return content_words(phrase) | (words & _OF_AMOUNT)


def _phrase(text: str, opinion: PlacedOpinion) -> str:
    """Return an opinion with its target: as they stand if they are near, or else with a colon."""
    words, target = opinion.words(text), opinion.target(text)
    if target and opinion.target_start is not None and opinion.target_end is not None:
        whole = text[
            min(opinion.start, opinion.target_start) : max(opinion.end, opinion.target_end)
        ]
        is_near = len(whole.split()) <= len(words.split()) + len(target.split()) + 1
        words = whole if is_near else f"{target}: {words}"
    return " ".join(plain(words).lower().split()).strip(" .,;!") or opinion.label
