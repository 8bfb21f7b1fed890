"""What the spelling of a cell says about it: a usual heading, a figure, or the name of an id."""

import re

TEXT = "text review comment feedback body content message sentence tweet verbatim testimonial"
_HEADING = re.compile(
    r"(?:(?:customer|user|guest|full|verified|product|review|your)[ \xa0_.:/-]*)?"
    r"(?:text|review|comment|feedback|body|content|message|sentence|answer|response|tweet|title"
    r"|description|opinion|note|remark|suggestion|observation|complaint|verbatim|testimonial"
    r"|id|date|rating|star|score|label|sentiment|name)s?",
    re.IGNORECASE,
)
_FIGURE = re.compile(r"[^\w]*\d[\d\W]*|\d{1,4}[-/ ]\w{2,3}[-/ ]\d{2,4}\b.*|\d{4}-\d\d-\d\dT.*")
_ID_WORDS = """id ids no nr number code key ref reference sku asin isbn ean upc zip zipcode postcode
    phone index version #"""
_IDS = frozenset(_ID_WORDS.split())
_JOINED = re.compile(  # as in "reviewtext"
    r"\b(user|product|item|order|store|review|customer|tweet|app|hotel|star|reply)"
    r"(?=(?:id|name|text|body|content|title|date|time|rating|score)\b)"
)


def is_heading(cell: str) -> bool:
    """Whether a cell is a name that files of reviews often give a column."""
    return bool(_HEADING.fullmatch(cell.strip()))


def is_figure(cell: str) -> bool:
    """Whether a cell is a number, an amount or a date."""
    return bool(_FIGURE.fullmatch(cell))


def words_of(name: str) -> list[str]:
    """Split a column's name, so that "productId" and "Product_ID" give the same words."""
    name = _JOINED.sub(r"\1 ", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())
    return re.findall(r"[^\W\d_]+|#", name)


def has_word(name: str, words: str, *, only: bool = False) -> bool:
    """Whether a name has one of some words, or its plural; with `only`, whether it has no other."""
    known = words.split()
    found = [word in known or word.removesuffix("s") in known for word in words_of(name)]
    return any(found) and (all(found) or not only)


def last_word(name: str) -> str:
    """Return what a name is about, in the singular: "review" for "Hotel reviews"."""
    return re.sub("(?<!s)s$", "", "".join(words_of(name)[-1:]))


def is_question(name: str) -> bool:
    """Whether a name is a survey's question or request."""
    asks = re.match(r"(?i)\W*(?:Q?\d+\W+)?(?:how|what|why|please|tell us|on a scale)\b", name)
    return "?" in name or bool(asks)


def names_an_id(name: str) -> bool:
    """True for "Order number" and "id_store", and false for "Number of orders"."""
    words = words_of(name) or [""]
    return words[-1] in _IDS or "id" in words
