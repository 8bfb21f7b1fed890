"""Rewrite a text into the plain form that the tokeniser reads, remembering every offset."""

import html
import unicodedata
from dataclasses import dataclass, field
from itertools import accumulate

import regex

LINK = "url"
_QUOTES = dict.fromkeys("\u2018\u2019\u201a\u201b\u02bc\u2032\u00b4`", "'")
_QUOTES |= dict.fromkeys("\u201c\u201d\u201e\u00ab\u00bb", '"')
_PLAIN = str.maketrans(_QUOTES | {"\u2013": "-", "\u2014": "--", "\u2010": "-", "\u2011": "-"})
_BLOCK_TAGS = "br|p|div|li|ul|ol|tr|hr|h[1-6]|blockquote"
_INLINE_TAGS = "a|b|i|u|em|strong|span|font|img|sup|sub|td|table"
_ATTRIBUTES = r"""(?>\s+[\w-]+=(?:"[^"<>]{0,500}"|'[^'<>]{0,500}'|[^\s<>]{1,500})){0,20}\s*/?"""
_OPEN, _CLOSE = "(?:<|&lt;)/?", "(?:>|&gt;)"

_SPECIAL = regex.compile(
    rf"""
      (?P<block>{_OPEN}(?:{_BLOCK_TAGS}){_ATTRIBUTES}{_CLOSE})
    | (?P<inline>{_OPEN}(?:{_INLINE_TAGS}){_ATTRIBUTES}{_CLOSE})
    | (?P<link>\b(?:https?://|www\.)[^\s<>"]*[\w/=])
    | (?P<entity>&(?:amp;)?(?:\#\d{{1,7}}|\#x[0-9a-f]{{1,6}}|[a-z]{{2,8}});)
    | (?P<emoji>(?=[^\x00-\xff])(?=\p{{Extended_Pictographic}}|\p{{Regional_Indicator}})
        (?P<face>\X)(?:(?P=face)(?![\u200d\ufe0f\p{{Emoji_Modifier}}]))*)
    | (?P<run>[!?]{{2,}}|\.{{2,}}|(?P<mark>[^\w\s()'"`])(?P=mark){{2,}}|--|\u2014|\u2026)
    | (?P<quote>``|'')
    | (?P<other>(?-i:[^\x20-\x5f\x61-\x7e\n]))
    """,
    regex.VERBOSE | regex.IGNORECASE,
)
# spaCy's affix search is quadratic in the length of a stretch without spaces.
_ENDLESS = regex.compile(r"\S{60}(?=\S)")
# A wrong decoding, as in "wasnâ€™t", turns one character into several, of which a no-break space
# may have become a plain one. ftfy judges such debris by its neighbours too.
_DEBRIS = regex.compile(
    r"(?<=([ -~]{0,3}))(?:[^\x00-\x7f]{2,400}(?:(?<=[ÂÃ]) )?|[ÂÃ] )(?=([ -~]{0,3}))"
)
_INVISIBLE = regex.compile(r"[\p{Cc}\p{Cf}\p{Cs}\p{Default_Ignorable_Code_Point}]")


@dataclass
class Cleaned:
    """Lower-case text, with the stretch of the original that each character stands for."""

    text: str = ""
    starts: list[int] = field(default_factory=list)
    ends: list[int] = field(default_factory=list)


def clean(original: str) -> Cleaned:
    """Mend a wrong decoding, drop markup and invisible characters, and set links, emoji and runs
    of marks apart.
    """
    text, offsets = mended(original)
    cleaned = _simplified(text)
    if text == original:
        return cleaned
    starts, ends = ([offsets[at] for at in own] for own in (cleaned.starts, cleaned.ends))
    return Cleaned(cleaned.text, starts, ends)


def plain(original: str) -> str:
    """Return a text to be quoted: as written, but without a wrong decoding or a page's layout."""

    def readable(match: regex.Match[str]) -> str:
        if match.lastgroup == "entity":
            return _decoded(match[0])
        return " " if match.lastgroup == "block" else match[0]

    return _SPECIAL.sub(readable, mended(original)[0]).replace("\\n", " ").replace("\ufffd", "")


def _decoded(entity: str) -> str:
    return html.unescape(html.unescape(entity))  # pages are often escaped twice


def mended(original: str) -> tuple[str, list[int]]:
    """Return a text as ftfy mends its encoding, and the original's offset for each offset in it."""
    text, offsets, position = "", list[int](), 0
    for match in () if original.isascii() else _DEBRIS.finditer(original):
        from ftfy import fix_encoding

        (start, end), (before, after) = match.span(), match.groups()
        debris = match[0] + "\x9d" * match[0].endswith("â€")  # a byte that is often lost
        fixed = fix_encoding(before + debris + after).removeprefix(before).removesuffix(after)
        if 0 < len(fixed) < end - start:
            # The characters share the debris by their lengths in UTF-8.
            sizes = [0, *accumulate(len(c.encode(errors="replace")) - 1 for c in fixed)]
            spare = end - start - len(fixed)
            text += original[position:start] + fixed
            offsets += range(position, start)
            offsets += (
                start + at + spare * n // (sizes[-1] or 1) for at, n in enumerate(sizes[:-1])
            )
            position = end
    return text + original[position:], [*offsets, *range(position, len(original) + 1)]


def _simplified(original: str) -> Cleaned:
    cleaned, parts, position = Cleaned(), [], 0

    def copy(end: int) -> None:
        parts.append(original[position:end].lower())
        cleaned.starts.extend(range(position, end))
        cleaned.ends.extend(range(position + 1, end + 1))

    for match in _SPECIAL.finditer(original):
        copy(match.start())
        parts.append(_replacement(match))
        cleaned.starts.extend([match.start()] * len(parts[-1]))
        cleaned.ends.extend([match.end()] * len(parts[-1]))
        position = match.end()
    copy(len(original))
    text = "".join(parts)
    for match in reversed(list(_ENDLESS.finditer(text))):
        for offsets in (cleaned.starts, cleaned.ends):
            offsets.insert(match.end(), offsets[match.end()])
    cleaned.text = _ENDLESS.sub(r"\g<0> ", text)
    return cleaned


def _replacement(match: regex.Match[str]) -> str:
    found = match.group()
    match match.lastgroup:
        case "block":
            return "\n\n"
        case "inline":
            return " "
        case "link":
            return f" {LINK} "
        case "entity":
            decoded = _decoded(found)
            return clean(decoded).text if len(decoded) == 1 else found.lower()
        case "emoji":
            # The first code point says what an emoji is; the rest is skin tone or style.
            return f" {found[0]} "
        case "run":
            mark = {".": "...", "\u2026": "...", "-": "--", "\u2014": "--"}.get(found[0], found[0])
            return f" {_character(mark)} "
        case "quote":
            return '"'
    return _character(found)


def _character(character: str) -> str:
    if character in "\u2028\u2029\x85":
        return "\n"
    if character.isspace():
        return " "
    if _INVISIBLE.match(character):
        return ""
    return unicodedata.normalize("NFKC", character.translate(_PLAIN)).lower()
