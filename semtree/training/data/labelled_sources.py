"""Sources of texts that have only a verdict: labelled sentences, and rated reviews."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from semtree.core.grammar.definition import CLASSES
from semtree.corpora.reading import AMAZON_DOMAINS, Corpora
from semtree.training.data.examples import Example, sentences_of

_AMAZON = tuple(f"amazon/{domain}" for domain in AMAZON_DOMAINS)
_FILES = {
    "dynasent": ("extra/dynasent_r1_dev",),
    "semeval": ("extra/semeval_restaurants", "extra/semeval_laptops"),
    "pros_cons": ("extra/pros_cons",),
    "amazon": _AMAZON,
    "amazon_titles": _AMAZON,
    "imdb": ("extra/imdb_counterfactual_train",),
    "tweets": ("sentences/tweets_train",),
    "balanced_tweets": ("sentences/tweets_train",),
    "hard_sentences": ("sentences/dynasent_r1_test", "extra/dynasent_r1_dev"),
    "review_sentences": ("sentences/restaurants", "sentences/tackstrom"),
    "cebab": ("sentences/cebab",),
}
RATED = ("clothing", "airlines", "social_app", "android_apps")
_MOST_OF_A_RATING = 1_200  # reviews of one domain, so that no rating or domain swamps the rest


def labelled_examples(
    name: str, corpora: Corpora, roles: Mapping[str, str], longest: int
) -> list[Example]:
    """Texts of more than `longest` words are left out."""
    labels = dict(_rated(corpora, longest) if name == "ratings" else _labelled(name, corpora))
    texts = [x for x in labels if len(x.split()) <= longest]
    if name == "balanced_tweets":
        texts = _balanced(texts, labels)
    examples = [
        Example(sentences, labels[text], maybe_neutral=name == "ratings")
        for text in texts
        if (sentences := sentences_of(text))
    ]
    return list(_fragments(examples, roles)) if name in ("pros_cons", "amazon_titles") else examples


def _labelled(name: str, corpora: Corpora) -> Iterator[tuple[str, int]]:
    for file in _FILES[name]:
        yield from corpora.labelled(file, "title" if name == "amazon_titles" else "text").items()


def _rated(corpora: Corpora, longest: int) -> Iterator[tuple[str, int]]:
    for domain in RATED:
        taken: dict[object, int] = {}
        for row in corpora.records(f"text/{domain}", "text"):
            stars = stars_of(row)
            room = taken.get(stars, 0) < _MOST_OF_A_RATING
            if stars and stars != 3 and room and 4 <= len(row["text"].split()) <= longest:
                taken[stars] = taken.get(stars, 0) + 1
                yield row["text"], CLASSES.index("positive" if stars > 3 else "negative")


def stars_of(row: dict[str, Any]) -> int | None:
    if row.get("part") == "lounge":  # most of these are out of five, whatever the field's name
        return None
    if row.get("rating_of_10"):
        return (int(row["rating_of_10"]) + 1) // 2
    return row.get("stars") or {"negative": 1, "positive": 5}.get(row.get("label", ""))


def _balanced(texts: Iterable[str], labels: Mapping[str, int]) -> list[str]:
    """Return as many texts of each class as the rarest has, from all parts of the source."""
    by_class: dict[int, list[str]] = {}
    for text in texts:
        by_class.setdefault(labels[text], []).append(text)
    count = min(map(len, by_class.values()))
    return [own[at * len(own) // count] for own in by_class.values() for at in range(count)]


def _fragments(examples: Iterable[Example], roles: Mapping[str, str]) -> Iterator[Example]:
    """A listed pro such as "battery life" takes its label from its heading, not its words."""
    for example in examples:
        if {roles.get(form) for s in example.sentences for form in s.forms} & {"P", "N", "D"}:
            yield example
        elif example.words >= 4:
            yield replace(example, maybe_neutral=True)
