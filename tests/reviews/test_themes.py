import json

import pytest

from semtree import SemtreeError, Themes
from tests.reviews.marked import counts, report_of

REVIEWS = [
    "The [staff] were {-rude}.",
    "{+Friendly} [staff]. The [staff] were {+helpful}.",
    "The [crew] was {-rude}.",
    "A {+friendly} [crew].",
    "The [food] was {-cold}.",
    "{+Tasty} [food].",
    "The [meals] were {-cold}.",
    "The [labs] are {-boring}.",
    "A {+useful} [lab].",
    "{-No} leg [room].",
    "The [legroom] is {-poor}.",
    "{+Good} [leg room].",
    "We were {-delayed three hours}.",
    "{-Delays} all day.",
    "RT [@someone] {-awful}. [https://example.org/a] is {-awful}. [RT] {-awful}.",
    "RT [@someone] {-awful}. [https://example.org/a] is {-awful}. [RT] {-awful}.",
    "{+Great}. I {+love} [it].",
    "{+Great}. I {+love} [it].",
]


@pytest.fixture(scope="module")
def report():
    return report_of(REVIEWS)


def test_inflections_compounds_synonyms_and_events_fall_together(report):
    assert {theme.name: (theme.all_rows.tolist(), theme.negative) for theme in report.themes} == {
        "Crew and staff": ([0, 1, 2, 3], 2),
        "Food": ([4, 5, 6], 2),
        "Labs": ([7, 8], 1),
        "Leg room": ([9, 10, 11], 2),
        "Delays": ([12, 13], 2),
    }


def test_an_event_counts_beside_its_target_and_a_bare_opinion_takes_the_nearest_term():
    themes = Themes([("Flights", ["flight"]), ("Delays", ["delay"]), ("Refunds", ["refund"])])
    reviews = [
        "The [flight] was {-delayed}.",
        "They {-refused} a refund.",
        "I got a refund, and am {-unhappy}.",
        "Our flight had {-filthy} [toilets].",
    ]
    found = report_of(reviews, themes)
    assert [found.theme(d.name).all_rows.tolist() for d in themes] == [[0], [0], [1]]


def test_a_light_noun_yields_and_a_negated_verb_names_its_theme():
    reviews = ["{-Poor} [selection] of wines.", "The wine [quality] is {+good}."]
    reviews += ["It {-doesn't work}.", "It {-will not work}.", "{+Works}."]
    assert counts(report_of(reviews)) == {"Not working": (2, 1), "Wines": (1, 1)}


def test_a_negated_verb_does_not_hide_the_other_large_terms_of_its_theme():
    refunds = ["They {-will not refund}.", "They {-did not refund}."] * 6
    payments = ["The [reimbursement] is {-slow}.", "A {-tiny} [reimbursement]."] * 2
    assert counts(report_of(refunds)) == {"Not refunding": (12, 0)}
    assert counts(report_of(refunds + payments)) == {"Refund and reimbursement": (16, 0)}


def test_a_negated_verb_that_praises_does_not_name_its_theme():
    reviews = ["It {+does not crash}."] * 3 + ["It {-crashes}."] * 3
    assert [theme.name[:5] for theme in report_of(reviews).themes] == ["Crash"]


def test_typical_quotes_come_first_from_reviews_with_the_same_verdict():
    reviews = ["The [lid] is {-loose}. A {+fine} [kettle]."] * 3 + ["The [lid] is {-bent}."]
    assert report_of(reviews).theme("Lid").typical_quotes("negative")[0].row == 3


def test_complaints_of_equal_size_share_their_place():
    reviews = ["A {-bad} [lid]."] * 3 + ["A {-bad} [price]."] * 3 + ["A {-bad} [website]."] * 2
    assert [finding.text.partition(" is")[0] for finding in report_of(reviews).findings] == [
        "The joint largest complaint",
        "The joint largest complaint",
        "The third largest",
    ]


def test_edits(report):
    themes = report.definitions.merged("Food", "Labs").renamed("Food", "Catering")
    themes = themes.split("Crew and staff", ["crews"]).hiding("Delays")
    assert counts(report.with_themes(themes)) == {
        "Catering": (3, 2),
        "Leg room": (2, 1),
        "Crew and staff": (1, 1),
        "Crews": (1, 1),
    }
    assert report.with_themes(themes).definitions == themes
    moved = report.with_themes(themes.with_terms("Catering", ["Staff"]))
    assert (counts(moved)["Catering"], "Crew and staff" in moved.definitions) == ((4, 3), False)


def test_saved_themes_count_another_file_in_the_same_way(report, tmp_path):
    report.definitions.save(path := tmp_path / "themes.json")
    assert json.loads(path.read_text())["format"] == 1
    assert counts(report_of(REVIEWS, Themes.read(path))) == counts(report)
    later = report_of(
        [*REVIEWS, *["The [food trolley] is {-loud}.", "The [wifi] is {-slow}."] * 9],
        Themes.read(path),
    )
    assert counts(later) == counts(report) | {"Food": (11, 1), "Wifi": (9, 0)}
    assert [theme.name for theme in later.themes if theme.is_new] == ["Wifi"]


def test_a_report_serves_as_a_file_of_themes(report):
    content = json.dumps(report.to_dict(), indent=2).replace("\n", "\r\n").encode("utf-8-sig")
    assert Themes.from_bytes(content) == report.definitions


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("{", "not valid JSON"),
        ("[]", 'no list of "themes"'),
        ('{"format": 2, "themes": []}', "upgrade"),
        ('{"themes": [{"name": "A", "terms": "a"}]}', "theme 1 needs"),
        ('{"themes": [{"name": "A", "terms": [1]}]}', "must be strings"),
        ('{"themes": [{"name": " ", "terms": []}]}', "needs a name"),
        ('{"themes": [{"name": "A", "terms": ["?"]}]}', "1 to 4 words"),
        ('{"themes": [{"name": "A", "terms": ["the"]}]}', "could never match"),
        ('{"themes": [{"name": "A", "terms": []}, {"name": "A", "terms": []}]}', "already"),
        (
            '{"themes": [{"name": "A", "terms": ["bag"]}, {"name": "B", "terms": ["Bags"]}]}',
            "'A' and",
        ),
    ],
)
def test_a_bad_file_names_its_fault(content, cause):
    with pytest.raises(SemtreeError, match=rf"mine\.json.*{cause}"):
        Themes.from_bytes(content.encode(), "mine.json")


def test_a_term_may_start_with_an_article():
    themes = Themes([("Staff", ["the staff"])])
    assert counts(report_of(REVIEWS, themes))["Staff"] == (1, 1)


@pytest.mark.parametrize("reviews", [[""], ["Nothing to say."], ["{+Great}.", "[Zqxj] is {-bad}."]])
def test_a_file_without_themes_still_has_a_report(reviews):
    report = report_of(reviews)
    assert (report.themes, report.to_dict()["themes"]) == ([], [])
    assert "No theme was found" in report.to_html()


ABOUT_AN_APP = [
    *["This [app] is {-awful}."] * 12,
    *["This [app] is {-slow}.", "I {+love} this [app].", "Its [icons] are {+lovely}."] * 3,
]


def test_the_thing_under_review_comes_last_and_takes_only_what_is_left():
    report = report_of(ABOUT_AN_APP)
    found = [(t.name, t.general, t.negative, t.positive) for t in report.themes]
    assert found == [
        ("Slow", False, 3, 0),
        ("Icons", False, 0, 3),
        ("In general: app", True, 12, 3),
    ]
    assert not any("app" in finding.text for finding in report.findings)


def test_a_general_theme_stays_so_in_a_file_and_in_a_report():
    report = report_of(ABOUT_AN_APP)
    for content in (report.definitions.to_bytes(), json.dumps(report.to_dict()).encode()):
        next_month = report_of(ABOUT_AN_APP[-3:]).with_themes(Themes.from_bytes(content))
        assert [(t.name, t.negative) for t in next_month.themes if t.negative] == [("Slow", 1)]


def test_a_much_used_name_is_general_but_a_capitalised_noun_is_not():
    names = ["It is [Zorpair] that is {-awful}."] * 12
    nouns = ["The [Wifi] is {-awful}.", "The [wifi] is {-bad}."] * 12
    found = {t.name: t.general for t in report_of(names + nouns).themes}
    assert found == {"Wifi": False, "In general: zorpair": True}


def test_terms_that_keep_the_same_company_fall_together(monkeypatch):
    reviews = [
        *["On my tablet the {-crashes} come when a level starts to load."] * 10,
        *["On my tablet the {-freezes} come when a level starts to load."] * 10,
        *["My card was billed twice, so the [refund] is {-late}."] * 300,
        *["They sing over every menu with {-loud} [music]."] * 300,
        *["Purple letters on red make an {-ugly} [font]."] * 300,
        *["After one hour of play it has {-drained} your [battery]."] * 300,
        *["Nobody answers mail at their {-rude} [helpdesk]."] * 300,
    ]
    assert {"crashes", "freezes"} <= {theme.terms[0] for theme in report_of(reviews).themes}
    monkeypatch.setattr("semtree.reviews.themes.merging._FEWEST_WORDS", 10)
    found = {frozenset(theme.terms) for theme in report_of(reviews).themes}
    assert found >= set(map(frozenset, [{"crashes", "freezes"}, {"refund"}, {"music"}]))
