"""The models that a visitor has taught, on disk beside the runs of the Reviews page."""

import hashlib
import io
import json
import shutil
import uuid
import zipfile
from dataclasses import dataclass
from datetime import datetime
from itertools import count
from pathlib import Path

from pydantic import BaseModel, ConfigDict

from semtree import SemtreeError, store
from semtree.reviews.runs.stored import runs_folder
from semtree.util.files import read_bytes, write_atomically

FORMAT = 1
MOST_MODELS = 10  # of one visitor
SUFFIX = "-taught"  # in the name of each
CORRECTIONS = "corrections.jsonl"
_RECORD = "teaching.json"


class Record(BaseModel):
    """How a model was taught, and what that changed."""

    model_config = ConfigDict(frozen=True)

    format: int = FORMAT
    start: str  # the app's name of the model that was taught
    created: datetime
    is_kept: bool = False  # only then is it offered in the list of models
    corrected: list[str]  # the texts of the corrections, newest first
    missed: list[str]  # those that still do not come out as corrected
    taught: int
    held_before: int
    held_after: int
    skipped: list[str]
    compared: int  # how many other sentences both models read
    changed: list[tuple[str, str, str]]  # of those: the text, its old verdict and its new one


@dataclass(frozen=True)
class TaughtModel:
    """A model folder with a record. Its parent has a random name, so no path is used twice."""

    folder: Path

    @property
    def name(self) -> str:
        return self.folder.name

    def read(self) -> Record:
        try:
            content = json.loads(read_bytes(self.folder / _RECORD))
            if isinstance(content, dict) and content.get("format") != FORMAT:
                raise SemtreeError(f"{self.name} was taught by a newer semtree; upgrade to use it")
            return Record.model_validate(content)
        except ValueError as error:
            raise SemtreeError(f"the record of {self.name} is damaged; delete it") from error

    def write(self, record: Record) -> None:
        write_atomically(self.folder / _RECORD, record.model_dump_json().encode())

    @property
    def is_kept(self) -> bool:
        try:
            return self.read().is_kept
        except SemtreeError:
            return False

    def keep(self) -> None:
        self.write(self.read().model_copy(update={"is_kept": True}))

    def zipped(self) -> bytes:
        with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
            for name in (store.SETTINGS, store.WEIGHTS, CORRECTIONS):
                archive.write(self.folder / name, f"{self.name}/{name}")
        return content.getvalue()

    def delete(self) -> None:
        shutil.rmtree(self.folder.parent, ignore_errors=True)


class VisitorModels:
    """One visitor's models. The folder is named by a hash, which does not give the key away."""

    def __init__(self, visitor_key: str) -> None:
        self.folder = runs_folder() / "models" / hashlib.sha256(visitor_key.encode()).hexdigest()

    def models(self) -> list[TaughtModel]:
        """Return those whose teaching has ended, kept or not, with the newest first."""
        weights = (record.with_name(store.WEIGHTS) for record in self.folder.glob(f"*/*/{_RECORD}"))
        dated = [(file.stat().st_mtime, file.parent) for file in weights if file.exists()]
        return [TaughtModel(folder) for _, folder in sorted(dated, reverse=True)]

    def reserve(self, start: str) -> TaughtModel:
        """Return the place for a model that will be taught from `start`. It does not exist yet."""
        own = [model.name for model in self.models()]
        if len(own) >= MOST_MODELS:
            raise SemtreeError(f"you have {MOST_MODELS} taught models, the limit; delete one first")
        stem, taken = start.partition(SUFFIX)[0] + SUFFIX, {*own, *store.offered()}
        names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
        return TaughtModel(
            self.folder / uuid.uuid4().hex / next(x for x in names if x not in taken)
        )
