import pytest

from semtree import Lexicon
from semtree.reviews.scoring.pipeline import Scorer
from semtree.reviews.scoring.scored import ScoredTexts
from semtree.reviews.themes.names import find_names
from semtree.reviews.themes.quotes import opening_of, quote_of
from semtree.tables.table import texts_in
from tests.reviews.marked import by_terms, embedded, report_of


def scored(*reviews):
    return ScoredTexts(zip(*embedded(reviews), strict=True))


@pytest.mark.parametrize(
    ("review", "quote"),
    [
        ("We flew. The seat was {+fine}. We landed.", "The seat was fine."),
        ("We flew. Any good? {-Hardly}. We landed.", "Any good? Hardly."),
        ("It looked {+clean}. Not so. We left.", "It looked clean. Not so."),
        ("It looked {+clean}. But not for long. We left.", "It looked clean. But not for long."),
        ("All was well. Until it {-broke}.", "All was well. Until it broke."),
        ("It cost $4.50 at first. But it {-broke}.", "It cost $4.50 at first. But it broke."),
        ("The cafÃ© wasnâ€™t {-open} &amp; we left.<br />", "The café wasn’t open & we left."),
    ],
)
def test_a_quote_has_what_its_sense_depends_on_and_no_debris(review, quote):
    assert quote_of(scored(review), 0).text == quote


def test_a_denial_is_quoted_with_the_view_that_it_denies(model):
    text = "We came by train. I expected a dirty room. It wasn't. We left on Monday."
    results = Scorer.for_report(model, Lexicon()).results([text])
    found = ScoredTexts(zip([text], results, strict=True))
    assert quote_of(found, 0).text == "I expected a dirty room. It wasn't."


def test_boilerplate_is_no_opinion_and_in_no_quote():
    reviews = [f"✅ Trip {{+Verified}} | Seat {n} was {{-hard}}." for n in range(5)]
    found = scored(*reviews, "{+Lovely} | we flew home.")
    texts = [quote_of(found, at).text for at in range(len(found.opinions))]
    assert texts == [*(f"Seat {n} was hard." for n in range(5)), "Lovely | we flew home."]
    assert opening_of(found, 0).text == "Seat 0 was hard."


def test_the_first_quote_is_from_a_review_with_the_same_verdict():
    reviews = ["The [lid] is {-loose}. A {+fine} [kettle]."] * 3 + ["The [lid] is {-loose}."]
    assert report_of(reviews, by_terms("lid", "kettle")).complaints[0].quotes[0].row == 3


def test_a_rival_is_a_name_that_is_compared_with():
    texts = [
        "I took Zorp to York.",
        "This app is cheaper than Quib.",
        "I like Zorp and the app.",
    ] * 5
    names = find_names(texts)
    assert names.rivals == ["Quib"]
    assert names.own >= {"zorp", "app"}


def test_half_an_emoji_is_no_question_mark():
    assert list(texts_in([["I love it \ud83d"]], 0)) == ["I love it \ufffd"]
