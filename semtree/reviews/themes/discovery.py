"""Find the terms that many opinions are about, and group near-synonyms into named themes."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from typing import NamedTuple

import numpy as np

from semtree.reviews.themes.definitions import Definition, Themes
from semtree.reviews.themes.merging import merged, reviews_of
from semtree.reviews.themes.similarity import Term, similarities
from semtree.reviews.themes.topics import Topic, Topics, Words, has_subject, target_phrases
from semtree.reviews.themes.usage import Usage
from semtree.reviews.themes.words import (
    APPRAISALS,
    LIGHT,
    base_of,
    can_be_topic,
    is_function_word,
    names_an_event,
    present_participle,
)

RowsByTopic = Mapping[Topic, Sequence[int]]

_TERM_SHARE, _THEME_SHARE = 0.0005, 0.003  # of the reviews
_OPINION_SHARE = 0.001  # of the opinions, since long reviews touch on much
_SMALL_FILE = 200  # reviews; below this, one of them can make a term
_MOST_TERMS, _LONGEST_NAME = 1_000, 80
_COMPOUND_SHARE = 0.25  # of the uses of its last word
_LARGE_SHARE = 0.25  # of the reviews of a group's first term
_PARTICLES = ("in", "out", "up", "off")
# Terms fall together if they are this similar, or less so but each the other's nearest. The bar
# is lowest if the same things are said of both: vectors put "lid" as near "handle" as any synonym.
_SIMILAR, _SIMILAR_IF_NEAREST, _SIMILAR_IF_SUPPORTED, _ALIKE_OPINIONS = 0.6, 0.52, 0.38, 0.03
_USUAL_SHARE, _NEGATED_SHARE = 0.6, 0.35


def fewest_reviews(topics: Topics) -> float:
    """Return how many reviews it takes to make a theme."""
    return max(2, _THEME_SHARE * topics.reviews, _OPINION_SHARE * len(topics.opinions))


class Groups(NamedTuple):
    """Terms that are frequent enough for themes, each list with its commonest first."""

    subjects: list[list[Term]]
    general: list[Term]  # they name the thing under review as a whole


def group_terms(topics: Topics) -> Groups:
    rows_of: defaultdict[Topic, list[int]] = defaultdict(list)
    for topic, row in zip(topics.topics, topics.rows.tolist(), strict=True):
        rows_of[topic].append(row)
    fewest = max(1 if topics.reviews < _SMALL_FILE else 2, round(_TERM_SHARE * topics.reviews))
    usage, compounds = Usage(topics.texts), _compounds(rows_of, fewest + 1)
    terms = _terms(rows_of, compounds, fewest)
    general = usage.under_review(term.key for term in terms if term.uses["target"])
    if general:  # what is said of them is then a subject of its own
        terms = _terms(rows_of, compounds, fewest, general)
    groups = _groups([term for term in terms if term.key not in general][:_MOST_TERMS])
    subjects = [
        sorted(group, key=lambda term: -len(term.rows))
        for group in merged(groups, usage)
        if reviews_of(group) >= fewest_reviews(topics)
    ]
    return Groups(subjects, [term for term in terms if term.key in general])


def new_themes(groups: Groups, saved: Themes) -> Themes:
    """Name the groups, without the terms and the names that saved themes have."""
    found: dict[str, Definition] = {}
    for group in (*groups.subjects, groups.general):
        if terms := [term for term in group if term.key not in saved.theme_of]:
            general = group is groups.general
            name = _general_name(terms) if general else _name(terms)
            while name in saved or name in found:
                name += " (other)"
            spelled = tuple(" ".join(term.words) for term in terms)
            found[name] = Definition(name, spelled, general=general)
    return Themes(found.values())


def _terms(
    rows_of: RowsByTopic, compounds: set[str], fewest: int, general: Set[str] = frozenset()
) -> list[Term]:
    """Return the frequent terms, the commonest first. A word counts its compounds as its own."""
    terms: dict[str, Term] = {}
    for topic, rows in rows_of.items():
        for words, is_target in _subjects(topic, compounds, general):
            key = "".join(map(base_of, words))
            term = terms.get(key) or terms.setdefault(key, Term(key))
            term.rows.update(rows)
            negated = topic.is_negated_complaint
            use = "target" if is_target else "negated complaint" if negated else "opinion"
            term.uses[use] += len(rows)
            # A name reads best as a noun: "delays", and not "delayed".
            is_noun = is_target or not words[-1].endswith(("ed", "ing"))
            term.spellings[words] += len(rows) * (20 if is_noun else 1)
            for word in topic.own if is_target else ():
                if not is_function_word(word) and base_of(word) not in APPRAISALS:
                    term.said_of_it[base_of(word)] += len(rows)
    frequent = [term for term in terms.values() if len(term.rows) >= fewest]
    sizes = Counter({term.key: len(term.rows) for term in frequent})
    for term in frequent:
        if len(term.words) > 1 and sizes[head := base_of(term.words[-1])] > len(term.rows) / 2:
            sizes[head] += len(term.rows)
    return sorted(frequent, key=lambda term: (-sizes[term.key], term.key))


def _compounds(rows_of: RowsByTopic, fewest: int) -> set[str]:
    """Return the keys of the phrases in which a target's last word is often found."""
    heads: defaultdict[str, set[int]] = defaultdict(set)
    phrases: defaultdict[tuple[str, str], set[int]] = defaultdict(set)
    for topic, rows in rows_of.items():
        if topic.target:
            heads[head := base_of(topic.target[-1])].update(rows)
            for key, start, end in target_phrases(topic):
                words = topic.around_target[start:end]
                if len(words) > 1 and _can_be_compound(words, ends_target=end == topic.target_end):
                    phrases[key, head].update(rows)
    return {
        key
        for (key, head), rows in phrases.items()
        if len(rows) >= max(fewest, _COMPOUND_SHARE * len(heads[head]))
        or key in heads  # others write it as one word
    }


def _can_be_compound(words: Words, *, ends_target: bool) -> bool:
    """True for "leg room", "value for money" and "check in"; false for "food and drink"."""
    if not any(map(can_be_topic, words)) or {"and", "or", "s"} & set(words):
        return False
    if base_of(words[0]) in APPRAISALS or base_of(words[-1]) in LIGHT:
        return False
    return not is_function_word(words[-1]) or (ends_target and words[-1] in _PARTICLES)


def _subjects(topic: Topic, compounds: set[str], general: Set[str]) -> Iterator[tuple[Words, bool]]:
    """Yield the term that an opinion's target suggests, then the one that its own words do."""
    names_a_subject = has_subject(topic.target)
    for key, start, end in target_phrases(topic):
        words = topic.around_target[start:end]
        if key in compounds if len(words) > 1 else can_be_topic(words[0]):
            yield words, True
            names_a_subject = names_a_subject and key not in general
            break
    own = [word for word in topic.own if can_be_topic(word)]
    events = list(filter(names_an_event, own))
    if events or (own and not names_a_subject):
        yield ((events or own)[0],), False


def _groups(terms: Sequence[Term]) -> list[list[Term]]:
    """Each term in turn joins the most similar group so far, or starts one.

    Similarity is to a group's first term, so that no group drifts away from its name. A compound
    may also follow its last word into a group, as "cabin crew" follows "crew".
    """
    if not terms:
        return []
    similarity, of_opinions = similarities(terms)
    position = {term.key: at for at, term in enumerate(terms)}
    np.fill_diagonal(similarity, 0)
    nearest = (similarity * [len(term.words) == 1 for term in terms]).argmax(1).tolist()
    leaders: list[int] = []
    group_of: list[int] = []
    for at, term in enumerate(terms):
        scores = similarity[at, leaders]
        if len(term.words) > 1:
            for modifier in (position.get(base_of(word), at) for word in term.words[:-1]):
                # "Work-life balance" is too large to be lost in "work", and "seat pitch" is not.
                if modifier < at and len(term.rows) > _LARGE_SHARE * len(terms[modifier].rows):
                    scores[group_of[modifier]] = 0
            if (head := position.get(base_of(term.words[-1]), at)) < at:
                scores[group_of[head]] = max(scores[group_of[head]], similarity[at, head])
        twin = nearest[at]
        is_supported = of_opinions[at, twin] >= _ALIKE_OPINIONS
        enough = _SIMILAR_IF_SUPPORTED if is_supported else _SIMILAR_IF_NEAREST
        if twin < at and nearest[twin] == at and similarity[at, twin] >= enough:
            scores[group_of[twin]] = max(scores[group_of[twin]], _SIMILAR)
        if leaders and scores.max() >= _SIMILAR:
            group_of.append(int(scores.argmax()))
        else:
            group_of.append(len(leaders))
            leaders.append(at)
    groups: list[list[Term]] = [[] for _ in leaders]
    for term, group in zip(terms, group_of, strict=True):
        groups[group].append(term)
    return _with_adjectives_placed(groups)


def _with_adjectives_placed(groups: list[list[Term]]) -> list[list[Term]]:
    """Put "rude", where it is said of nothing, with the staff of whom it is usually said."""
    said_of: defaultdict[str, Counter[int]] = defaultdict(Counter)
    for at, group in enumerate(groups):
        for term in group:
            for word, count in term.said_of_it.items():
                said_of[word][at] += count
    placed: list[list[Term]] = [[] for _ in groups]
    for at, group in enumerate(groups):
        usual, uses = at, said_of[group[0].key]
        if uses.total() >= 3 and not (group[0].said_of_it or names_an_event(group[0].words[0])):
            ((commonest, count),) = uses.most_common(1)
            usual = commonest if count >= _USUAL_SHARE * uses.total() else at
        placed[usual] += group
    return [group for group in placed if group]


def _name(group: Sequence[Term]) -> str:
    """Name a theme by its commonest term, and by up to two large ones that say something else.

    A thing that opinions are about makes a better name than their own words do. A verb that is
    mostly negated gives "Not working", unless that would hide other large terms.
    """
    first, *others = sorted(group, key=lambda t: -len(t.rows) * (1 + _share_of(t, "target")))
    named = [first]
    for other in others:
        distinct = all(t.key[:4] not in other.key and other.key[:4] not in t.key for t in named)
        large = len(other.rows) >= max(2, len(named) * _LARGE_SHARE * len(first.rows))
        if distinct and large and other.uses["target"] and len(named) < 3:
            named.append(other)
    mostly_negated = _share_of(first, "negated complaint") >= _NEGATED_SHARE
    if len(named) == 1 and mostly_negated and (participle := present_participle(first.key)):
        return f"Not {participle}"
    *most, last = (" ".join(term.words) for term in named)
    name = f"{', '.join(most)} and {last}" if most else last
    return name[:1].upper() + name[1:_LONGEST_NAME]


def _share_of(term: Term, use: str) -> float:
    return term.uses[use] / term.uses.total()


def _general_name(terms: Sequence[Term]) -> str:
    return f"In general: {', '.join(' '.join(term.words) for term in terms[:3])}"[:_LONGEST_NAME]
