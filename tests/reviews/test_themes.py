"""Terms, edits and files of themes, none of which depends on the theme encoder's weights."""

import json

import pytest

from semtree import SemtreeError, Themes
from semtree.core.passages import Passage
from semtree.reviews.themes.definitions import Definition, Meaning
from tests.reviews.marked import by_terms, counts, report_of

REVIEWS = [
    "The [staff] were {-rude}.",
    "{+Friendly} [staff]. The [staff] were {+helpful}.",
    "The [crew] was {-rude}.",
    "The [meals] were {-cold}.",
    "{-No} leg [room].",
    "The [legroom] is {-poor}.",
    "We were {-delayed three hours}.",
    "{-Delays} all day.",
]
FORMAT_1 = b"""{"format": 1, "themes": [
{"name": "Staff", "terms": ["the staff", "crew"], "hidden": false},
{"name": "Legs", "terms": ["leg room"]}, {"name": "Delays", "terms": ["delay"]},
{"name": "Food", "terms": ["soup"]}]}"""


def test_format_1_counts_by_terms_alone_in_any_inflection():
    themes = Themes.from_bytes(FORMAT_1)
    expected = {"Staff": (2, 1), "Legs": (2, 0), "Delays": (2, 0), "Food": (0, 0)}
    assert counts(report_of(REVIEWS, themes)) == expected
    assert Themes.from_bytes(themes.to_bytes()) == themes


def test_an_event_counts_beside_its_target_and_a_bare_opinion_takes_the_nearest_term():
    themes = by_terms("flight", "delay", "refund")
    reviews = [
        "The [flight] was {-delayed}.",
        "They {-refused} a refund.",
        "I got a refund, and am {-unhappy}.",
        "Our flight had {-filthy} [toilets].",
    ]
    found = report_of(reviews, themes)
    assert [found.theme(d.name).all_rows.tolist() for d in themes] == [[0], [0], [1]]


def test_a_general_term_takes_only_what_no_other_term_does():
    themes = Themes([Definition("Us", ("app",), general=True, by_name=False), ("Speed", ["slow"])])
    found = report_of(["This [app] is {-slow}.", "This [app] is {-awful}."], themes)
    assert [(t.name, t.all_rows.tolist()) for t in found.themes] == [("Speed", [0]), ("Us", [1])]


def test_a_term_wins_over_meaning_and_over_a_move():
    report = report_of(REVIEWS, Themes(["Staff", ("Team B", ["staff"])]))
    assert report.theme("Team B").all_rows.tolist() == [0, 1]
    with pytest.raises(SemtreeError, match="a term always wins"):
        report.move(report.quotes("Team B")[0], "Staff")


def test_edits():
    report = report_of(REVIEWS, Themes.from_bytes(FORMAT_1))
    themes = report.definitions.merged("Legs", "Delays").renamed("Legs", "Flight")
    themes = themes.split("Staff", ["crews"]).hiding("Food")
    assert counts(report.with_themes(themes)) == {
        "Flight": (4, 0),
        "Staff": (1, 1),
        "Crews": (1, 0),
    }
    assert report.with_themes(themes).definitions == themes
    moved = report.with_themes(themes.with_terms("Flight", ["Staff"]))
    assert (counts(moved)["Flight"], "Staff" in moved.definitions) == ((5, 1), False)


def test_a_renamed_or_merged_theme_keeps_its_meanings():
    themes = Themes([Definition("Bags", description="lost luggage"), "Fees"])
    edited = themes.renamed("Bags", "Team B").merged("Team B", "Fees")
    assert edited["Team B"].meanings == (Meaning("Bags: lost luggage"), Meaning("Fees"))


def test_a_file_keeps_everything_and_a_report_serves_as_one():
    quote = Passage("It was “late”.", (7, 13), (0, 2))
    themes = Themes(
        [Definition("Café", ("tea",), examples=(quote,)), Definition("Lyft", rival=True), "Fees"]
    )
    themes = themes.renamed("Café", "Drinks").with_moved("Fees", quote).hiding("Fees")
    assert Themes.from_bytes(themes.to_bytes()) == themes
    report = report_of(REVIEWS, themes)
    content = json.dumps(report.to_dict(), indent=2).replace("\n", "\r\n").encode("utf-8-sig")
    assert Themes.from_bytes(content) == report.definitions


def test_format_2_needs_only_names():
    content = b'{"format": 2, "themes": ["Fees", {"name": "Bags", "examples": ["Lost it"]}]}'
    assert [theme.meanings for theme in Themes.from_bytes(content)] == [
        (Meaning("Fees"),),
        (Meaning("Bags", (Passage("Lost it"),)),),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Delays: late flight\n\n Baggage \n",
        'Theme\tDescription\r\nDelays\t"late flight"\t\r\n\t\r\nBaggage\t\r\n',
    ],
)
def test_headings_are_typed_or_pasted(text):
    expected = Themes([Definition("Delays", description="late flight"), "Baggage"])
    assert Themes.from_headings(text) == expected


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("{", "not valid JSON"),
        ("[]", 'no list of "themes"'),
        ('{"format": "2", "themes": []}', "write 2 there"),
        ('{"format": 3, "themes": []}', "upgrade"),
        ('{"themes": [{"name": "A", "terms": "a"}]}', 'theme 1: "terms"'),
        ('{"themes": [{"name": "A", "terms": [1]}]}', "valid string"),
        ('{"format": 2, "themes": [{"name": "A", "descripton": "a"}]}', "descripton"),
        ('{"themes": [{"name": " ", "terms": []}]}', "needs a name"),
        ('{"themes": [{"name": "A", "terms": ["?"]}]}', "1 to 4 words"),
        ('{"themes": [{"name": "A", "terms": ["the"]}]}', "could never match"),
        ('{"themes": [{"name": "A"}, {"name": "A"}]}', "already"),
        (
            '{"themes": [{"name": "A", "terms": ["bag"]}, {"name": "B", "terms": ["Bags"]}]}',
            "'A' and",
        ),
    ],
)
def test_a_bad_file_names_its_fault(content, cause):
    with pytest.raises(SemtreeError, match=rf"mine\.json.*{cause}"):
        Themes.from_bytes(content.encode(), "mine.json")


@pytest.mark.parametrize("reviews", [[""], ["Nothing to say."], ["[Zqxj] is {-bad}."]])
def test_a_file_without_themes_still_has_a_report(reviews):
    report = report_of(reviews)
    assert counts(report) == {}
    assert "No theme was found" in report.to_html()
    assert report.to_dict()["complaints"] == []


def test_complaints_of_equal_size_share_their_place():
    reviews = ["A {-bad} [lid]."] * 3 + ["A {-bad} [price]."] * 3 + ["A {-bad} [website]."] * 2
    findings = report_of(reviews, by_terms("lid", "price", "website")).findings
    assert [finding.text.partition(" is")[0] for finding in findings] == [
        "The joint largest complaint",
        "The joint largest complaint",
        "The third largest",
    ]
