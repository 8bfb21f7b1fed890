"""Result files. They hold figures and our own sentences, and never a corpus's text."""

import base64
import json
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import PositiveInt, ValidationError, model_validator

from semtree.core.grammar.files import vocabulary
from semtree.core.results.explanation import Node
from semtree.core.settings import Settings, first_problem
from semtree.util.errors import SemtreeError
from semtree.util.files import read_bytes, write_atomically

FORMAT = 1


class Answers(Settings):
    """Which examples of a test set were judged rightly, in the set's order."""

    count: PositiveInt
    bits: str  # in base 64

    @classmethod
    def of(cls, hits: Sequence[bool]) -> Self:
        return cls(count=len(hits), bits=base64.b64encode(np.packbits(hits).tobytes()).decode())

    @model_validator(mode="after")
    def _whole(self) -> Self:
        if len(base64.b64decode(self.bits)) != (self.count + 7) // 8:
            raise ValueError("the bits do not fit the count")
        return self

    @property
    def hits(self) -> NDArray[np.uint8]:
        return np.unpackbits(np.frombuffer(base64.b64decode(self.bits), np.uint8), count=self.count)


class Tree(Settings):
    """A semantic tree in few bytes: a row for each node, parents first."""

    text: str
    nodes: list[tuple[str, str, int, int, float, str]]  # label, rule, start, end, probability, role

    @classmethod
    def of(cls, text: str, root: Node) -> Self:
        rows = [
            (n.label, n.rule, n.start, n.end, round(n.probability, 2), n.role or "")
            for n in root.walk()
        ]
        return cls(text=text, nodes=rows)

    @model_validator(mode="after")
    def _whole(self) -> Self:
        open_places = accumulate((-1 if node[-1] else 1 for node in self.nodes), initial=1)
        if next((at for at, count in enumerate(open_places) if not count), None) != len(self.nodes):
            raise ValueError("the nodes do not make a tree")
        if not {node[0] for node in self.nodes} <= set(vocabulary().labels):
            raise ValueError("a node has an unknown label")
        return self

    @property
    def root(self) -> Node:
        built: list[Node] = []
        for label, rule, start, end, probability, role in reversed(self.nodes):
            children = () if role else (built.pop(), built.pop())
            text = self.text[start:end]
            built.append(Node(label, rule, start, end, text, probability, children, role or None))
        return built[0]


class Key(Settings):
    model: str
    dataset: str
    variant: str
    seed: int = 1

    @property
    def name(self) -> str:
        return f"{self.model}.{self.dataset}.{self.variant}.{self.seed}"


class Findings(Settings):
    """What a run measured. Figures are percentages unless their name says otherwise."""

    curve: list[float] = []  # the development accuracy at even steps of training
    dev: dict[str, float] = {}
    test: dict[str, float] = {}
    answers: dict[str, Answers] = {}  # by test set
    details: dict[str, Any] = {}  # analyses that only some runs have
    showcase: list[Tree] = []


class Result(Findings, Key):
    format: int = FORMAT
    commit: str
    seconds: float
    settings: dict[str, Any]

    def write(self, folder: Path) -> None:
        """One field to a line, so that a file is both small and readable."""
        content = self.model_dump(mode="json")
        lines = (f'"{key}": {json.dumps(content[key], separators=(",", ":"))}' for key in content)
        text = "{\n" + ",\n".join(lines) + "\n}\n"
        write_atomically(folder / f"{self.name}.json", text.encode())


def read_result(path: Path) -> Result:
    try:
        content = json.loads(read_bytes(path))
        if not isinstance(content, dict) or not isinstance(content.get("format"), int):
            raise SemtreeError(f"{path} is not a result of semtree's study")
        if content["format"] > FORMAT:
            raise SemtreeError(f"{path} has the newer format {content['format']}; upgrade semtree")
        return Result.model_validate(content)
    except ValidationError as error:
        raise SemtreeError(f"{path} is not valid: {first_problem(error)}") from error
    except (ValueError, RecursionError) as error:
        raise SemtreeError(f"{path} is damaged; delete it to run it again") from error


def read_results(folder: Path) -> list[Result]:
    return [read_result(path) for path in sorted(folder.glob("[!.]*.json"))]
