"""How well themes and issues match the labels of two domains that nothing was tuned on."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import timing
from scipy.optimize import linear_sum_assignment

import semtree
from semtree import store
from semtree.corpora.reading import Corpora

DOMAINS = ("tyres", "social_app")
# These labels are of the thing as a whole or of its rivals, which a report keeps apart.
NO_SUBJECT = {None, "general", "loyalty", "recommendation", "rivals"}
Codes = set[tuple[int, str]]  # reviews, each with a polarity


def labelled(rows: list[dict[str, Any]], field: str) -> list[Codes]:
    """Return the codes of each theme or issue that two or more reviews have."""
    found: Mapping[Hashable, Codes] = defaultdict(set)
    for at, row in enumerate(rows):
        for mark in row["marks"]:
            if mark["theme"] not in NO_SUBJECT:
                found[mark[field]].add((at, "positive" if mark["score"] > 0 else "negative"))
    return [codes for codes in found.values() if len(codes) > 1]


def matched_f1(ours: Iterable[Codes], theirs: list[Codes]) -> float:
    """Pair the groups one to one in the best way, and return the F1 of their codes."""
    found = list(ours)
    shared = [[len(mine & other) for mine in found] for other in theirs]
    pairs = zip(*linear_sum_assignment(shared, maximize=True), strict=True)
    return 200 * sum(shared[a][b] for a, b in pairs) / sum(map(len, (*found, *theirs)))


def figures(rows: list[dict[str, Any]], model: semtree.Model) -> dict[str, float]:
    report = semtree.report([row["text"] for row in rows], model)
    themes = [theme for theme in report.themes if not theme.general]
    by_theme = ({(int(at), s) for s, own in t.rows.items() for at in own} for t in themes)
    by_issue = ({(int(at), i.label) for at in i.rows} for t in themes for i in t.issues)
    return {
        "theme_f1": matched_f1(by_theme, labelled(rows, "theme")),
        "issue_f1": matched_f1(by_issue, labelled(rows, "issue")),
    }


def main() -> None:
    parser = timing.with_data(timing.arguments(__doc__, repeats=1))
    parser.add_argument("--model", default=store.DEFAULT_MODEL)
    args = parser.parse_args()
    model, found = semtree.Model.load(args.model), dict[str, float]()
    for domain in DOMAINS:
        rows = Corpora(args.data).records(f"feedback/{domain}_dev", "text", "marks")
        found |= {f"{domain}_{name}": value for name, value in figures(rows, model).items()}
    timing.report(found, as_json=args.json)


if __name__ == "__main__":
    main()
