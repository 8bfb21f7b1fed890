"""Lexicon files that are awkward, large, or made by a spreadsheet."""

import gzip

import pytest

from semtree import Lexicon, SemtreeError
from semtree.cli import main
from tests.tables.samples import FILES, workbook


def test_a_scale_from_one_to_five_loads_with_a_warning():
    lexicon = Lexicon.read(FILES / "lexicon_one_to_five.csv")
    assert lexicon == {"great": "P", "awful": "P"}
    (warning,) = lexicon.warnings
    assert "every number is positive, so" in warning
    assert "positive or zero" in Lexicon.from_bytes(b'{"great": 1, "awful": 0}').warnings[0]


@pytest.mark.parametrize("content", [b"great,2\nawful,-2", b"great,1\nfine,1", b"great,5\nawful,N"])
def test_other_scales_have_no_warning(content):
    assert Lexicon.from_bytes(content).warnings == ()


@pytest.mark.parametrize("command", [["explain", "Fine"], ["predict", str(FILES / "array.json")]])
def test_commands_show_the_warning(capsys, command):
    lexicon = str(FILES / "lexicon_one_to_five.csv")
    assert main([*command, "--lexicon", lexicon, "--model", "bilstm-paper"]) == 0
    assert f"semtree: warning: {lexicon}: every number is positive" in capsys.readouterr().err


def test_a_line_in_another_encoding_spoils_no_entry():
    assert "don't bother" in Lexicon.read(FILES / "lexicon_mixed_encoding.csv")


@pytest.mark.parametrize("header", ["word,count,score", "Term,sentiment_count,mean valence"])
def test_counts_are_not_scores(header):
    rows = b"great,40,2.5\nawful,12,-3\n"
    assert Lexicon.from_bytes(f"{header}\n".encode() + rows) == {"great": "P", "awful": "N"}
    with pytest.raises(SemtreeError, match="may hold counts"):
        Lexicon.from_bytes(rows)


@pytest.mark.parametrize("last", ["Total,-0.5", "Grand total:,2", "TOTAL,", "Sum,=SUM(B1:B2)"])
def test_a_total_row_is_no_entry(last):
    content = f"great,2.5\nawful,-3\n{last}\n".encode()
    assert Lexicon.from_bytes(content) == {"great": "P", "awful": "N"}


@pytest.mark.parametrize("last", ["total,-0.5", "Total,-1", "Total,negative"])
def test_the_word_total_can_be_an_entry(last):
    assert Lexicon.from_bytes(f"great,2.5\nawful,-3\n{last}\n".encode())["total"] == "N"


@pytest.mark.parametrize("role", ["Negative.", "\uff2e", "-\uff12", "(2.5)", "2-"])
def test_roles_as_people_type_them(role):
    assert Lexicon.from_bytes(f"great,P\nawful,{role}\n".encode())["awful"] == "N"


def test_an_entry_that_was_decoded_wrongly_is_mended():
    lexicon = Lexicon.from_bytes("donâ€™t bother,N\nclichÃ©,N".encode())
    assert lexicon == {"don't bother": "N", "cliché": "N"}


@pytest.mark.parametrize(
    "content",
    [
        workbook(Words=[["My words"], [], ["Role", "Word"], ["P", "café"], [-2, "rip off"]]),
        gzip.compress("café,P\nrip off,N".encode()),
        "sep=;\ncafé;1,5\nrip off;-2,0".encode(),
        "café\t1.5\t0.5\t[1, 2, 1, 2]\nrip off\t-2.0\t0.5\t[-2, -2, -1, -3]".encode(),
    ],
    ids=["workbook", "gzip", "announced", "with each rater's score"],
)
def test_any_table_can_be_a_lexicon(content):
    assert Lexicon.from_bytes(content) == {"café": "P", "rip off": "N"}


@pytest.mark.parametrize("sign", "\uff1d\uff0b\uff0d\uff20")
def test_full_width_formulas_are_guarded(sign):
    lexicon = Lexicon({f"{sign}1+1": "N", f"'{sign}2": "P"})
    content = lexicon.to_bytes("csv")
    assert content.decode().splitlines()[1] == f"'{sign}1+1,negative"
    assert Lexicon.from_bytes(content) == lexicon


def test_an_entry_has_a_longest_length():
    assert len(Lexicon({"word " * 200: "N"}).compiled()) == 1
    with pytest.raises(
        SemtreeError, match=r"99,999 characters, and the limit.* is 1,000"
    ) as caught:
        Lexicon({"word " * 20_000: "N"})
    assert len(str(caught.value)) < 200
