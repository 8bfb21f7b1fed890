"""Headers of two or three rows, as survey tools export them."""

import re

from semtree.tables.names import is_figure

_CODE = re.compile(r"(?:Q|QID|V)\d+[\w.#]*", re.IGNORECASE)  # of a question
_ANSWER_KINDS = ("response", "openendedresponse")  # by their letters alone


def survey_header(rows: list[list[str]]) -> tuple[int, list[str]] | None:
    """Return the height and the names of a header of several rows that the rows begin with.

    The evidence has to be strong, since a row that is taken for a header is not scored.
    """
    width = len(rows[0])
    if len(rows) < 2 or any(cell.strip() for cell in rows[1][width:]):
        return None
    top, second, *body = ([cell.strip() for cell in row + [""] * width][:width] for row in rows)
    questions = [question or code for question, code in zip(second, top, strict=True)]
    if _is_import_row(second):
        return 2, top
    if body and _is_import_row(body[0]):
        return 3, questions
    if _are_answer_kinds(top, second, body):
        return 2, _joined(top, second)
    return (2, questions) if _are_questions(top, second, body) else None


def _is_import_row(row: list[str]) -> bool:
    """Qualtrics ends its header with a row of cells such as {"ImportId":"QID1"}."""
    marked = sum(bool(re.match(r"""\{["']ImportId["']""", cell)) for cell in row)
    return 2 * marked > len(row)


def _are_answer_kinds(top: list[str], second: list[str], body: list[list[str]]) -> bool:
    """SurveyMonkey puts a question's kind, or its choices, below it, and nothing below an id."""
    kinds = set(map(_letters, second))
    if "openendedresponse" in kinds:
        return True
    lacks_id = not second[0] and bool(body) and all(row[0] for row in body)
    has_choices = any(below and not above for above, below in zip(top, second, strict=True))
    return lacks_id and ("response" in kinds or (has_choices and top[0] == "Respondent ID"))


def _are_questions(top: list[str], second: list[str], body: list[list[str]]) -> bool:
    """Whether the second row words what the first abbreviates: "StartDate", then "Start Date"."""
    has_gap = any(above and not below for above, below in zip(top, second, strict=True))
    if any(map(is_figure, second)) or has_gap or len(top) < 2:
        return False
    above_figures = [
        (above, below)
        for above, below, *column in zip(top, second, *body, strict=True)
        if any(column) and all(is_figure(cell) for cell in column if cell)
    ]
    coded = [below for above, below in zip(top, second, strict=True) if _CODE.fullmatch(above)]
    return (
        any(_letters(above) == _letters(below) != "" for above, below in above_figures)
        or any(below.endswith("?") and " " in below for _, below in above_figures)
        or any(_CODE.fullmatch(above) and below.count(" ") > 1 for above, below in above_figures)
        or (bool(coded) and all(below.endswith("?") and " " in below for below in coded))
    )


def _letters(cell: str) -> str:
    return "".join(filter(str.isalpha, cell.lower()))


def _joined(questions: list[str], choices: list[str]) -> list[str]:
    """A question stands only above the first of its choices, and names them all."""
    names, question = [], ""
    for above, choice in zip(questions, choices, strict=True):
        question = above or (question if choice else "")
        parts = (question, "" if _letters(choice) in _ANSWER_KINDS else choice)
        names.append(" - ".join(filter(None, parts)))
    return names
