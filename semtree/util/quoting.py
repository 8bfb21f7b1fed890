"""Show a user's text as text, whatever it holds."""

import html
import re

import regex

# Not allowed in XML, not encodable, or able to steer a terminal or the direction of writing.
_UNPRINTABLE = regex.compile(r"(?!\s)[\p{Cc}\p{Cs}\ufffe\uffff\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """Return the text on one line, without control characters."""
    return regex.sub(r"\s+", " ", _UNPRINTABLE.sub("", text))


def in_html(text: str) -> str:
    return html.escape(printable(text))


def in_plotly(text: str) -> str:
    """Plotly reads tags and a few entities, but not those of quotation marks."""
    return html.escape(printable(text), quote=False)


def in_markdown(text: str) -> str:
    """Escape every ASCII mark, which covers Streamlit's formulas, colours and emoji codes."""
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", printable(text))


def shortened(text: str, limit: int) -> str:
    """Replace the middle of a long text with an ellipsis, between words where there are any."""
    text = printable(text)
    if len(text) <= limit:
        return text
    head, tail = text[: limit // 2], text[-(limit // 2) :]
    return f"{head.rpartition(' ')[0] or head} … {tail.partition(' ')[2] or tail}"
