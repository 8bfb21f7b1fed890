"""Placing by meaning, on plain cases that any usable theme encoder must get right."""

import json

import numpy as np
import pytest
import torch

from semtree import SemtreeError, Themes
from semtree.core.passages import Passage
from semtree.nn.theme_encoder import ADAPTER, NAMES, ThemeEncoder
from semtree.reviews.formats import workbook
from semtree.reviews.scoring.embedding import heading_vectors
from semtree.reviews.themes.theme_names import theme_name
from semtree.training.themes.examples import Domain, ThemedOpinion
from semtree.training.themes.tuning import ThemeRecipe, tune
from semtree.util import paths
from tests.reviews.marked import counts, report_of

SUBJECTS = {
    "Staff": ["The [crew] were {-rude}.", "A {-rude} [attendant].", "{+Friendly} [staff]."],
    "Food": ["The [meal] was {-cold}.", "My [dinner] was {-stone cold}.", "A {+tasty} [lunch]."],
    "Delays": [
        "We {-took off three hours late}.",
        "The [flight] was {-delayed}.",
        "We {+landed on time}.",
    ],
    "Price": ["The [fare] is {-too high}.", "{-Expensive} [tickets].", "It was {+cheap}."],
}
GENERAL = ["I {+love} it.", "{+Highly recommended}."]
REVIEWS = [*(review for own in SUBJECTS.values() for review in own), *GENERAL]
ROWS = [[0, 1, 2], [3, 4, 5], [6, 7, 8], [9, 10, 11]]


@pytest.fixture(scope="module")
def coded():
    return report_of(REVIEWS, Themes(SUBJECTS))


def test_names_alone_place_opinions(coded):
    assert [coded.theme(name).all_rows.tolist() for name in SUBJECTS] == ROWS
    assert coded.theme("Overall").all_rows.tolist() == [12, 13]


def test_the_same_point_in_other_words_is_one_issue(coded):
    (issue,) = (issue for issue in coded.complaints if issue.theme == "Staff")
    assert (issue.rows.tolist(), "rude" in issue.name) == ([0, 1], True)


def test_an_issue_has_a_common_name_only_if_its_reviewers_use_the_words():
    late = [f"Our [flight] was {{-delayed by {hours} hours}}." for hours in (2, 3, 5)]
    assert report_of(late, Themes(["Delays"])).complaints[0].name == "flight delayed"
    by_boat = [review.replace("flight", "ferry") for review in late]
    assert "flight" not in report_of(by_boat, Themes(["Delays"])).complaints[0].name


def test_opinions_that_share_no_subject_are_no_theme():
    odd = ["kettle", "lawyer", "tunnel", "violin", "carrot", "ladder", "pension", "glacier"]
    passages = [Passage(f"The {noun} is odd", (8 + len(noun), 11 + len(noun))) for noun in odd]
    elsewhere = -heading_vectors(["price"])[0]
    assert theme_name(passages, elsewhere, frozenset()) is None
    lids = [Passage("The lids are odd", (13, 16), (4, 8))] * 3
    assert theme_name(lids, elsewhere, frozenset()) == "Lids"
    assert theme_name(lids, elsewhere, frozenset({"lid"})) is None


def test_the_first_page_lists_only_requests_that_are_common():
    asking = ["{?Please add a dark mode}."] * 2
    assert "dark mode" in report_of([*asking, *GENERAL]).to_html().split("What changed")[0]
    report = report_of([*asking, *GENERAL * 250], Themes(["Display"]))
    assert "No one request is common." in report.to_html()
    assert report.requests[0].reviews == 2


def test_themes_are_proposed_and_count_another_file_in_the_same_way():
    found = report_of(REVIEWS * 2)
    saved, names = Themes.from_bytes(found.definitions.to_bytes()), list(counts(found))
    assert ROWS[1] in [theme.all_rows[:3].tolist() for theme in found.themes]
    assert counts(found.with_themes(saved)) == counts(found)
    later = report_of([*REVIEWS * 2, *["The [battery] {-drains in an hour}."] * 20], saved)
    for name in names:
        assert [row for row in later.theme(name).all_rows if row < 28] == [
            *found.theme(name).all_rows
        ]


def test_what_a_codebook_lacks_fits_nowhere_or_is_new():
    themes = Themes(["Food"])
    once = report_of([*SUBJECTS["Food"], "The [app] {-crashes at login}."], themes)
    assert once.to_dict()["unplaced"]["share"] == 0.25
    assert "(25%) fit no theme" in once.to_html()
    often = report_of([*SUBJECTS["Food"], *["The [app] {-crashes at login}."] * 5], themes)
    assert [(t.is_new, t.reviews) for t in often.themes] == [(True, 5), (False, 3)]


def test_praise_of_the_whole_is_not_counted_under_a_theme_of_its_field():
    themes = Themes(["Lectures", "Assignments", "Teachers", "Material", "Grading"])
    reviews = ["A {+very useful} [course].", "The [homework] was {-too hard}."]
    report = report_of(reviews, themes)
    assert report.theme("Overall").all_rows.tolist() == [0]
    assert report.theme("Assignments").all_rows.tolist() == [1]


def test_renaming_and_merging_change_no_placement(coded):
    themes = coded.definitions.renamed("Staff", "Team B").merged("Food", "Price")
    assert counts(coded.with_themes(themes)) == {"Team B": (2, 1), "Food": (4, 2), "Delays": (2, 1)}


def test_a_move_takes_those_like_it_and_is_kept():
    reviews = [*REVIEWS, "The [meal] was {-very cold}."]
    report = report_of(reviews, Themes([*SUBJECTS, "Heating"]))
    after, moved = report.move(report.quotes("Food")[0], "Heating")
    assert {3, 14} <= {quote.row for quote in moved} <= {3, 4, 14}
    assert counts(report_of(reviews, Themes.from_bytes(after.definitions.to_bytes()))) == counts(
        after
    )


def test_neither_a_rival_nor_the_product_is_a_theme():
    about = ["It is {+better than Quib}.", "I think [Quib] is {-awful}.", "I {+love} [Zorp]."]
    report = report_of([*REVIEWS, *about * 4])
    assert [(rival.name, rival.reviews) for rival in report.rivals] == [("Quib", 8)]
    _, row = workbook.to_sheets([report])["rivals"]
    assert (row[0], row[4]) == ("Quib", 8)
    assert not [theme for theme in report.themes if theme.name in ("Quib", "Zorp")]


def test_an_embedding_does_not_depend_on_its_batch():
    encoder, passage = ThemeEncoder.load(paths.THEME_ENCODER), Passage("Clean but loud.", (0, 5))
    others = [
        Passage("A much longer sentence, about something else."),
        passage._replace(opinion=(10, 14)),
    ]
    together = encoder.embed([*others, passage])
    assert np.allclose(encoder.embed([passage])[0], together[2], atol=1e-4)
    assert together[1] @ together[2] < 0.95


@pytest.mark.slow
def test_tuning_draws_opinions_to_their_headings(tmp_path):
    texts = {"apples": "The door was stuck.", "pears": "The window was open."}
    examples = [
        ThemedOpinion(Passage(f"{text} {n}", (4, 8)), name, name)
        for name, text in texts.items()
        for n in range(5)
    ]
    recipe, domains = ThemeRecipe(steps=15, batch_size=6, learning_rate=3e-3), [Domain(examples)]
    assert tune(domains, domains, recipe, torch.device("cpu"), tmp_path) == 100
    with pytest.raises(SemtreeError, match="already holds a theme encoder"):
        tune(domains, domains, recipe, torch.device("cpu"), tmp_path)
    encoder = ThemeEncoder.load(tmp_path)
    vectors = encoder.theme_projection(
        torch.from_numpy(encoder.embed(list(map(Passage, [*texts, *texts.values()]))))
    )
    assert (vectors[2:] @ vectors[:2].T).argmax(dim=1).tolist() == [0, 1]
    assert json.loads((tmp_path / NAMES).read_text())["themes"] == dict.fromkeys(texts, 1)
    assert (tmp_path / ADAPTER).stat().st_size < 1_400_000
