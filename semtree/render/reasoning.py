"""A tree's reasoning in plain English. Each kind of rule has its sentence in the grammar."""

from collections.abc import Iterable, Iterator

from semtree.core.grammar.definition import CANCELLED, OPPOSITE, WORD
from semtree.core.grammar.faults import PLACEHOLDER
from semtree.core.results.explanation import Explanation, Node, SentenceExplanation
from semtree.core.results.opinions import STRONGEST, Opinion
from semtree.util.quoting import shortened

_LEANING = 0.15  # the probability of a polarity from which a neutral verdict mentions it
_NO_SENTIMENT = "No word carries sentiment."


class _Quoter:
    """Quotes a phrase without the neutral words at its ends."""

    def __init__(self, tree: Node) -> None:
        self.tree = tree
        # A contraction, an operator of several words or an entry's match is quoted whole.
        units: list[list[Node]] = []
        joined = {
            leaf.start
            for node in tree.walk()
            if node.children and node.is_operator
            for leaf in node.leaves()[1:]
        }
        for leaf in tree.leaves():
            if units and (leaf.start in joined or _continues(units[-1], leaf)):
                units[-1].append(leaf)
            else:
                units.append([leaf])
        self.units = {leaf.start: unit for unit in units for leaf in unit}

    def __call__(self, node: Node) -> str:
        core = [x for x in node.leaves() if x.label != x.grammar.neutral] or node.leaves()
        return self._quoted(self.units[core[0].start][0], self.units[core[-1].start][-1])

    def idle(self, leaf: Node) -> str:
        """Of "couldn't", one half may act while the other is idle. Then only that is quoted."""
        acting = any(other.is_operator for other in self.units[leaf.start])
        return self._quoted(leaf, leaf) if acting else self(leaf)

    def _quoted(self, first: Node, last: Node) -> str:
        text = self.tree.text[first.start - self.tree.start : last.end - self.tree.start]
        return f"“{shortened(text, 60)}”"


def _continues(unit: list[Node], leaf: Node) -> bool:
    if leaf.entry and leaf.entry == unit[-1].entry:
        return leaf.end - unit[0].start <= len(leaf.entry)
    both_act = leaf.is_operator and unit[-1].is_operator
    attached = leaf.start == unit[-1].end and unit[-1].text.isalpha()
    return leaf.is_operator and attached and not both_act


def reasoning(tree: Node) -> list[str]:
    """Return the steps from the words to the sentence's label, each after those it rests on."""
    quote = _Quoter(tree)
    steps = [*_polar_words(tree, quote), *_steps(tree, quote)]
    if all(node.label == tree.grammar.neutral for node in tree.walk()):
        steps.append(_NO_SENTIMENT)
    return [*dict.fromkeys(steps), f"So the sentence is {tree.polarity}."]


def doubt(sentence: SentenceExplanation) -> str | None:
    """Say what else the sentence might mean, if its score leans or a rival tree is close."""
    label, share = sentence.runner_up, sentence.probabilities[sentence.runner_up]
    if sentence.rival:
        return f"A close rival tree makes it {label} ({share:.0%}). {_decision(sentence.rival)}"
    if sentence.label == "neutral" and share >= _LEANING:
        return f"It leans {label}: other trees with that verdict have {share:.0%} together."
    return None


def compromise(explanation: Explanation) -> str | None:
    """Explain a verdict that none of the text's sentences has."""
    label, nearest = explanation.label, explanation.leading_sentence
    if nearest.label == label:
        return None
    rival = nearest.rival if nearest.rival and nearest.rival.polarity == label else None
    return (
        f"No sentence is {label} on its own, but their weighted probabilities together are. "
        f"“{shortened(nearest.tree.text, 100)}” gives the most: "
        f"{nearest.probabilities[label]:.0%} {label}."
    ) + (f" {_decision(rival)}" if rival else "")


def opinion_lines(explanation: Explanation) -> list[str]:
    """Say what is praised, blamed or asked for, in which words, and what was set aside."""
    words: dict[str, list[str]] = {}
    for opinion in explanation.opinions:
        name = "Praise of" if opinion.label == "positive" else "Criticism of"
        name = "Request about" if opinion.kind == "request" else name
        target = opinion.target
        heading = f"{name} “{shortened(target.text, 60)}”" if target else name.split()[0]
        words.setdefault(heading, []).append(f"“{shortened(opinion.text, 60)}”")
    for aside in explanation.asides:
        words.setdefault(f"Set aside ({aside.reason})", []).append(f"“{shortened(aside.text, 60)}”")
    lines = [f"{heading}: {', '.join(dict.fromkeys(own))}" for heading, own in words.items()]
    return lines + strength_lines(explanation.opinions)


def strength_lines(opinions: Iterable[Opinion]) -> list[str]:
    """Show how operators make the strength of each opinion that they scale."""
    lines = (
        f"“{shortened(o.text, 60)}” has strength {o.strength:+.1f}: {o.base_strength:.1f} "
        + " ".join(f"× {scaling.factor:g} for “{scaling.text}”" for scaling in o.scalings)
        + (f", up to {STRONGEST:g}." if abs(o.strength) == STRONGEST else ".")
        for o in opinions
        if o.scalings
    )
    return list(dict.fromkeys(lines))


def deciding_step(explanation: Explanation) -> str:
    """Return the rule and the words that decide the leading sentence, in one line."""
    if line := compromise(explanation):
        return line
    sentence = explanation.leading_sentence
    line = _decision(sentence.tree)
    if sentence.label == "neutral":
        return f"{line} {doubt(sentence) or ''}".strip()
    if len(explanation.sentences) > 1:
        return f"{line.removesuffix('.')}, in “{shortened(sentence.tree.text, 100)}”"
    return line


def _decision(tree: Node) -> str:
    """Name the highest rule that changes a polarity or settles a contest, or else the words."""
    quote, deciding = _Quoter(tree), list(_deciding(tree))
    for node in deciding:
        if not _only_agrees(node) and (step := _composition(node, quote)):
            return f"{(tree.grammar.kinds[node.rule].title or node.rule).capitalize()}: {step}"
    polar = (node for node in deciding if not node.children and node.polarity != "neutral")
    if not (words := list(dict.fromkeys(map(quote, polar)))):
        return _NO_SENTIMENT
    return f"{tree.polarity.capitalize()} word{'s' * (len(words) > 1)}: {', '.join(words[:4])}."


def deciding_rules(tree: Node) -> frozenset[str]:
    """Return the kinds of rule through which the root gets its label."""
    return frozenset(node.rule for node in _deciding(tree))


def _only_agrees(node: Node) -> bool:
    """Whether the rule changes nothing: its polar children have the node's own class."""
    polar = [child for child in node.children if child.polarity != "neutral"]
    return bool(polar) and all(child.polarity == node.polarity for child in polar)


def _deciding(node: Node) -> Iterator[Node]:
    """Yield a node and those below it, parents first, but for the losing side of any contest."""
    yield node
    agreeing = [child for child in node.children if child.polarity == node.polarity]
    contest = agreeing and not any(child.is_operator for child in node.children)
    for child in agreeing if contest else node.children:
        yield from _deciding(child)


def _polar_words(tree: Node, quote: _Quoter) -> Iterator[str]:
    for role in tree.grammar.roles:
        label = tree.grammar.labels[role]
        own = (leaf for leaf in tree.leaves() if leaf.label == role and leaf.rule == WORD)
        words = list(dict.fromkeys(map(quote, own)))
        if words and label.polarity != "neutral":
            others = f"{', '.join(words[:-1])} and " if words[1:] else ""
            yield f"{others}{words[-1]} {'are' if others else 'is'} {label.name}."


def _steps(node: Node, quote: _Quoter) -> Iterator[str]:
    for child in node.children:
        yield from _steps(child, quote)
    if node.rule == CANCELLED and node.role:
        name = node.grammar.labels[node.role].name
        article = "an" if name[0] in "aeiou" else "a"
        yield f"{quote.idle(node)} can be {article} {name}, but does not act here."
    elif step := _composition(node, quote):
        yield step


def _composition(node: Node, quote: _Quoter) -> str | None:
    """Fill in the rule's sentence, unless it only passes a label up past neutral words."""
    left, right = node.children or (node, node)  # a rule may complete a part that is alone
    kind = node.grammar.kinds.get(node.rule)
    passes_up = node.children and {left.label, right.label} == {node.label, node.grammar.neutral}
    if not kind or not kind.says or passes_up:
        return None
    operator, operand = (right, left) if right.is_operator else (left, right)
    winner, loser = (right, left) if right.polarity == node.polarity else (left, right)
    phrases = {"operator": operator, "operand": operand, "winner": winner, "loser": loser}
    phrases |= {"left": left, "right": right, "phrase": node}
    words = {
        "result": node.polarity,
        "opposite": OPPOSITE[node.polarity],
        "more_or_less": "less" if node.grammar.labels[node.label].strength == "reduced" else "more",
    }
    return PLACEHOLDER.sub(lambda name: words.get(name[1]) or quote(phrases[name[1]]), kind.says)
