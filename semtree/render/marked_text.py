"""A review as it was written, with its opinions and asides marked in place."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from semtree.core.results.explanation import Explanation, Node, SentenceExplanation
from semtree.core.results.opinions import Opinion
from semtree.render.numbers import signed
from semtree.render.palette import class_colour, css_colours
from semtree.render.reasoning import compromise, deciding_step
from semtree.util.quoting import in_html, shortened


class _Mark(NamedTuple):
    start: int
    end: int
    kind: str  # "praise", "complaint", "request" or "aside"
    note: str
    node: Node


_CLASSES = {"praise": "positive", "aside": "neutral"}  # the other kinds are negative


def marked_text_html(explanation: Explanation) -> str:
    """Return the text, and a line on the sentence that decided. A mark has its node's place."""
    sentences = (
        f'<span class="sentence" data-start="{sentence.start}" data-end="{sentence.end}">'
        f"<sup>{number}</sup>{''.join(_pieces(sentence))}</span>"
        for number, sentence in enumerate(explanation.sentences, 1)
    )
    return f'<p class="sentences marks">{" ".join(sentences)}</p>{_decision_html(explanation)}'


def _decision_html(explanation: Explanation) -> str:
    if compromise(explanation):  # no one sentence decided, as the notices say
        return ""
    leading = explanation.leading_sentence
    number = explanation.sentences.index(leading) + 1
    verb = "weighs most" if leading.label == "neutral" else "decided"
    return (
        f'<p class="decision"><b>Sentence {number} {verb}</b>, with {leading.weight:.0%} of the '
        f"weight. {in_html(deciding_step(explanation))}</p>"
    )


def _pieces(sentence: SentenceExplanation) -> Iterator[str]:
    """Where marks overlap, the shared words go to the one that ends first."""
    targets = sorted({(o.target.start, o.target.end) for o in sentence.opinions if o.target})

    def text(start: int, end: int) -> str:
        return sentence.tree.text[start - sentence.start : end - sentence.start]

    def with_targets(start: int, end: int) -> Iterator[str]:
        for first, last in targets:
            if start <= first and last <= end:
                yield f"{in_html(text(start, first))}<u>{in_html(text(first, last))}</u>"
                start = last
        yield in_html(text(start, end))

    position = sentence.start
    for end, group in groupby(sorted(_marks(sentence), key=lambda m: m.end), lambda m: m.end):
        marks = list(group)
        start, kind, node = max(position, min(m.start for m in marks)), marks[0].kind, marks[0].node
        start = end - len(text(start, end).lstrip())
        yield from with_targets(position, start)
        colours = css_colours(class_colour(_CLASSES.get(kind, "negative")))
        yield (
            f'<span class="mark {kind}" style="{colours}" '
            f'data-start="{node.start}" data-end="{node.end}">{"".join(with_targets(start, end))} '
            f"<small>{in_html('; '.join(mark.note for mark in marks))}</small></span>"
        )
        position = end
    yield from with_targets(position, sentence.end)


def _marks(sentence: SentenceExplanation) -> Iterator[_Mark]:
    by_place: dict[tuple[int, int], list[Opinion]] = {}
    for opinion in sentence.opinions:  # one with several targets occurs once for each
        by_place.setdefault((opinion.start, opinion.end), []).append(opinion)
    for place, (opinion, *others) in by_place.items():
        kind = "praise" if opinion.label == "positive" else "complaint"
        kind = "request" if opinion.kind == "request" else kind
        targets = ", ".join(shortened(o.target.text, 30) for o in (opinion, *others) if o.target)
        about = f" · {targets}" if targets else ""
        yield _Mark(*place, kind, f"{kind} {signed(opinion.strength)}{about}", opinion.node)
    for aside in sentence.asides:
        yield _Mark(aside.start, aside.end, "aside", f"set aside: {aside.reason}", aside.node)
