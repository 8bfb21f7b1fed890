"""Teach a model in a thread, so that a click, a change of page or a reload does not end it."""

import threading
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

import semtree
from semtree import Correction, SemtreeError
from semtree.core.correction_files import written
from semtree.util.files import write_atomically
from semtree.web.visitor.own_models import CORRECTIONS, Record, TaughtModel, VisitorModels

_JOBS: dict[Path, "Job"] = {}  # the latest of each visitor


class Job(threading.Thread):
    """It leaves the visitor a model that is not kept yet, or else a `failure`."""

    def __init__(
        self,
        model: TaughtModel,
        start: tuple[str, Path],
        corrections: Sequence[Correction],
        texts: Sequence[str],
    ) -> None:
        super().__init__(daemon=True)
        self.model, self.corrections, self.texts = model, list(corrections), texts
        self.start_name, self.start_folder = start
        self.done = 0.0  # a share
        self.failure: SemtreeError | None = None

    def run(self) -> None:
        try:
            self._teach()
        except Exception as error:
            self.model.delete()
            if isinstance(error, SemtreeError):
                self.failure = error
            else:
                self.failure = SemtreeError("teaching failed; the server's log says why")
                raise

    def _teach(self) -> None:
        folder, progress = self.model.folder, lambda done: setattr(self, "done", done)
        folder.parent.mkdir(mode=0o700, parents=True)
        outcome = semtree.teach(
            self.start_folder, self.corrections, folder, texts=self.texts, progress=progress
        )
        write_atomically(folder / CORRECTIONS, written(self.corrections))
        corrected = [correction.text for correction in reversed(self.corrections)]
        figures = {k: v for k, v in outcome._asdict().items() if k in Record.model_fields}
        self.model.write(
            Record(start=self.start_name, created=datetime.now(UTC), corrected=corrected, **figures)
        )


def latest(owned: VisitorModels) -> Job | None:
    return _JOBS.get(owned.folder)


def begin(
    owned: VisitorModels,
    start: tuple[str, Path],
    corrections: Sequence[Correction],
    texts: Sequence[str],
) -> None:
    """Teach the model with this name and folder, unless the visitor is teaching one already.

    `texts` are other sentences, whose verdicts are compared afterwards.
    """
    if not (running := latest(owned)) or not running.is_alive():
        _JOBS[owned.folder] = job = Job(owned.reserve(start[0]), start, corrections, texts)
        job.start()
