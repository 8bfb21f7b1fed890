"""Mend text that an earlier wrong decoding mangled, such as "wasnâ€™t", and keep its offsets."""

import re
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

# A wrong decoding turns one character into two or more, of which a no-break space may have become
# a plain one. Text without such a pair is never shown to ftfy.
_SUSPECT = re.compile(r"[^\x00-\x7f]{2,400}(?:(?<=[ÂÃ]) )?|[ÂÃ] ")
_CONTEXT = re.compile(r"[ -~]*")


class Repair(NamedTuple):
    """A character, and the stretch of the original that it was mangled into."""

    character: str
    start: int
    end: int


def repairs(text: str) -> list[Repair]:
    """Return the repairs that a text needs, in order. Ordinary text needs none."""
    if text.isascii():
        return []
    return [repair for match in _SUSPECT.finditer(text) for repair in _repairs_of(match)]


def mended(text: str) -> str:
    """Return the text with its repairs made."""
    return with_repairs(text, needed)[0] if (needed := repairs(text)) else text


def with_repairs(text: str, needed: list[Repair]) -> tuple[str, list[int]]:
    """Return the mended text, and the original's offset for each offset in it."""
    parts: list[str] = []
    starts: list[int] = []
    position = 0
    for character, start, end in needed:
        parts += [text[position:start], character]
        starts += range(position, start + 1)
        position = end
    return "".join([*parts, text[position:]]), [*starts, *range(position, len(text) + 1)]


def _repairs_of(match: re.Match[str]) -> Iterator[Repair]:
    from ftfy import fix_encoding

    text, (start, end), debris = match.string, match.span(), match[0]
    # ftfy judges by the neighbours too: "É" is at home in "CAFÉ", and "Ã" is not in "cafÃ©".
    before = _plain_start(text[max(0, start - 3) : start][::-1])[::-1]
    after = _plain_start(text[end : end + 3])
    lost_byte = "\x9d" * debris.endswith("â€")  # the end of a closing quotation mark is often lost
    fixed = fix_encoding(before + debris + lost_byte + after)
    characters = fixed[len(before) : len(fixed) - len(after)]
    unchanged = characters in (debris, debris + lost_byte)
    if unchanged or fixed != before + characters + after or len(characters) > len(debris):
        return
    # The characters share the debris by their lengths in UTF-8, which as a rule is exact.
    further_bytes = [len(character.encode(errors="replace")) - 1 for character in characters]
    totals = [0, *accumulate(further_bytes)]
    spare = len(debris) - len(characters)
    edges = [start + at + spare * total // max(1, totals[-1]) for at, total in enumerate(totals)]
    yield from map(Repair, characters, edges, [*edges[1:-1], end])


def _plain_start(text: str) -> str:
    return text[: match.end()] if (match := _CONTEXT.match(text)) else ""
