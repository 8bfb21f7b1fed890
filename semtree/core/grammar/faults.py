"""What can be wrong with a grammar whose fields all have the right types."""

import re
from collections.abc import Iterator

from semtree.core.grammar.definition import ARROW, CANCELLED, CLASSES, WORD, Grammar, Kind, Label

MOST_LABELS = 48
MOST_RULES = 1_000
# What a kind's sentence of reasoning may name, in braces.
PLACEHOLDERS = (
    *("operator", "operand", "left", "right", "phrase"),
    *("winner", "loser", "result", "opposite", "more_or_less"),
)
PLACEHOLDER = re.compile(r"\{(\w*)\}")
# Symbols, names and colours go into drawings, links and bracketed trees as they are.
SYMBOL = re.compile(r"[\w+\-*!?~^]{1,12}")
NAME = re.compile(r"[^\W\d_][\w \-]{0,39}")
_COLOUR = re.compile(r"#[0-9a-fA-F]{6}")


def faults(grammar: Grammar) -> Iterator[str]:
    """Yield faults that name their place. Take the first only: later checks rely on earlier."""
    if not NAME.fullmatch(grammar.name):
        yield "name: use up to 40 letters, digits, spaces and hyphens"
    if len(grammar.labels) > MOST_LABELS:
        yield f"labels: there are {len(grammar.labels)}, and the limit is {MOST_LABELS}"
    for symbol, label in grammar.labels.items():
        yield from (f"labels.{symbol}: {fault}" for fault in _label_faults(symbol, label))
    names = [name.lower() for x in grammar.labels.values() for name in (x.name, *x.aliases)]
    yield from (f"labels: two are called {name!r}" for name in names if names.count(name) > 1)
    for polarity in CLASSES:
        if polarity not in grammar.plain:
            yield f"labels: none is plainly {polarity} and can be taken by words"
    for name, kind in grammar.kinds.items():
        yield from (f"kinds.{name}: {fault}" for fault in _kind_faults(name, kind, grammar))
    if not 0 < len(grammar.binary) <= MOST_RULES:
        yield f"kinds: there must be 1 to {MOST_RULES:,} rules, not {len(grammar.binary):,}"
    for rule in grammar.rules:
        if (other := grammar.kind_of(*rule.symbols)) != rule.kind:
            yield f"kinds.{other}: the rule {rule} already belongs to {rule.kind}"
    yield from _root_faults(grammar)


def _label_faults(symbol: str, label: Label) -> Iterator[str]:
    if not SYMBOL.fullmatch(symbol):
        yield "a symbol is up to 12 letters, digits and marks out of + - * ! ? ~ ^"
    if not all(map(NAME.fullmatch, (label.name, *label.aliases))):
        yield "a name is up to 40 letters, digits, spaces and hyphens"
    yield from _colour_faults(label.fill, label.border)
    if label.function != "value" and label.polarity != "neutral":
        yield "an operator or a part has no polarity of its own"
    if label.words == "none" and (label.function != "value" or label.in_context or label.phrases):
        yield 'say which words may take it: words = ["..."], "content" or "any"'
    if label.widest is not None and label.widest < 1:
        yield "widest must be 1 or more"
    if min((label.scale is None or label.scale, *label.word_scales.values())) <= 0:
        yield "a scale must be more than 0"
    for word in (*(() if isinstance(label.words, str) else label.words), *label.in_context):
        if [word] != word.lower().split():
            yield f"{word!r} is not one word in lower case; several words go under phrases"
    for phrase in label.phrases:
        if len(phrase.split()) < 2 or phrase != phrase.lower():
            yield f"the phrase {phrase!r} is not several words in lower case"


def _kind_faults(name: str, kind: Kind, grammar: Grammar) -> Iterator[str]:
    if not all(map(NAME.fullmatch, (name, kind.title or name))):
        yield "a name or a title is up to 40 letters, digits, spaces and hyphens"
    yield from _colour_faults(kind.colour)
    if name in (WORD, CANCELLED) and kind.rules:
        yield "its rules follow from the labels, so it takes none"
    if name not in (WORD, CANCELLED) and not kind.rules:
        yield "it has no rules"
    for rule in kind.rules:
        parts = rule.split()
        alone = len(parts) == 3 and parts[0] in grammar.parts
        if not (alone or len(parts) == 4) or parts[-2] != ARROW:
            yield f"the rule {rule!r} is not two labels, {ARROW} and a label, as in 'D P {ARROW} N'"
        for symbol in (*parts[:-2], *parts[-1:]):
            if symbol not in grammar.labels:
                yield f"the rule {rule!r} names {symbol}, which is not a label"
    for placeholder in PLACEHOLDER.findall(kind.says):
        if placeholder not in PLACEHOLDERS:
            yield f"says: {{{placeholder}}} is not one of {', '.join(PLACEHOLDERS)}"


def _colour_faults(*colours: str) -> Iterator[str]:
    return (f"{c!r} is not a colour such as #0072b2" for c in colours if not _COLOUR.fullmatch(c))


def _root_faults(grammar: Grammar) -> Iterator[str]:
    for root in grammar.roots:
        if root not in grammar.labels:
            yield f"roots: {root} is not a label"
        elif grammar.labels[root].function != "value":
            yield f"roots: {root} is an operator or a part, which cannot stand alone"
    for polarity in ("negative", "positive"):
        if grammar.plain[polarity] not in grammar.roots:
            yield f"roots: {grammar.plain[polarity]} is missing"
    known = {rule.symbols for rule in grammar.binary}
    neutral = grammar.neutral
    for value in map(grammar.plain.__getitem__, CLASSES):
        for left, right in ((value, neutral), (neutral, value)):
            if (left, right, value) not in known:
                yield f"kinds: without {left} {right} {ARROW} {value}, some sentences have no tree"
