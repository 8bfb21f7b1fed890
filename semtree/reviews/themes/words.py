"""Reduce words to the form in which themes compare them, and tell which can name a topic.

The lists here are of English in general. None of them knows a domain.
"""

from functools import lru_cache
from itertools import dropwhile

import regex

LONGEST_TERM = 4  # in words

_NOT_WORDS = r"https?://\S+|www\.\S+|\S+\.(?:com|org|net)\S*|@\w+|&#?\w+;|</?\w+[^<>]{0,80}>"
_WORD = regex.compile(rf"{_NOT_WORDS}|([\p{{L}}\p{{N}}]+(?:'\p{{L}}+)?)")
_CLITIC = regex.compile(r"'(?:s|re|ve|ll|d|m)$")

_FUNCTION_WORDS = """a about above across actually after again against all almost along already also
    although always am among an and another any anybody anymore anyone anything anyway anywhere are
    around as at away back be because been before behind being below between both but by can cannot
    cant could couldnt did didnt do don does doesnt doing done dont down during each either else
    enough especially even ever every everybody everyone everything everywhere except far few for
    from had has have having he her here hers herself him himself his how however i if im in instead
    into is isnt it its itself ive just least less many may maybe me might mine more most much must
    my myself near neither never next no nobody none nor not nothing now nt of off often on once one
    only onto or other otherwise our ours ourselves out over overall own per please plus pretty
    quite rather really same several shall she should since so some somebody someone something
    sometimes somewhat soon still such than that thats the their theirs them themselves then there
    these they this those though through throughout till to too two three four five six seven eight
    nine ten under unless until up upon us very via was wasnt we well were what whatever when where
    whether which while who whole whom whose why will with within without wont would wouldnt yes yet
    you your yours yourself rt amp dm lol omg pls plz etc ur wtf"""
# What an opinion can be about, or say, without naming any subject.
_VAGUE_WORDS = """thing stuff way lot bit part kind sort type point fact matter case reason side end
    time day week month year moment minute today example experience idea star review rating note pro
    con downside upside drawback aspect factor feeling sense result deal couple number rest chance
    guy need use get go come make take give keep put say tell see look seem feel think know want try
    let find happen become start mean hope wish expect believe add ask bring call consider leave
    show turn new old big little small high low long short large huge first last real sure right
    true full able complete total absolute extreme super due possible impossible fix improve"""
_APPRAISAL_WORDS = """good great excellent nice fine ok okay decent awesome amazing amaze wonderful
    fantastic fabulous lovely perfect brilliant superb outstanding terrific incredible exceptional
    cool best better positive pleasant pleasure happy glad please satisfy satisfactory impress
    impressive enjoy enjoyable love like adore appreciate recommend thank favorite favourite wow bad
    poor terrible awful horrible horrendous dreadful appalling appal atrocious abysmal pathetic
    worst worse negative unpleasant unhappy unacceptable disappoint disappointment disappointing
    hate dislike suck stupid dumb ridiculous crap crappy garbage trash rubbish junk shit joke shame
    disgrace disgraceful disgust annoy annoying frustrate frustration irritate sad mad angry upset
    sorry unfortunate unfortunately sadly wrong lack fail avoid complain complaint problem issue
    trouble waste worth useless nightmare disaster mess hell damn mediocre average reasonable
    adequate acceptable strong weak tough hard difficult easy interesting beautiful fair solid top
    worry regret bother ruin lose miss suffer win wonder fault plenty surprise limited"""
# They lean on another noun: "food selection" is about food, but "selection" alone is a topic.
_LIGHT_WORDS = """quality selection choice option range variety level amount area facility system
    process procedure section member item product standard condition situation structure offering
    opportunity package policy program"""
FUNCTION_WORDS, _VAGUE, APPRAISALS, LIGHT = (
    frozenset(words.split())
    for words in (_FUNCTION_WORDS, _VAGUE_WORDS, _APPRAISAL_WORDS, _LIGHT_WORDS)
)


def words_in(text: str) -> tuple[str, ...]:
    """Return a text's words in small letters, without links, handles and markup."""
    words = filter(None, _WORD.findall(text.lower().replace("’", "'")))
    return tuple(_CLITIC.sub("", word) if "'" in word else word for word in words)


@lru_cache(maxsize=50_000)
def _lemmas(word: str) -> dict[str, tuple[str, ...]]:
    from lemminflect import getAllLemmas  # slow to import

    return getAllLemmas(word) if word.isalpha() else {}


@lru_cache(maxsize=50_000)
def base_of(word: str) -> str:
    """Return one form for all inflections: "delays" and "delayed" give "delay"."""
    lemmas = _lemmas(word)
    if kind := next((kind for kind in ("NOUN", "ADJ", "VERB") if kind in lemmas), None):
        return word if word in lemmas[kind] and kind != "NOUN" else min(lemmas[kind], key=len)
    plural = not lemmas and len(word) > 2 and regex.search(r"[^sui]s$", word)
    return word[:-1] if plural else word


@lru_cache(maxsize=50_000)
def content_words(phrase: str) -> frozenset[str]:
    """Return the base forms of all but the function words."""
    return frozenset(base_of(word) for word in words_in(phrase) if not is_function_word(word))


def term_key(term: str) -> str:
    """Return what "the leg room", "Leg-rooms" and "legroom" have in common."""
    return "".join(map(base_of, dropwhile(is_function_word, words_in(term))))


@lru_cache(maxsize=50_000)
def is_function_word(word: str) -> bool:
    return word in FUNCTION_WORDS or "'" in word or len(word) < 2 or word.isdigit()


@lru_cache(maxsize=50_000)
def can_be_topic(word: str) -> bool:
    """Whether a word alone says what an opinion is about."""
    forms = {word, base_of(word), *_lemmas(word).get("VERB", ())}
    forms |= {word.removesuffix(ending) for ending in ("ed", "ing", "ly")}
    is_adverb = set(_lemmas(word)) == {"ADV"}
    empty = is_function_word(word) or forms & _VAGUE or forms & APPRAISALS
    return not (empty or is_adverb or word[0].isdigit())


@lru_cache(maxsize=50_000)
def names_an_event(word: str) -> bool:
    """Whether a word is, or is a form of, a noun: true for "delayed", and false for "rude"."""
    return "ADJ" not in _lemmas(word) and "NOUN" in _lemmas(base_of(word))


def is_plain_noun(word: str) -> bool:
    """Whether a word is a noun as it stands, and never an adjective."""
    return "NOUN" in _lemmas(word) and "ADJ" not in _lemmas(word)


@lru_cache(maxsize=50_000)
def can_join_compound(word: str) -> bool:
    """Whether a word may be a noun. Words that no dictionary has, such as "wifi", mostly are."""
    lemmas = _lemmas(word)
    is_noun = not lemmas or "NOUN" in lemmas or word.endswith("ing")
    return is_noun and not is_function_word(word) and base_of(word) not in APPRAISALS
