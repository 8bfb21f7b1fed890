import random
from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd
import pytest

import semtree
from semtree import SemtreeError
from semtree.reviews.report import search
from semtree.reviews.report.agreement import agrees
from semtree.reviews.report.breakdowns import by_period, by_value
from semtree.reviews.report.checking import draw_sample, precision
from semtree.reviews.report.findings import rating_words
from semtree.reviews.report.selection import Selection
from semtree.reviews.report.statistics import Estimate, effects_on, net_sentiment
from semtree.tables.ratings import read_rating
from tests.reviews.marked import by_terms, report_of, review_of

SUBJECTS = ("seat", "wifi", "coffee", "refund")


def drawn(seed, *, planted, **options):
    """600 reviews. Planted: wifi worsens, seats improve, Leeds has bad coffee,
    and refunds cost two stars.
    """
    rng, reviews = random.Random(seed), []
    columns = {"date": [], "branch": [], "stars": []}
    for at in range(600):
        month, branch = 1 + at // 50, rng.choice(["York", "Leeds", "Hull"])
        chances = dict.fromkeys(SUBJECTS, 0.1) | {"seat": 0.35}
        if planted:
            chances |= {
                "seat": 0.05 if month > 10 else 0.35,
                "wifi": 0.4 if month > 10 else 0.05,
                "coffee": 0.3 if branch == "Leeds" else 0.05,
            }
        faults = [subject for subject in SUBJECTS if rng.random() < chances[subject]]
        reviews.append("".join(f"The [{s}] was {{-bad}}. " for s in faults) + "{+Fine}.")
        columns["date"].append(f"2026-{month:02}-{rng.randint(1, 28):02}")
        columns["branch"].append(branch)
        columns["stars"].append(rng.randint(3, 5) - 2 * (planted and "refund" in faults))
    return report_of(reviews, by_terms(*SUBJECTS), **columns, **options)


def test_a_difference_in_ratings_that_may_be_none_is_not_stated():
    rating = report_of(["A {-bad} [lid].", "A {+good} [lid]."], stars=["1", "5"]).rating
    assert rating_words(Estimate(-0.5, -0.8, -0.2), rating).startswith("are rated 0.5 stars lower")
    assert rating_words(Estimate(-0.1, -0.4, 0.2), rating).startswith("are not clearly rated lower")


def test_planted_patterns_are_found_and_lead_to_their_reviews():
    report = drawn(0, planted=True)
    found = {f.kind: f for f in reversed(report.findings)}
    assert {kind: f.selection.theme for kind, f in found.items()} == {
        "complaint": "Seat",
        "rating": "Refund",
        "rising": "Wifi",
        "falling": "Seat",
        "group": "Coffee",
    }
    assert "Where branch is “Leeds”" in found["group"].text
    assert "from 2026-11 on" in found["rising"].text
    rows = report.rows(found["rising"].selection).tolist()
    assert rows == [row for row in range(500, 600) if "wifi" in report.scored[row][0]]
    effects = report.rating_effects
    assert effects["Refund"].low < -2 < effects["Refund"].high < -1.5
    assert effects["Seat"].low < 0 < effects["Seat"].high


def test_chance_seldom_makes_a_finding():
    reports = [drawn(seed, planted=False) for seed in range(10)]
    assert sum(f.kind not in ("complaint", "praise") for r in reports for f in r.findings) <= 2
    assert "No real change" in next(r for r in reports if not r.change.real).to_html()


@pytest.mark.parametrize(
    ("compare", "kinds"),
    [
        (("2026-Q3", "2026-Q4"), {"Wifi": "rising", "Seat": "falling"}),
        (("2026-Q1", "2026-Q2"), {}),
        (("Leeds", "York"), {"Coffee": "falling"}),
    ],
)
def test_two_periods_or_groups_are_compared(compare, kinds):
    report = drawn(0, planted=True, compare=compare)
    assert {found.selection.theme: found.kind for found in report.comparison.real} == kinds
    for found in report.comparison.differences:
        opened = (report.rows(report.comparison.selection(found, part)) for part in (0, 1))
        assert tuple(map(len, opened)) == found.counts


def test_an_issue_that_nobody_had_before_is_new():
    reviews = ["The [seat] was {-bad}."] * 80 + ["The [wifi] was {-bad}."] * 20
    dates = ["2026-01-13"] * 50 + ["2026-04-13"] * 50
    report = report_of(reviews, by_terms("seat", "wifi"), period="quarter", date=dates)
    found = {f.kind: f.text for f in report.findings}
    assert "“wifi was bad” are new: 40% of reviews from 2026-Q2 on" in found["new"]


def test_complaints_are_ranked_by_number_and_strength_and_requests_apart():
    reviews = ["The [lid] is {-loose}."] * 5 + ["The [wifi] is {!vile}."] * 4
    reviews += ["{?Please add a bigger} [spout]."] * 9
    report = report_of(reviews, by_terms("lid", "wifi", "spout"))
    found = [(issue.name, issue.reviews, issue.strength) for issue in report.complaints]
    assert found == [("wifi is vile", 4, 3), ("lid is loose", 5, 2)]
    assert [(i.name, i.reviews) for i in report.requests] == [("please add a bigger spout", 9)]


def test_a_checked_sample_gives_a_precision_with_its_interval():
    report = report_of(["The [lid] is {-loose}.", "A {+fine} [box]."] * 40, by_terms("lid", "box"))
    sample = draw_sample(report.scored, report.themes)
    assert (len(set(sample)), precision(sample)) == (50, None)
    assert all(placement.theme == ("Lid", "Box")[placement.row % 2] for placement in sample)
    found = precision([placement._replace(is_right=at < 40) for at, placement in enumerate(sample)])
    assert found.share == pytest.approx((0.8, 0.6696, 0.8876), abs=1e-4)
    assert (
        "precision of 80% (95% interval: 67% to 89%)"
        in replace(report, checked={0: found}).to_html()
    )


def test_the_interval_of_net_sentiment_covers_the_truth():
    draws = np.random.default_rng(0).multinomial(25, [0.6, 0.3, 0.1], 1_000)
    nets = [net_sentiment(good + both, bad + both, 25) for good, bad, both in draws]
    assert 0.93 < np.mean([net.low <= 0.3 <= net.high for net in nets]) < 0.98
    assert net_sentiment(2, 0, 2).low < 0


def test_other_themes_are_held_equal():
    cause, companion = np.arange(50), np.arange(10, 55)
    outcome = np.where(np.arange(200) < 50, 2.0, 5.0)
    effects = effects_on(outcome, [cause, companion])
    assert [round(effect.value, 6) for effect in effects] == [-3, 0]
    assert effects_on(outcome, [cause, cause]) == [None, None]


@pytest.mark.parametrize(
    ("title", "values", "names"),
    [
        ("shop", ["b", "a ", "a", ""], ["a", "b", "(empty)"]),
        ("nights", ["10", "9", "N/A", "9"], ["9", "10", "(empty)"]),
        ("price", ["10,5", "9,25"], ["9,25", "10,5"]),
        ("product_id", [str(1_000 + n) for n in range(60)], [str(1_000 + n) for n in range(60)]),
        ("votes", ["0"] * 570 + [str(n) for n in range(1, 31)], ["0", "1 to 30"]),
    ],
)
def test_groups(title, values, names):
    groups = by_value(title, values)
    assert groups.names == names
    assert groups.count(np.arange(len(values))).sum() == len(values)


@pytest.mark.parametrize(
    ("period", "names", "group_of"),
    [
        ("day", [f"2025-12-{n}" for n in (28, 29, 30, 31)] + ["2026-01-01"], [0, -1, 4]),
        ("week", ["week of 2025-12-22", "week of 2025-12-29"], [0, -1, 1]),
        ("month", ["2025-12", "2026-01"], [0, -1, 1]),
        ("quarter", ["2025-Q4", "2026-Q1"], [0, -1, 1]),
        ("year", ["2025", "2026"], [0, -1, 1]),
    ],
)
def test_periods(period, names, group_of):
    periods = by_period("date", [date(2025, 12, 28), None, date(2026, 1, 1)], period)
    assert (periods.names, periods.group_of.tolist()) == (names, group_of)


def test_the_period_suits_the_dates():
    daily = [date(2026, 1, day) for day in range(1, 29)] * 3
    monthly = [date(2026, month, 1) for month in range(1, 6)]
    assert [by_period("date", days).period for days in (daily, monthly)] == ["day", "month"]


def test_a_stray_date_makes_no_endless_chart():
    days = [date.min, date(2026, 1, 1), date.max]
    assert len(by_period("date", days, "day").names) == len(by_period("date", days).names) == 3


def test_what_is_left_out_is_named():
    dates = ["01/12/2026", "01/13/2026", "01/14/2026", "01/15/2026", "soon", ""]
    report = report_of(["{+Good}."] * 5 + [""], date=dates, stars=[5, 4, 0, 1, 2, 5])
    left_out, undated, stars = report.notes
    assert "1 with no text" in left_out
    assert "leave out 1 review without" in undated
    assert "'soon' in row 6" in undated
    assert "'0' in row 4" in stars
    assert report.agreement.accuracy == 0.5
    assert report.rows(Selection(groups=("2026-01-13",))).tolist() == [1]


def test_a_period_is_not_taken_for_a_group_of_the_same_name():
    years = {"date": ["2023-05-01", "2024-05-01", "2024-06-01"], "made": [2024, 2023, 2023]}
    report = report_of(["{+Good}."] * 3, None, period="year", by=["made"], **years)
    assert report.rows(Selection(groups=("2024",))).tolist() == [1, 2]
    assert report.rows(Selection(column=2, groups=("2024",))).tolist() == [0]
    for column, sizes in (None, [1, 2]), (2, [2, 1]):
        choices = replace(report.choices, compare=("2023", "2024"), compared_column=column)
        assert [part.reviews for part in report.of(report.file, choices).comparison.parts] == sizes


def test_a_neutral_verdict_leans_only_if_no_rating_is_neutral():
    polar, three = (read_rating("stars", list(stars), [2, 3, 4]) for stars in ("155", "153"))
    assert [agrees(polar, row, "neutral", 0.1) for row in range(3)] == [False, True, True]
    assert [agrees(three, row, "neutral", 0.1) for row in range(3)] == [False, False, True]


def test_ratings_on_other_scales():
    rating = read_rating("score", ["1", "10/10", "5,5", ""], range(2, 6))
    assert rating.classes == ["negative", "positive", "neutral", None]
    assert read_rating("label", ["yes", "no"], [2, 3]).numbers.tolist() == [100, 0]
    with pytest.raises(SemtreeError, match="'shop' does not hold ratings"):
        read_rating("shop", ["York", "Hull"], [2, 3])


def test_a_word_that_disagrees_with_the_ratings_is_suggested_with_its_effect():
    reviews = ["{-Sick}."] * 12 + ["{-Awful}."] * 30 + ["{+Great}."] * 30
    report = report_of(reviews, stars=[5] * 12 + [1] * 30 + [4, 5] * 15)

    def rescore(texts, lexicon):
        assert dict(lexicon) == {"sick": "P"}
        return [review_of("{+Sick}.")[1] for _ in texts]

    assert report.with_suggestions(rescore).suggestions == [
        ("sick", "positive", "negative", list(range(12)), 5.0, 1.0, 12, 12, 0, 12)
    ]
    unchanged = report.with_suggestions(lambda texts, _: [review_of("{-Sick}.")[1] for _ in texts])
    assert unchanged.suggestions == []


def test_boilerplate_gives_no_suggestion():
    reviews = [f"{{-Free}} sample | A {{+great}} day {n}." for n in range(12)]
    reviews += ["{-Awful}."] * 30 + ["{+Great}."] * 30
    report = report_of(reviews, stars=[5] * 12 + [1] * 30 + [4, 5] * 15)
    tried = []
    report.with_suggestions(lambda texts, lexicon: tried.append(lexicon))
    assert (len(report.scored.opinions), tried) == (72, [])


def test_search():
    scored = report_of(["{+Good}, {-bad}.", "", "{+GOOD}."]).scored
    found = [search.search(scored, kind) for kind in (search.MIXED, search.NOT_COUNTED)]
    assert (found, search.search(scored, search.ALL, "good")) == ([[0], [1]], [0, 2])


def test_a_surveys_other_questions_keep_their_checks(model):
    table = pd.DataFrame({"Best": ["Lovely staff."] * 4, "Worst": ["A dirty room."] * 4})
    check = object()
    report = replace(semtree.report(table, model, column=["Best", "Worst"]), checked={1: check})
    assert [question.precision for question in report.questions] == [None, check]
