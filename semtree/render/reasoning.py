"""A tree's reasoning in plain English."""

from collections.abc import Iterator

from semtree.explanation import Explanation, Node
from semtree.grammar import NAMES, OPERATORS, polarity
from semtree.quoting import shortened

_RULE_WORDS = {"conflict": "contrast", "priority": "contrast", "outweighing": "mixed"}


class _Quoter:
    """Quotes a phrase without the neutral words at its ends."""

    def __init__(self, tree: Node) -> None:
        self.tree = tree
        # A contraction, or the words that one entry matched, is quoted whole.
        units: list[list[Node]] = []
        for leaf in tree.leaves():
            if units and _continues(units[-1], leaf):
                units[-1].append(leaf)
            else:
                units.append([leaf])
        self.units = {leaf.start: unit for unit in units for leaf in unit}

    def __call__(self, node: Node) -> str:
        core = [leaf for leaf in node.leaves() if leaf.label != "O"] or node.leaves()
        start, end = self.units[core[0].start][0].start, self.units[core[-1].start][-1].end
        return f"“{shortened(self.tree.text[start - self.tree.start : end - self.tree.start], 60)}”"


def _continues(unit: list[Node], leaf: Node) -> bool:
    if leaf.entry and leaf.entry == unit[-1].entry:
        return leaf.end - unit[0].start <= len(leaf.entry)
    return leaf.label in OPERATORS and leaf.start == unit[-1].end and unit[-1].text.isalpha()


def reasoning(tree: Node) -> list[str]:
    """Return the steps from the words to the sentence's label, each after those it rests on."""
    quote = _Quoter(tree)
    steps = [*_polar_words(tree, quote), *_steps(tree, quote)]
    if all(leaf.label == "O" for leaf in tree.leaves()):
        steps.append("No word carries sentiment.")
    return [*dict.fromkeys(steps), f"So the sentence is {polarity(tree.label)}."]


def deciding_step(explanation: Explanation) -> str:
    """Return the rule and the words that decide the leading sentence, in one line."""
    tree = explanation.leading_sentence.tree
    quote, deciding = _Quoter(tree), list(_deciding(tree))
    for node in deciding:
        if node.children and node.rule != "reinforcement" and (step := _composition(node, quote)):
            return f"{_RULE_WORDS.get(node.rule, node.rule).capitalize()}: {step}"
    words = list(dict.fromkeys(quote(n) for n in deciding if n.role in ("P", "N")))
    if not words:
        return "No word carries sentiment."
    kind = f"{polarity(tree.label).capitalize()} word{'s' * (len(words) > 1)}"
    place = f", in “{shortened(tree.text, 100)}”" if len(explanation.sentences) > 1 else "."
    return f"{kind}: {', '.join(words[:4])}{place}"


def deciding_rules(tree: Node) -> frozenset[str]:
    """Return the kinds of rule through which the root gets its label."""
    return frozenset(node.rule for node in _deciding(tree))


def _deciding(node: Node) -> Iterator[Node]:
    """Yield a node and those below it, parents first, but for the losing side of any contest."""
    yield node
    for child in node.children:
        contest = node.rule in ("conflict", "outweighing", "propagation")
        if not contest or polarity(child.label) == polarity(node.label):
            yield from _deciding(child)


def _polar_words(tree: Node, quote: _Quoter) -> Iterator[str]:
    for label in "PN":
        words = list(dict.fromkeys(quote(leaf) for leaf in tree.leaves() if leaf.label == label))
        if len(words) == 1:
            yield f"{words[0]} is {NAMES[label]}."
        elif words:
            yield f"{', '.join(words[:-1])} and {words[-1]} are {NAMES[label]}."


def _steps(node: Node, quote: _Quoter) -> Iterator[str]:
    for child in node.children:
        yield from _steps(child, quote)
    if node.rule == "cancelled" and node.role:
        article = "an" if node.role == "I" else "a"
        yield f"{quote(node)} can be {article} {NAMES[node.role]}, but does not act here."
    elif node.children and (step := _composition(node, quote)):
        yield step


def _composition(node: Node, quote: _Quoter) -> str | None:
    left, right = node.children
    result = polarity(node.label)
    if left.label in OPERATORS or right.label in OPERATORS:
        operator, operand = (left, right) if left.label in OPERATORS else (right, left)
        a, b = quote(operator), quote(operand)
        return {
            "negation": f"{a} reverses {b}, which makes it {result}.",
            "priority": f"{a} gives {'more' if operator.label == '+' else 'less'} weight to {b}.",
            "irrealis": f"{a} makes {b} a mere possibility, so it does not count.",
            "counterfactual": f"{a} says that {b} is not how things are, which is {result}.",
        }[node.rule]
    sides = [polarity(left.label), polarity(right.label)]
    if node.rule == "reinforcement":
        return f"{quote(left)} and {quote(right)} agree: both are {result}."
    if {*sides} == {"positive", "negative"} and result in sides:
        winner, loser = (left, right) if sides[0] == result else (right, left)
        return f"{quote(winner)} ({result}) outweighs {quote(loser)} ({polarity(loser.label)})."
    if node.rule == "glue" and {*sides} - {"neutral"} != {result} - {"neutral"}:
        return f"{quote(left)} and {quote(right)} are {result} together."
    return None
