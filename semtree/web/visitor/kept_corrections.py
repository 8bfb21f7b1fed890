"""One visitor's corrections. They live in their session, and their browser keeps a copy."""

from collections.abc import Iterable, Sequence

import streamlit as st

from semtree import Correction, SemtreeError
from semtree.core.correction_files import parse_corrections, written
from semtree.web.visitor.local_storage import Item, is_known

MOST = 500  # more are taught on the command line


def kept() -> list[Correction]:
    return st.session_state.setdefault("corrections", [])


def check_room(count: int) -> None:
    if count > max(MOST, len(kept())):
        raise SemtreeError(
            f"that makes {count:,} corrections, and the app keeps up to {MOST}; "
            "semtree train --from takes more"
        )


def replace_all(corrections: Iterable[Correction]) -> None:
    """Of several corrections of one text, the last stays."""
    distinct = list({correction.text: correction for correction in corrections}.values())
    check_room(len(distinct))
    st.session_state.corrections = distinct
    STORED.save(written(distinct).decode())


def of_text(text: str) -> Correction | None:
    return next((correction for correction in kept() if correction.text == text), None)


def put(corrections: Sequence[Correction]) -> None:
    """Add corrections as the newest, each in place of any that its text had."""
    texts = {correction.text for correction in corrections}
    replace_all([*(old for old in kept() if old.text not in texts), *corrections])


def merged(old: Correction, new: Correction) -> Correction:
    """Join two corrections of one text. Where they cannot both hold, the new one wins."""
    pinned = {(pin.start, pin.end) for pin in new.pins}
    spans = [*pinned, *new.brackets]

    def fits(start: int, end: int) -> bool:
        return not any(a < start < b < end or start < a < end < b for a, b in spans)

    pins = [
        pin
        for pin in old.pins
        if pin in new.pins or (fits(pin.start, pin.end) and (pin.start, pin.end) not in pinned)
    ]
    brackets = [bracket for bracket in old.brackets if fits(*bracket)]
    return Correction(
        new.text,
        tuple(dict.fromkeys([*pins, *new.pins])),
        tuple(dict.fromkeys([*brackets, *new.brackets])),
        new.verdict or old.verdict,
    )


def remove(correction: Correction) -> None:
    replace_all(other for other in kept() if other != correction)


def _adopt(content: str) -> None:
    name = "the saved corrections"
    stored = parse_corrections(content.encode(), name).corrections if content else []
    if kept() and not is_known():  # one was made before the browser answered
        replace_all([*stored, *kept()])
    else:
        st.session_state.corrections = list(stored)


STORED = Item("semtree.corrections", "list of corrections", _adopt)
