"""What one grammar changes in another, and what it holds in vain."""

from collections.abc import Iterable, Iterator

from semtree.core.grammar.definition import BinaryRule, Grammar

_MOST_LISTED = 12


def changes(old: Grammar, new: Grammar) -> list[str]:
    """Return a sentence for each kind of thing that is added or removed."""
    found = []
    for verb, has, lacks in (("Adds", new, old), ("Removes", old, new)):
        labels = (f"{x} ({has.labels[x].name})" for x in has.symbols if x not in lacks.labels)
        found += _listing(f"{verb} the labels", labels)
        theirs = set(map(str, lacks.binary))
        for kind in has.kinds:
            own = (str(rule) for rule in has.binary if rule.kind == kind)
            found += _listing(f"{verb} rules of {kind}", (r for r in own if r not in theirs))
        for symbol, label in has.labels.items():
            others = set(_words_of(lacks, symbol))
            words = (word for word in _words_of(has, symbol) if word not in others)
            found += _listing(f"{verb} words of {symbol} ({label.name})", words)
        found += _listing(f"{verb} the roots", (x for x in has.roots if x not in lacks.roots))
    return found


def unreachable(grammar: Grammar) -> list[str]:
    """Return a sentence for each kind of thing that no complete tree can hold."""
    built = {role for role in grammar.roles if _is_taken(grammar, role)}
    while more := {rule.parent for rule in _usable(grammar, built)} - built:
        built |= more
    usable, rooted = _usable(grammar, built), built.intersection(grammar.roots)
    while more := {x for r in usable if r.parent in rooted for x in (r.left, r.right)} - rooted:
        rooted |= more
    used = {rule for rule in usable if rule.parent in rooted}
    return [
        *_listing("No word or rule gives", (x for x in grammar.symbols if x not in built)),
        *_listing(
            "No rule leads to a root from", (x for x in grammar.symbols if x in built - rooted)
        ),
        *_listing("No tree can use", (str(rule) for rule in grammar.binary if rule not in used)),
    ]


def _usable(grammar: Grammar, built: set[str]) -> list[BinaryRule]:
    return [rule for rule in grammar.binary if {rule.left, rule.right} <= built]


def _is_taken(grammar: Grammar, role: str) -> bool:
    label = grammar.labels[role]
    unlisted = isinstance(label.words, str) or label.unlisted is not None
    return unlisted or any(_words_of(grammar, role))


def _words_of(grammar: Grammar, symbol: str) -> Iterator[str]:
    if label := grammar.labels.get(symbol):
        yield from (word for word, roles in grammar.listed_roles.items() if symbol in roles)
        yield from label.phrases


def _listing(opening: str, items: Iterable[str]) -> list[str]:
    found = list(items)
    more = f" and {len(found) - _MOST_LISTED} more" * (len(found) > _MOST_LISTED)
    return [f"{opening}: {', '.join(found[:_MOST_LISTED])}{more}."] if found else []
