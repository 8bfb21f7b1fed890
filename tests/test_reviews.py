import pytest

import semtree
from semtree import Lexicon, Parse, render
from semtree.render.reasoning import deciding_rules
from semtree.reviews import overview, report
from semtree.reviews.opinions import opinions
from semtree.reviews.survey import Survey
from tests.trees import explanation_of

TEXTS = [
    "The zip is not reliable.",
    "The fabric is lovely, but the zips are terrible.",
    "I love the colour.",
    "",
    "The bass is sick. <script>alert(1)</script>",
    "The parcel arrived on Tuesday.",
]
NOT_GOOD = ("N", ("n't", "D"), ("good", "P"))


@pytest.fixture
def survey(model):
    found = Survey(TEXTS, model, semtree.load_parser())
    found.update(Lexicon())
    return found


@pytest.mark.parametrize(
    ("tree", "parse", "expected"),
    [
        (
            ("N", ("Lids", "O"), NOT_GOOD),
            "(S (NP (NNS Lids)) (VP (RB n't) (JJ good)))",
            [("negative", "not good", "lid")],
        ),
        (
            ("N", ("P", ("nice", "P"), ("box", "O")), ("N+", ("but", "+"), ("ugly", "N"))),
            "(S (NP (JJ nice) (NN box)) (CC but) (JJ ugly))",
            [("positive", "nice", "box"), ("negative", "ugly", "box")],
        ),
        (
            ("N", ("lid", "O"), ("N", ("fell", "O"), ("off", "N"))),
            "(S (NP (NN lid)) (VP (VBD fell) (RP off)))",
            [("negative", "fell off", "lid")],
        ),
        (
            ("N", ("too", "N"), ("small", "O")),
            "(ADJP (RB too) (JJ small))",
            [("negative", "too small", None)],
        ),
        (("O", ("if", "I"), ("good", "P")), "(SBAR (IN if) (JJ good))", []),
        (
            ("P", ("never", "D"), NOT_GOOD),
            "(X (RB never) (RB n't) (JJ good))",
            [("positive", "never not good", None)],
        ),
    ],
)
def test_opinions_follow_the_tree(tree, parse, expected):
    assert opinions(explanation_of(tree).sentences[0].tree, Parse.from_brackets(parse)) == expected


def test_a_negation_on_the_losing_side_decides_nothing():
    explanation = explanation_of(("P", NOT_GOOD, ("P+", ("but", "+"), ("fun", "P"))))
    assert deciding_rules(explanation.sentences[0].tree) == {"conflict", "priority", "word"}
    assert render.reason(explanation).startswith("Contrast: “but fun” (positive) outweighs")
    assert render.reason(explanation_of(("P", ("a", "O"), ("gem", "P")))) == "Positive word: “gem”."


def test_topics_lead_to_their_reviews(survey):
    worst = overview.topics(survey.reviews, "negative", things=True)[0]
    assert worst == ("zip", [0, 1], ["not reliable", "terrible"])
    praise = overview.topics(survey.reviews, "positive", things=False)
    assert praise == [("lovely", [1], ["fabric"]), ("love", [2], ["colour"])]


def test_search(survey):
    names = ("Decided by a negation", "Decided by a contrast", "Mixed: praise and complaint")
    assert [overview.search(survey.reviews, name) for name in names] == [[0], [1], [1]]
    sureness = [
        survey.reviews[r].confidence for r in overview.search(survey.reviews, "Least certain")
    ]
    assert (len(sureness), sureness) == (5, sorted(sureness))


def test_only_the_rows_that_hold_an_entry_are_read_again(survey):
    before = list(survey.reviews)
    survey.update(Lexicon({"sick": "P", "zip": "O"}))
    assert (survey.rescored, survey.former) == ([0, 1, 4], {4: "negative"})
    assert survey.reviews[2] is before[2]
    survey.update(Lexicon({"zip": "O"}))
    assert (survey.rescored, survey.former) == ([4], {4: "positive"})


def test_agreement_with_labels(survey):
    labels = ["negative", "positive", "positive", "positive", None, "neutral"]
    found = overview.agreement(survey.reviews, labels)
    assert (found.accuracy, found.mistakes) == (0.75, [1])
    assert found.confusion.loc["positive"].tolist() == [1, 0, 1]


def test_groups(survey):
    counts = overview.by_column(survey.reviews, ["10", "9", "10 ", "9", "", "9"])
    assert counts.T.to_dict("list") == {"9": [1, 1, 0], "10": [1, 0, 1], "(empty)": [1, 0, 0]}
    assert list(counts.index) == ["9", "10", "(empty)"]
    for values, groups in ((map(str, range(60)), 8), ((f"u{n}" for n in range(60)), 17)):
        counts = overview.by_column(survey.reviews * 10, list(values))
        assert counts.to_numpy().sum() == 50
        assert groups <= len(counts) <= 21
    votes = ["0"] * 570 + [str(20240100 + n) for n in range(30)]
    assert list(overview.by_column(survey.reviews * 100, votes).index) == [
        "0",
        "20240100 to 20240129",
    ]


@pytest.mark.parametrize(
    ("values", "firsts"),
    [
        (["2026-01-02", "2026-03-04T10:00:00Z", ""], ["2026-01-02"]),
        (["31-Jul-18", "1-Aug-18"], ["2018-07-31"]),
        (["01/02/2026", "25/03/2026"], ["2026-02-01"]),
        (["01/02/2026", "03/25/2026"], ["2026-01-02"]),
        (["01/02/2026", "03/04/2026"], ["2026-01-02", "2026-02-01"]),
        (["24/01/05", "24/02/06"], ["2024-01-05", "2005-01-24"]),
        (["2024-01-31T23:30-08:00"], ["2024-01-31"]),
        (["1.2.3", "2.1.10"], []),
        (["2024", "5", "t4"], []),
    ],
)
def test_dates_are_not_guessed_silently(values, firsts):
    assert [str(dates[0].date()) for dates in overview.read_dates(values).values()] == firsts


def test_the_report_stands_alone_and_keeps_text_as_text(survey):
    (dates,) = overview.read_dates([f"2026-0{n}-01" for n in range(1, 7)]).values()
    splits = {
        "<i>By</i>": overview.by_column(survey.reviews, ["<img src=x>"] * 6),
        "Over time": overview.over_time(survey.reviews, dates),
    }
    page = report.to_report(
        survey, "<iframe>", splits, {"<img>": overview.agreement(survey.reviews, ["positive"] * 6)}
    )
    assert "not reliable" in page
    assert "&lt;script&gt;" in page
    assert not [tag for tag in ("<script", "<img", "<iframe", "<i>", "http") if tag in page]
