"""What the spelling of a cell says about it: a usual heading, a figure, or the name of an id."""

import re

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
_JOINED_ID = re.compile(r"(?:user|product|item|order|store|review|customer|tweet|app|hotel)id")


def is_heading(cell: str) -> bool:
    """Whether a cell is a name that files of reviews often give a column."""
    return bool(_HEADING.fullmatch(cell.strip()))


def is_figure(cell: str) -> bool:
    """Whether a cell is a number, an amount or a date."""
    return bool(_FIGURE.fullmatch(cell))


def words_of(name: str) -> list[str]:
    """Split a column's name, so that "productId" and "Product_ID" give the same words."""
    return re.findall(r"[^\W\d_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def names_an_id(name: str) -> bool:
    """True for "Order number" and "id_store", and false for "Number of orders"."""
    words = words_of(name) or [""]
    return words[-1] in _IDS or "id" in words or bool(_JOINED_ID.fullmatch(words[-1]))
