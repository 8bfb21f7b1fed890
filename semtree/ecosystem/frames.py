"""Results as pandas tables."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Literal

import pandas as pd

from semtree.core.grammar.definition import CLASSES
from semtree.core.results.explanation import Explanation
from semtree.core.results.verdicts import TextResult, Verdict
from semtree.render import reason
from semtree.util.errors import SemtreeError

Row = dict[str, Any]

_VERDICT = {"label": "string", "score": "float64"} | dict.fromkeys(CLASSES, "float64")
_PLACE = {"start": "int64", "end": "int64", "text": "string"}
_EXPLANATION = {"text": "string", "reason": "string", "warnings": "string"}
_SENTENCE = {"sentence": "int64"} | _PLACE | _VERDICT | {"weight": "float64"}
_TARGET = {"target": "string", "target_start": "Int64", "target_end": "Int64"}
_KIND = {"kind": "string", "strength": "float64"}
_OPINION = {"sentence": "int64"} | _PLACE | {"label": "string"} | _TARGET | _KIND


def to_frame(
    results: Iterable[Verdict | None],
    rows: Literal["input", "sentence", "opinion"] = "input",
    *,
    index: Sequence[Any] | None = None,
) -> pd.DataFrame:
    """Tabulate what `explain_many` or `predict_many` returned.

    Each row is indexed by its input's position, or by that input's item in `index`, such as the
    index of the Series that held the texts. None gives an empty row, and no sentence or opinion.
    """
    if rows not in ("input", "sentence", "opinion"):
        raise SemtreeError(f'rows must be "input", "sentence" or "opinion", not {rows!r}')
    found = _checked(results)
    labels = pd.Series(index=range(len(found)) if index is None else index, dtype=object).index
    if len(labels) != len(found):
        raise SemtreeError(f"index has {len(labels):,} items, for {len(found):,} results")
    if rows == "input":
        explained = any(isinstance(result, TextResult) for result in found)
        columns = _VERDICT | (_EXPLANATION if explained else {})
        return _frame(map(_input_row, found), columns, labels)
    read, columns = (_sentences, _SENTENCE) if rows == "sentence" else (_opinions, _OPINION)
    placed = [(at, row) for at, result in enumerate(found) if result for row in read(result)]
    return _frame((row for _, row in placed), columns, labels.take([at for at, _ in placed]))


def _checked(results: Iterable[Verdict | None]) -> list[Verdict | None]:
    found = list(results) if isinstance(results, Iterable) else [results]
    for at, result in enumerate(found):
        if result is not None and not isinstance(result, Verdict):
            raise SemtreeError(
                f"results[{at}] is of the type {type(result).__name__}; "
                "pass what explain_many or predict_many returned"
            )
    return found


def _frame(rows: Iterable[Row], columns: dict[str, str], index: pd.Index) -> pd.DataFrame:
    return pd.DataFrame(list(rows), index, list(columns), dtype=object).astype(columns)


def _verdict(verdict: Verdict) -> Row:
    return {"label": verdict.label, "score": verdict.score, **verdict.probabilities}


def _input_row(result: Verdict | None) -> Row:
    if result is None:
        return {}
    row = _verdict(result)
    if isinstance(result, TextResult):
        row |= {"text": result.text, "warnings": " ".join(result.warnings)}
    if isinstance(result, Explanation):
        row["reason"] = reason(result)
    return row


def _sentences(result: Verdict) -> Iterator[Row]:
    if not isinstance(result, TextResult):
        raise SemtreeError("a verdict has no sentences; use explain_many")
    for at, sentence in enumerate(result.sentences):
        place = {"start": sentence.start, "end": sentence.end, "text": sentence.tree.text}
        yield {"sentence": at, "weight": sentence.weight} | place | _verdict(sentence)


def _opinions(result: Verdict) -> Iterator[Row]:
    if not isinstance(result, Explanation):
        raise SemtreeError("opinions come from explain_many of a semantic-tree model")
    for opinion in result.opinions:
        row: Row = {name: getattr(opinion, name) for name in (*_PLACE, "label", *_KIND)}
        row["sentence"] = sum(sentence.end <= opinion.start for sentence in result.sentences)
        if target := opinion.target:
            row |= {"target": target.text, "target_start": target.start, "target_end": target.end}
        yield row
