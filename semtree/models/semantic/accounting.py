"""An exact account of a verdict's log-odds against the runner-up.

The log partition of a class is its trees' expected score plus their entropy. So the difference
between two classes is a sum over parts: each part's score, times how much more often it occurs
in the trees of one class than in those of the other.
"""

import math
from collections import defaultdict
from collections.abc import Iterator

import torch

from semtree.chart import Potentials, TreeDistribution
from semtree.core.grammar.definition import CANCELLED, CLASSES, WORD
from semtree.core.results.account import Account, Contribution
from semtree.core.results.explanation import Explanation, Verdict
from semtree.models.semantic.decoding import SentenceInText
from semtree.nn.heads.pooling import FLOOR


def sentence_account(
    trees: TreeDistribution, passage: SentenceInText, verdict: Verdict
) -> Account | None:
    pair = [CLASSES.index(label) for label in (verdict.label, verdict.runner_up)]
    totals = trees.class_scores[0, pair]
    if not verdict.probabilities[verdict.runner_up] or totals.isinf().any():
        return None
    ours, theirs = (
        trees.marginals(trees.rooted_in(torch.tensor([at], device=totals.device))) for at in pair
    )
    more = ours.with_parts(*(a - b for a, b in zip(ours.parts, theirs.parts, strict=True)))
    parts = list(_parts(trees.potentials, more, passage))
    entropy = float(totals[0] - totals[1]) - math.fsum(part.value for part in parts)
    return _closed(verdict, [*parts, Contribution("entropy", entropy)])


def document_account(explanation: Explanation) -> Account | None:
    """Each sentence gives its weight times its own log-odds, from floored probabilities."""
    a, b = explanation.label, explanation.runner_up
    if not explanation.probabilities[b]:
        return None
    parts = []
    for s in explanation.sentences:
        odds = (s.probabilities[a] + FLOOR) / (s.probabilities[b] + FLOOR)
        value = s.weight * math.log(odds)
        parts.append(Contribution("sentence", value, s.tree.text, s.start, s.end))
    return _closed(explanation, parts)


def _closed(verdict: Verdict, parts: list[Contribution]) -> Account:
    """What the parts leave is the work of the fitted temperature and neutral bias."""
    ours, theirs = (verdict.probabilities[x] for x in (verdict.label, verdict.runner_up))
    log_odds = math.log(ours) - math.log(theirs)
    calibration = Contribution("calibration", log_odds - math.fsum(p.value for p in parts))
    return Account(verdict.label, verdict.runner_up, log_odds, (*parts, calibration))


def _parts(scores: Potentials, more: Potentials, passage: SentenceInText) -> Iterator[Contribution]:
    def placed(kind: str, value: float, first: int, last: int) -> Contribution:
        start, end = passage.words[first].start, passage.words[last].end
        return Contribution(kind, value, passage.text[start:end], start, end)

    # A forbidden part occurs in no tree.
    word, unary, node, side, binary = (part[0].nan_to_num(neginf=0.0) for part in scores.parts)
    by_word = (more.word[0] * word).sum(-1) + (more.side[0] * side).sum((1, 2))
    yield from (placed("word", value, at, at) for at, value in enumerate(by_word.tolist()))
    # What a span scores in every class alike says nothing of its label: it only favours the span.
    plain = sorted(scores.grammar.index[label] for label in scores.grammar.plain.values())
    level = node[..., plain].sum(-1) / scores.node[0][..., plain].isfinite().sum(-1).clamp(min=1)
    by_span = (more.node[0] * (node - level[..., None])).sum(-1).tolist()
    for i in range(len(by_span)):
        yield placed("context", by_span[i][i], i, i)
        yield from (placed("phrase", by_span[i][j], i, j) for j in range(i + 1, len(by_span)))
    by_kind: defaultdict[str, float] = defaultdict(float)
    values = (more.binary[0] * binary).tolist() + (more.unary[0] * unary).tolist()
    for rule, value in zip(scores.grammar.rules, values, strict=True):
        # Keeping a role and cancelling it are the two sides of one choice.
        by_kind[CANCELLED if rule.kind == WORD else rule.kind] += value
    yield from (Contribution("rule", value, kind) for kind, value in by_kind.items())
    yield Contribution("bracketing", float((more.node[0].sum(-1) * level).sum()))
