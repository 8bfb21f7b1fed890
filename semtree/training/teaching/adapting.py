"""Make a new model from a trained one, with labelled texts, corrections or another grammar."""

import copy
import tempfile
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from semtree import store
from semtree.core.corrections import Correction
from semtree.core.grammar.definition import Grammar
from semtree.core.grammar.files import to_definition
from semtree.models.semantic.model import Model
from semtree.nn.network import Network, load_network
from semtree.nn.runtime.devices import choose_device
from semtree.nn.weights import save_network
from semtree.training.run import loop
from semtree.training.teaching import labelled
from semtree.training.teaching.checking import Baseline, BrokenNegationError, Change
from semtree.training.teaching.corrections import Duration, OnProgress, outcomes, teach_network
from semtree.training.teaching.everyday import texts_to_compare
from semtree.training.teaching.gain import Gain
from semtree.training.teaching.grammar_transfer import transferred
from semtree.training.teaching.labelled import Labelled
from semtree.training.teaching.lessons import Lesson, prepare_lessons
from semtree.util.errors import SemtreeError

FEWEST_FOR_TRIAL = 20  # corrections
_HELD_OUT = 5  # one correction in this many
_STEPS_FOR_RULES = 120  # to learn a new rule or restore one, which takes longer than a word
_TEACHING = "teaching"  # the subfolder that holds the checkpoint of that stage


class Outcome(NamedTuple):
    """What became of the material that a model was given."""

    trained_on: int  # labelled texts
    accuracy: Gain | None  # on the labelled texts that were held out
    taught: int  # corrections
    held_before: int  # how many of them came out as corrected with the old model
    held_after: int  # and with the new one
    unseen: Gain | None  # on the corrections that were held out of a trial run
    skipped: list[str]  # for each correction that was left out, its place and why
    missed: list[str]  # the texts of the corrections that do not come out as corrected
    compared: int  # other texts that both models read
    changed: list[Change]  # those of them whose verdict differs; the caller's come first


def teach(
    model: str | Path,
    corrections: Iterable[Correction],
    output: str | Path,
    *,
    rows: Sequence[Labelled] | None = None,
    grammar: Grammar | None = None,
    epochs: int | None = None,
    device: str = "auto",
    base: str | Path | None = None,
    texts: Iterable[str] = (),
    trial: bool = False,
    progress: OnProgress | None = None,
    on_skip: Callable[[str], None] | None = None,
) -> Outcome:
    """Teach a shipped model or a model folder, and save the result in the new folder `output`.

    The grammar comes first, then the rows, then the corrections. An interrupted run resumes. A
    model that breaks plain negation is not saved: that raises a `BrokenNegationError`.

    Args:
        rows: Pairs of a text and its class. Too few to split are taught as corrections of their
            verdicts, if there are other corrections.
        grammar: A grammar to move the model to.
        epochs: Passes over the rows or, without rows, over the corrections.
        texts: The outcome lists the verdicts that changed among these and some built-in texts.
        trial: First hold out a fifth of the corrections, to measure the gain on unseen ones.
        progress: Is told the share of the corrections' run that is done.
        on_skip: Is told of each correction that is left out, before training starts.
    """
    corrections = list(corrections) if isinstance(corrections, Iterable) else [corrections]
    if not all(isinstance(correction, Correction) for correction in corrections):
        raise SemtreeError("expected a list of Correction, such as read_corrections().corrections")
    if isinstance(texts, str) or not isinstance(texts, Iterable):
        raise SemtreeError("texts must be a list of strings")
    if rows is None and not corrections and not grammar:
        raise SemtreeError("there are no corrections to learn from")
    output, base = Path(output).expanduser(), str(base) if base else None
    folder, split = store.locate(model), None
    if rows is not None:
        distinct = labelled.distinct_rows(rows)
        if corrections and len(distinct) < labelled.FEWEST:
            corrections = [*(Correction(text, verdict=x) for text, x in distinct), *corrections]
        else:
            split = labelled.split_rows(distinct)
    manifest, network = load_network(folder, base)
    # The copy shares the weights, but not the words that the lessons add to the grammar.
    old = Model(manifest.name, copy.copy(network.to(choose_device(device))))
    network = transferred(network, grammar, base) if grammar else network
    lessons, skipped = prepare_lessons(network, corrections)
    if corrections and not lessons and not split:
        raise SemtreeError(f"no correction can be learned from; {skipped[0]}")
    if on_skip:
        for message in skipped:
            on_skip(message)
    is_new_folder = not output.exists()
    loop.prepare(output)
    right_before = split.hits(old, split.held_out) if split else []
    held_before = outcomes(old, lessons)
    corrected = [lesson.correction.text for lesson in lessons]
    others = (text for text in (*texts, *texts_to_compare()) if isinstance(text, str))
    baseline = Baseline(old, [text for text in others if text not in corrected])
    material = store.fingerprint(folder), rows, corrections, to_definition(network.grammar)
    identity = labelled.digest(repr(material))

    record: dict[str, Any] = {"adapted_from": manifest.name, "trained_on": 0}
    repairs: list[Lesson] = []
    if split:
        record |= labelled.fit_rows(network, split, output, epochs or 3, identity)
        repairs = _repairs(network, baseline)
    duration = Duration(passes=epochs) if epochs and not split else Duration()
    if grammar or repairs:
        duration = duration._replace(fewest_steps=_STEPS_FOR_RULES)
    unseen = _trial(network, lessons, held_before, duration) if trial else None
    new_words = _new_words(manifest.grammar, network.grammar)
    if lessons or repairs or new_words:
        loop.prepare(stage := output / _TEACHING)
        record["teaching"] = teach_network(
            network,
            lessons + repairs,
            stage,
            duration,
            new_words=new_words,
            identity=identity,
            progress=progress if callable(progress) else lambda _: None,
        )

    for weight in network.own_weights().values():
        weight.copy_(weight.half())  # so that the figures are those of the stored model
    new = Model(output.resolve().name, network)
    if broken := baseline.broken_negations(new):
        _remove_checkpoints(output)
        if is_new_folder:
            output.rmdir()
        raise BrokenNegationError(broken)
    accuracy = Gain.of(right_before, split.hits(new, split.held_out)) if split else None
    held = outcomes(new, lessons)
    outcome = Outcome(
        record["trained_on"],
        accuracy,
        len(lessons),
        sum(held_before),
        sum(held),
        unseen,
        skipped,
        [text for text, holds in zip(corrected, held, strict=True) if not holds],
        len(baseline.verdicts),
        baseline.changes(new),
    )
    record |= (accuracy._asdict() if accuracy else {}) | {"corrections": len(lessons)}
    changes = {
        "name": new.name,
        "description": _description(manifest.name, outcome, grammar),
        "network": network.settings,
        "grammar": network.grammar,
        "base": network.encoder.base,
        "training": record,
    }
    save_network(output, network, manifest.model_copy(update=changes))
    _remove_checkpoints(output)
    return outcome


def _repairs(network: Network, baseline: Baseline) -> list[Lesson]:
    """Labelled texts can wear negation down, with no label at fault. So it is taught again."""
    broken = baseline.broken_negations(Model("adapted", network))
    return prepare_lessons(network, [Correction(c.text, verdict=c.before) for c in broken]).usable


def _trial(
    network: Network, lessons: Sequence[Lesson], held_before: Sequence[bool], duration: Duration
) -> Gain | None:
    """Teach a copy all but a fifth of the corrections, and judge it on that fifth."""
    if len(lessons) < FEWEST_FOR_TRIAL:
        return None
    copied = copy.deepcopy(network)
    with tempfile.TemporaryDirectory() as folder:
        taught = [lesson for at, lesson in enumerate(lessons) if at % _HELD_OUT]
        teach_network(copied, taught, Path(folder), duration)
    return Gain.of(held_before[::_HELD_OUT], outcomes(Model("trial", copied), lessons[::_HELD_OUT]))


def _new_words(old: Grammar, new: Grammar) -> dict[str, str]:
    return {w: role for w, role in new.usual_roles.items() if old.usual_roles.get(w) != role}


def _description(start: str, outcome: Outcome, grammar: Grammar | None) -> str:
    parts = [f"the grammar {grammar.name}"] if grammar else []
    parts += [f"{outcome.trained_on:,} texts"] * bool(outcome.trained_on)
    parts += [f"{outcome.taught:,} correction{'s' * (outcome.taught != 1)}"] * bool(outcome.taught)
    return f"{start}, adapted to {' and '.join(parts)}"


def _remove_checkpoints(output: Path) -> None:
    loop.finish(output)
    if (output / _TEACHING / loop.CHECKPOINT).exists():
        loop.finish(output / _TEACHING)
        with suppress(OSError):  # it holds files of the user's
            (output / _TEACHING).rmdir()
