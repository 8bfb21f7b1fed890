"""A tree's reasoning in plain English."""

from collections.abc import Iterator

from semtree.explanation import Node
from semtree.grammar import NAMES, OPERATORS, polarity
from semtree.render.quoting import shortened


def reasoning(tree: Node) -> list[str]:
    """Return the steps from the words to the sentence's label, each after those it rests on."""
    steps = [*_polar_words(tree), *_steps(tree)]
    if all(leaf.label == "O" for leaf in tree.leaves()):
        steps.append("No word carries sentiment.")
    return [*dict.fromkeys(steps), f"So the sentence is {polarity(tree.label)}."]


def _polar_words(tree: Node) -> Iterator[str]:
    for label in "PN":
        words = list(dict.fromkeys(_quote(leaf) for leaf in tree.leaves() if leaf.label == label))
        if len(words) == 1:
            yield f"{words[0]} is {NAMES[label]}."
        elif words:
            yield f"{', '.join(words[:-1])} and {words[-1]} are {NAMES[label]}."


def _steps(node: Node) -> Iterator[str]:
    for child in node.children:
        yield from _steps(child)
    if node.rule == "cancelled" and node.role:
        article = "an" if node.role == "I" else "a"
        yield f"{_quote(node)} can be {article} {NAMES[node.role]}, but does not act here."
    elif node.children and (step := _composition(node)):
        yield step


def _composition(node: Node) -> str | None:
    left, right = node.children
    result = polarity(node.label)
    if left.label in OPERATORS or right.label in OPERATORS:
        operator, operand = (left, right) if left.label in OPERATORS else (right, left)
        a, b = _quote(operator), _quote(operand)
        return {
            "negation": f"{a} reverses {b}, which makes it {result}.",
            "priority": f"{a} gives {'more' if operator.label == '+' else 'less'} weight to {b}.",
            "irrealis": f"{a} makes {b} a mere possibility, so it does not count.",
            "counterfactual": f"{a} says that {b} is not how things are, which is {result}.",
        }[node.rule]
    sides = [polarity(left.label), polarity(right.label)]
    if node.rule == "reinforcement":
        return f"{_quote(left)} and {_quote(right)} agree: both are {result}."
    if {*sides} == {"positive", "negative"} and result in sides:
        winner, loser = (left, right) if sides[0] == result else (right, left)
        return f"{_quote(winner)} ({result}) outweighs {_quote(loser)} ({polarity(loser.label)})."
    if node.rule == "glue" and {*sides} - {"neutral"} != {result} - {"neutral"}:
        return f"{_quote(left)} and {_quote(right)} are {result} together."
    return None


def _quote(node: Node) -> str:
    """Quote a phrase without the neutral words at its ends."""
    core = [leaf for leaf in node.leaves() if leaf.label != "O"] or node.leaves()
    start, end = core[0].start - node.start, core[-1].end - node.start
    return f"“{shortened(node.text[start:end], 60)}”"
