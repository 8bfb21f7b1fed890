import pytest

from semtree import Lexicon, PinLabel, SemtreeError, SwitchOff
from semtree.web.links import Link


def test_a_link_restores_everything():
    edits = (PinLabel(0, 3, "+"), PinLabel(4, 9, "P-"), SwitchOff("negation"))
    link = Link(
        "50% & a+b =\n“é” 😀 #1", "bert", edits, Lexicon({":(": "N", "rip off": "-"}), 0, True
    )
    assert Link.from_query(link.to_query(), "bilstm") == link


def test_format_1():
    query = "v=1&text=Not+bad&model=bert&edit=0-3%3AO&edit=off%3Aconflict&entry=bad%3AP"
    edits = (PinLabel(0, 3, "O"), SwitchOff("conflict"))
    assert Link.from_query(query, "bilstm") == Link("Not bad", "bert", edits, Lexicon({"bad": "P"}))
    assert Link.from_query("text=Fine&utm_source=x", "bilstm") == Link("Fine", "bilstm")
    assert Link.from_query("", "bilstm") is None


def test_a_long_text_has_no_link():
    assert Link("word " * 5_000, "bilstm").to_query() is None


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("v=2", "newer"),
        ("edit=0-3", "damaged"),
        ("edit=0-3:(Z)", "not a label"),
        ("entry=a", "missing"),
        ("sentence=0", "not the number of a sentence"),
    ],
)
def test_a_bad_link(query, message):
    with pytest.raises(SemtreeError, match=message):
        Link.from_query(f"text=a&{query}", "bilstm")


def test_only_the_entries_of_the_text_go_into_its_link():
    lexicon = Lexicon({"rip off": "N", "rip": "P", "secret": "P"})
    assert lexicon.used_in("They ripped-off us.") == {"rip off": "N"}
    assert lexicon.updated({"Rip-off": "P"}) == {"rip": "P", "secret": "P", "rip-off": "P"}
