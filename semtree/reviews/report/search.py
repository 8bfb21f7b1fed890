"""Find reviews of a kind: decided by a rule, mixed, uncertain or not counted."""

import numpy as np

from semtree.core.grammar.definition import Grammar
from semtree.reviews.scoring.scored import ScoredTexts

ALL = "All reviews"
MIXED = "Mixed: praise and complaint"
LEAST_CERTAIN = "Least certain"
NOT_COUNTED = "Empty, no answer, too long or not English"
_BY_RULE = "Decided by the rule: "


def kinds(scored: ScoredTexts, grammar: Grammar) -> list[str]:
    """Return the searches, with one for each kind of rule that is drawn and decides some review."""
    drawn = {name for name, own in grammar.kinds.items() if own.rules and own.drawn != "flattened"}
    by_rule = (_BY_RULE + rule for rule, _ in scored.rules.most_common() if rule in drawn)
    return [ALL, MIXED, LEAST_CERTAIN, NOT_COUNTED, *by_rule]


def search(scored: ScoredTexts, kind: str, containing: str = "") -> list[int]:
    """Return the rows of one of `kinds` that hold some text, in any letter case."""
    rows, counted = np.arange(len(scored)), scored.counted
    if kind == NOT_COUNTED:
        rows = np.setdiff1d(rows, counted)
    elif kind == LEAST_CERTAIN:
        rows = counted[np.argsort(scored.verdicts["confidence"][counted], kind="stable")]
    elif kind == MIXED:
        holders, is_positive = scored.opinions["row"], scored.opinions["is_positive"]
        rows = np.intersect1d(holders[is_positive], holders[~is_positive])
    elif kind != ALL:
        rule = kind.removeprefix(_BY_RULE)
        has_rule = np.array([bool(r.details and rule in r.details.rules) for _, r in scored])
        rows = counted[has_rule[counted]]
    if wanted := containing.strip().casefold():
        rows = rows[np.array([wanted in text.casefold() for text in scored.texts()])[rows]]
    return rows.tolist()
