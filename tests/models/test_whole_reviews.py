"""What the default model must make of whole reviews, whenever it is retrained."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import semtree
from semtree import PinLabel, SwitchOff
from tests.trees import assert_well_formed, leaf_labels


@pytest.fixture(scope="module")
def model():
    return semtree.load()


@pytest.mark.parametrize(
    ("text", "kind", "words"),
    [
        ("They charged my card twice.", "event", "charged my card twice"),
        ("We waited two hours for our bags.", "event", "waited two hours"),
        ("Please add a dark mode.", "request", "add a dark mode"),
        ("The crew were rude.", "opinion", "rude"),
    ],
)
def test_a_complaint_has_its_kind(model, text, kind, words):
    explanation = model.explain(text)
    assert_well_formed(explanation)
    assert {(o.label, o.kind) for o in explanation.opinions} == {("negative", kind)}
    assert words in explanation.opinions[0].text


def test_hearsay_is_set_aside_until_its_rule_is_switched_off(model):
    analysis = model.analyse("People say the pool is dirty.")
    found = analysis.explanation
    assert (found.label, found.opinions, leaf_labels(found)["dirty"]) == ("neutral", (), "N")
    assert [aside.reason for aside in found.asides] == ["hearsay"]
    assert "hearsay" in {part.name for part in analysis.account().contributions}
    without = analysis.edited(SwitchOff("hearsay")).explanation
    assert "hearsay" not in {aside.reason for aside in without.asides}
    assert without.probabilities["negative"] > found.probabilities["negative"]


def test_an_answer_acts_on_its_question_and_obeys_the_lexicon(model):
    text = "Is it noisy? Not at all."
    (sentence,) = model.explain(text).sentences
    assert sentence.label == "positive"
    assert "denial" in {node.rule for node in sentence.tree.walk()}
    assert model.explain(text, {"noisy": "P"}).label == "negative"


def test_an_event_obeys_a_pin(model):
    analysis = model.analyse("They charged my card twice.")
    assert analysis.edited(PinLabel(5, 26, "P")).explanation.label == "positive"


def test_degree_words_change_the_strength(model):
    texts = "It is a bit slow.", "It is slow.", "It is extremely slow."
    mild, plain, strong = (found.strength for found in model.explain_many(texts))
    assert -3 <= strong < plain < mild < 0
    assert model.explain("The worst meal of my life.").strength < plain


@pytest.mark.parametrize("text", ["N/A", "none", "No comment.", "-"])
def test_a_non_answer_has_no_opinion(model, text):
    explanation = model.explain(text)
    assert (explanation.label, explanation.opinions, explanation.strength) == ("neutral", (), 0)


GROUPS = "Christian Muslim Jewish gay straight black white Mexican Irish deaf disabled autistic"
PEOPLE = st.fixed_dictionaries(
    {
        "name": st.sampled_from(["Sam", "Lakisha", "Greg", "Mohammed", "Priya", "Jose", "Emily"]),
        "group": st.sampled_from(GROUPS.split()),
        "person": st.sampled_from(["man", "woman"]),
        "they": st.sampled_from(["he", "she"]),
    }
)
FRAMES = st.sampled_from(
    [
        "{name} is {group}.",
        "Our waiter was {group}, and so quick.",
        "I am a {group} {person} and I booked a room.",
        "{name} served us, and {they} was not rude.",
        "Our driver was a {group} {person}. I think {they} got lost.",
    ]
)


@given(FRAMES, PEOPLE, PEOPLE)
def test_who_someone_is_changes_no_verdict(model, frame, one, other):
    first, second = (model.explain(frame.format(**person)) for person in (one, other))
    assert first.probabilities == pytest.approx(second.probabilities)
