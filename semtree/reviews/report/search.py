"""Find reviews of a kind: decided by a rule, mixed, uncertain or not counted."""

from collections import Counter

from semtree.core.grammar import Grammar
from semtree.reviews.report.survey import Survey
from semtree.reviews.scoring.results import OK

ALL = "All reviews"
MIXED = "Mixed: praise and complaint"
LEAST_CERTAIN = "Least certain"
NOT_COUNTED = "Empty, too long or not English"
_BY_RULE = "Decided by the rule: "


def kinds(survey: Survey, grammar: Grammar) -> list[str]:
    """Return the searches, with one for each kind of rule that is drawn and decides some review."""
    used = Counter(rule for r in survey.results if r.details for rule in r.details.rules)
    drawn = {
        name for name, kind in grammar.kinds.items() if kind.rules and kind.drawn != "flattened"
    }
    by_rule = (_BY_RULE + rule for rule, _ in used.most_common() if rule in drawn)
    return [ALL, MIXED, LEAST_CERTAIN, NOT_COUNTED, *by_rule]


def search(survey: Survey, kind: str, containing: str = "") -> list[int]:
    """Return the rows of one of `kinds` that hold some text, in any letter case."""
    wanted, texts = containing.strip().casefold(), survey.texts
    results = {
        row: result
        for row, result in enumerate(survey.results)
        if not wanted or wanted in texts[row].casefold()
    }
    if kind == ALL:
        return list(results)
    if kind == NOT_COUNTED:
        return [row for row, result in results.items() if result.status != OK]
    details = {row: r.details for row, r in results.items() if r.details and r.status == OK}
    if kind == LEAST_CERTAIN:
        return sorted(details, key=lambda row: details[row].confidence)
    if kind == MIXED:
        return [row for row, d in details.items() if len({o.label for o in d.opinions}) > 1]
    return [row for row, d in details.items() if kind.removeprefix(_BY_RULE) in d.rules]
