"""The Teach page's list of corrections, and the sentences that are worth correcting next."""

import random
from collections.abc import Iterable, Iterator

import streamlit as st

import semtree
from semtree.core.correction_files import MOST_BYTES, parse_corrections, written
from semtree.reviews.library import Report
from semtree.reviews.runs import background
from semtree.training.teaching.choosing import Review, worth_correcting
from semtree.training.teaching.lessons import check_correction
from semtree.util.quoting import in_markdown, shortened
from semtree.web import widgets
from semtree.web.explain import workbench
from semtree.web.reviews import session as review_session
from semtree.web.visitor import kept_corrections
from semtree.web.visitor.tab_memory import remembered

_ROWS_A_PAGE = 8
_MOST_CHARACTERS = 60_000  # of the open file, which are read again for their trees
_MOST_SKIPS_SHOWN = 10


def listing(model: "semtree.Model") -> None:
    corrections = kept_corrections.kept()[::-1]
    st.subheader(f"Your corrections ({len(corrections)})", anchor=False)
    if not corrections:
        st.write(
            "None yet. On the Explain page, click a word or a phrase, say what it is, and keep "
            "the correction. This browser remembers them."
        )
    starts = range(0, len(corrections), _ROWS_A_PAGE)
    first = 0
    if len(starts) > 1:
        pages = {f"{at + 1} to {min(at + _ROWS_A_PAGE, len(corrections))}": at for at in starts}
        first = pages[st.selectbox("Show, newest first", list(pages))]
    for correction in corrections[first : first + _ROWS_A_PAGE]:
        with _row(correction.text, correction.describe(model.grammar)):
            key = f"remove_{correction.text}"  # a late second click cannot reach the next row
            st.button("Remove", key, on_click=kept_corrections.remove, args=(correction,))
    _files(model)


def _row(sentence: str, note: str) -> "st.delta_generator.DeltaGenerator":
    row = st.container(border=True, horizontal=True, vertical_alignment="center")
    words = row.container(gap=None, width="stretch")
    words.markdown(in_markdown(shortened(sentence, 240)))
    words.caption(in_markdown(shortened(note, 300)))
    return row


def _add(model: "semtree.Model", found: Iterable[semtree.Correction]) -> Iterator[str]:
    """Join each correction with any that its text has. Yield a message for those left out."""
    usable: dict[str, semtree.Correction] = {}
    for correction in found:
        earlier = usable.get(correction.text) or kept_corrections.of_text(correction.text)
        joined = kept_corrections.merged(earlier, correction) if earlier else correction
        try:
            check_correction(model, joined)
            usable[joined.text] = joined
        except semtree.SemtreeError as error:
            yield f"{correction.source}: {error.cause}"
    kept_corrections.put(list(usable.values()))


def _files(model: "semtree.Model") -> None:
    state = st.session_state

    def take_upload() -> None:
        if file := state.corrections_file:
            try:
                found, skipped = parse_corrections(file.getvalue(), file.name)
                kept_corrections.check_room(len({correction.text for correction in found}))
                skipped = [*skipped, *_add(model, found)]
                state.upload_faults = [f"Skipped {message}." for message in skipped]
            except semtree.SemtreeError as error:
                state.upload_faults = [f"Nothing was added: {error.cause}."]
        else:
            state.upload_faults = []

    st.download_button(
        "Download the corrections",
        written(kept_corrections.kept()),
        "corrections.jsonl",
        "application/jsonl",
        on_click="ignore",
        disabled=not kept_corrections.kept(),
    )
    st.file_uploader(
        "Add corrections from a file",
        key="corrections_file",
        on_change=take_upload,
        max_upload_size=MOST_BYTES // 10**6,
    )
    if state.corrections_file:
        warn_of(state.get("upload_faults", []))


def warn_of(faults: list[str]) -> None:
    if faults:
        more = len(faults) - _MOST_SKIPS_SHOWN
        lines = faults[:_MOST_SKIPS_SHOWN] + [f"And {more:,} more."] * (more > 0)
        st.warning("  \n".join(map(in_markdown, lines)))


def next_sentences(name: str) -> None:
    st.subheader("Worth correcting next", anchor=False)
    if not (reviews := open_reviews(name)):
        st.write("Open a file on the Reviews page, and its most telling sentences appear here.")
        return
    st.caption(
        f"From {len(reviews):,} reviews of the open file, as {in_markdown(name)} reads them."
    )
    corrected = {correction.text for correction in kept_corrections.kept()}
    found = {kind: own for kind, own in worth_correcting(reviews, corrected, 3).items() if own}
    for kind, candidates in found.items():
        st.markdown(f"**{kind}**")
        for at, (sentence, why) in enumerate(candidates):
            if _row(sentence, why).button("Correct it", key=f"correct_{kind}_{at}"):
                workbench.open_text(sentence)
                st.switch_page("pages/explain.py")
    if not found:
        st.write("No sentence stands out.")


def open_reviews(name: str) -> list[Review]:
    """Return a sample of the file that is open on the Reviews page, explained by the model."""
    state = st.session_state
    if not (report := _open_report()):
        return []
    key = widgets.model_folder(name), report.scored, report.choices.rating
    if state.get("teach_reviews", (None, None))[0] != key:
        with st.spinner("Reading the open file"):
            rows = _sample(report)
            found = widgets.load_model(name).explain_many([report.scored[row][0] for row in rows])
        ratings = (report.rating.classes[row] if report.rating else None for row in rows)
        state.teach_reviews = key, list(map(Review, found, ratings))
    return state.teach_reviews[1]


def _open_report() -> Report | None:
    run_id = st.session_state.get(remembered("reviews_run"))
    stored = review_session.visitor_runs().find(run_id) if run_id else None
    run = background.in_memory(stored) if stored else None
    return run.report() if run else None


def _sample(report: Report) -> list[int]:
    scored, rows, size = report.scored, [], 0
    for row in random.Random(0).sample(scored.counted.tolist(), len(scored.counted)):
        rows.append(row)
        if (size := size + len(scored[row][0])) > _MOST_CHARACTERS:
            break
    return rows
