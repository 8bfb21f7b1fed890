from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from semtree import SemtreeError
from semtree.text import segment
from semtree.text.clean import mended
from semtree.text.language import probably_not_english
from semtree.text.segment import forms
from semtree.util.limits import MAX_CHARACTERS, MAX_SENTENCE_WORDS


def slices(text):
    return [[text[w.start : w.end] for w in words] for words in segment(text).sentences]


@pytest.mark.parametrize(
    "spelling",
    [
        "I don't",
        "I don’t",
        "I dont",
        "I DON'T",
        "I DONT",
        "I don&#39;t",
        "I don`t",
        "I do\u200bn't",
    ],
)
def test_spellings_of_a_contraction_read_alike(spelling):
    assert forms(spelling) == ("i", "do", "n't")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Late #neveragain #DontGo", "late # never again # do n't go"),
        ("#therapist #xqzvk #1", "# therapist # xqzvk # 1"),
        ("Great!!! Really?!", "great ! really ?"),
        ("arrived😍😍😍👍🏽", "arrived 😍 👍"),
        ("-not bad +great -5", "- not bad + great -5"),
        ("a well-made rip-off", "a well-made rip-off"),
        ("good,cheap.Bad lid", "good , cheap . bad lid"),
        ("see https://example.com/a?b=1&c=2.... ok", "see url ... ok"),
        ("fish &amp; chips &quot;ok&quot;", 'fish & chips " ok "'),
        ("<b>so</b> good<br />yes", "so good yes"),
        ("price < a tenner > nothing", "price < a tenner > nothing"),
        ("slow—but fine…", "slow -- but fine ..."),
        ("cafe\u0301 \uff27\uff2f\uff2f\uff24", "café good"),
        ("my ID from amazon.com :D", "my id from amazon.com :d"),
    ],
)
def test_forms(text, expected):
    assert forms(text) == tuple(expected.split())


def test_a_word_keeps_its_own_spelling():
    assert slices("It&#39;s \u200bBAD!!! 👨‍👩‍👧") == [["It", "&#39;s", "BAD", "!!!", "👨‍👩‍👧"]]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Mr. Lee paid $4.50. Fine.", ["Mr. Lee paid $4.50.", "Fine."]),
        ("Good<br /><br />bad", ["Good", "bad"]),
        ("Good screen\r\nBad keys", ["Good screen", "Bad keys"]),
        ("It is not\nworth it", ["It is not\nworth it"]),
        ("Lovely. 😍 Next one.", ["Lovely. 😍", "Next one."]),
        ('He left. "Why?" she said.', ["He left.", '"Why?"', "she said."]),
        ("I do not think\nI like it.", ["I do not think\nI like it."]),
        ("So am I. It was bad.", ["So am I.", "It was bad."]),
        ("Complaints? None.", ["Complaints? None."]),
        ("I feared noise. There wasn't. Good.", ["I feared noise. There wasn't.", "Good."]),
        ("Is it loud? Is it big? No.", ["Is it loud?", "Is it big? No."]),
    ],
)
def test_sentences(text, expected):
    assert [text[s[0].start : s[-1].end] for s in segment(text).sentences] == expected


def test_a_long_sentence_is_split_at_its_best_break_with_a_warning():
    text = "word " * 30 + "; " + "word " * 20 + ", " + "word " * 45
    document = segment(text)
    assert [len(words) for words in document.sentences] == [31, 66]
    assert "97 words" in document.warnings[0]


def test_nothing_is_lost_from_a_run_on():
    parts = slices("and on " * 500)
    assert sum(map(len, parts)) == 1000
    assert max(map(len, parts)) <= MAX_SENTENCE_WORDS


def test_a_list_is_one_sentence_with_a_leaf_for_each_word():
    document = segment(["It", "is", "n’t", "so-so", ".", "New York", "``"])
    (words,) = document.sentences
    assert [w.form for w in words] == ["it", "is", "n't", "so-so", ".", "new york", '"']
    assert document.text[words[5].start : words[5].end] == "New York"


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("", "empty"),
        (" \t\n", "empty"),
        ("<br />\u200b", "empty"),
        ([], "empty"),
        (["a", " "], "word 2"),
        (None, "not None"),
        (["a", 1], "list of words"),
        pytest.param("a" * (MAX_CHARACTERS + 1), "limit is 200,000", id="too long"),
    ],
)
def test_bad_input(given, message):
    with pytest.raises(SemtreeError, match=message):
        segment(given)


@pytest.mark.parametrize(
    "unit", ["(", ".", "a", "<a ", "www.", "😍😡", "&#", "!(", "<a" + ' a="x"' * 19]
)
def test_repetitive_text_is_covered_to_its_end(unit):
    text = unit * (20_000 // len(unit)) + " end"
    assert segment(text).sentences[-1][-1].end == len(text)


awkward = st.lists(
    st.one_of(
        st.text(st.characters(), max_size=4),
        st.sampled_from([*" .\n'\"(½İß…\u200d\ufe0f😍", "<br>", "&amp;", "n't", "good", "www.a"]),
        st.sampled_from(["â€™", "Ã©", "Ã ", "Â", "â€", "ðŸ˜¡", "Ã¢â‚¬â„¢", "ï¿½"]),  # noqa: RUF001
    ),
    max_size=20,
).map("".join)


@settings(max_examples=400)
@given(awkward)
def test_words_are_ordered_slices_of_any_text(text):
    words = [word for sentence in segment(text + " x").sentences for word in sentence]
    assert all(word.form.strip() and word.start < word.end for word in words)
    assert all(a.end <= b.start for a, b in pairwise(words))
    assert words[-1].end == len(text) + 2
    assert probably_not_english(word.form for word in words) in (True, False)


pieces = [*"aeszßé_-  059", "dont", "nt", "km", "mbar", "am", "pm", "www", "gonna", "o", "a" * 30]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(pieces), max_size=6).map("".join).filter(str.strip))
def test_the_short_cut_for_plain_words_agrees_with_the_tokenizer(text):
    assert forms(text) == tuple(word.form for words in segment(text).sentences for word in words)


def mangled(text):
    """Read UTF-8 as Windows-1252, as Excel does with a CSV file that has no mark."""
    return "".join(bytes([b]).decode("cp1252", "ignore") or chr(b) for b in text.encode())


@pytest.mark.parametrize("times", [1, 2])
@pytest.mark.parametrize(
    "text",
    [
        "It wasn’t good.",
        "✅ Trip Verified | The crew were lovely.",
        "The café didn’t disappoint – “great” for £5…",
        "Arrived😡👎 late. Voilà tout",
    ],
)
def test_text_that_was_decoded_wrongly_is_read_as_it_was_written(text, times):
    damage = mangled if times == 1 else lambda text: mangled(mangled(text))
    assert forms(damage(text)) == forms(text)
    assert slices(damage(text)) == [list(map(damage, words)) for words in slices(text)]


def test_mangled_text_that_lost_a_byte_is_mended():
    assert forms("So â€œgoodâ€ and voilÃ  itÂ is") == forms('So "good" and voilà it is')


@pytest.mark.parametrize(
    "text", ["“Café”… naïve—AÇÃO É BOA", "CAFÉ’S IRMÃ E", "😍😍 ★★★", "Очень плохо", "a\xa0\xa0b"]
)
def test_ordinary_text_is_not_mended(text):
    assert mended(text)[0] == text


@pytest.mark.parametrize(
    ("text", "foreign"),
    [
        ("Das Zimmer war sauber und das Frühstück war hervorragend.", True),
        ("La comida estaba muy buena pero el servicio fue lento.", True),
        ("Le repas était délicieux.", True),
        ("这个产品非常好", True),
        ("Очень плохо", True),
        ("Great tacos al pastor and a lovely crème brûlée.", False),
        ("Sony WH-1000XM4 Bluetooth headphones rock", False),
        ("यह बहुत अच्छा है", True),
        ("No me gusta nada", True),
        ("Aplikasi ini sangat bagus", True),
        ("Fast printing", False),
        ("@sam lol omg Zayn + Niall @ Wembley tmrw #hyped https://example.com/x", False),
        ("Meh", False),
        ("👍", False),
    ],
)
def test_language_guess(text, foreign):
    assert probably_not_english(forms(text)) == foreign
