"""What a model folder's `settings.json` holds, for each kind of model."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, PlainSerializer

from semtree.core.grammar.definition import Grammar
from semtree.core.grammar.files import from_definition, to_definition
from semtree.core.settings import NetworkSettings, ParserSettings, Settings
from semtree.core.syntax_settings import SyntaxSettings

FORMAT = 2


def _checked_grammar(given: object) -> object:
    return from_definition(given, "the model's grammar") if isinstance(given, dict) else given


class BaseIdentity(Settings):
    """Which pretrained encoder a model's adapters were trained on."""

    family: str  # such as "bert" or "roberta"
    fingerprint: str


class Header(Settings):
    """What every `settings.json` holds."""

    format: int = FORMAT
    kind: str
    name: str
    description: str = ""
    checksum: str | None = None  # of the file of weights
    vectors: str | None = None  # the fingerprint of the shared word vectors, if it reads them
    training: dict[str, Any] = {}  # a record of the run, which loading does not read


class Manifest(Header):
    kind: str = "semantic-tree"
    network: NetworkSettings
    base: BaseIdentity | None = None
    grammar: Annotated[Grammar, BeforeValidator(_checked_grammar), PlainSerializer(to_definition)]


class ParserManifest(Header):
    kind: str = "parser"
    network: ParserSettings
    tags: tuple[str, ...]
    labels: tuple[str, ...]  # a chain of labels over one span is joined by spaces


class SyntaxManifest(Header):
    kind: str = "syntax"
    network: SyntaxSettings
    classes: Literal[2, 5]
    tags: tuple[str, ...] = ()
