"""A recipe: the settings file of one training run."""

import tomllib
from pathlib import Path
from typing import Literal

from pydantic import (
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    ValidationError,
)

from semtree.core.settings import (
    NetworkSettings,
    ParserSettings,
    Settings,
    Share,
    first_problem,
)
from semtree.core.syntax_settings import SyntaxSettings
from semtree.corpora.reading import AMAZON_DOMAINS
from semtree.util import paths
from semtree.util.errors import SemtreeError

SourceName = Literal[
    "sst2",
    "sst",
    "sst_phrases",
    "dynasent",
    "semeval",
    "pros_cons",
    "amazon",
    "amazon_titles",
    "imdb",
    "composed",
    "feedback",
    "written",
    "opinions",
    "idioms",
    "tweets",
    "balanced_tweets",
    "hard_sentences",
    "review_sentences",
    "cebab",
    "ratings",
    "taught",
]
_DATASET = rf"^(sst2-[sp]|mr-\d|amazon-({'|'.join(AMAZON_DOMAINS)}))$"


class Losses(Settings):
    """The weight of each loss. The first three are the paper's."""

    verdict: NonNegativeFloat = 1.0
    roles: NonNegativeFloat = 1.0
    structure: NonNegativeFloat = 0.1
    phrases: NonNegativeFloat = 0.0
    words: NonNegativeFloat = 0.0
    guidance: NonNegativeFloat = 0.0
    bypass: NonNegativeFloat = 0.0
    trees: NonNegativeFloat = 0.0
    pinned_roles: NonNegativeFloat = 0.0
    targets: NonNegativeFloat = 0.0
    strength: NonNegativeFloat = 0.0


class Schedule(Settings):
    """What the training loop needs to know of any run."""

    name: str = Field(min_length=1)
    description: str = ""
    seed: int = 1
    epochs: PositiveInt = 10
    batch_size: PositiveInt = 32
    learning_rate: PositiveFloat = 3e-3
    weight_decay: NonNegativeFloat = 0.01
    warm_up: Share = 0.05
    sgd: bool = False  # with momentum 0.9, in place of AdamW
    cosine_cycles: NonNegativeInt = 0  # in place of a straight fall of the learning rate
    restart: Share = 0.0  # of the peak, to which the rate rises again for the last epoch
    checks: PositiveInt = 1  # of the development accuracy, in each epoch


class ParserRecipe(Schedule):
    kind: Literal["parser"]
    network: ParserSettings = ParserSettings()


class SyntaxRecipe(Schedule):
    kind: Literal["syntax"]
    network: SyntaxSettings
    dataset: str = Field(default="sst5-p", pattern=r"^(sst[25]-[sp]|mr-\d)$")
    word_learning_rate: PositiveFloat = 1e-2
    width_power: NonNegativeFloat = 0.4  # a tree's node weighs its number of words to this power
    phrase_share: PositiveFloat = 0.25  # of SST's phrases, in an epoch of a sequential model


class Recipe(Schedule):
    network: NetworkSettings = NetworkSettings()
    start_from: str | None = None  # a model whose weights are copied wherever they fit
    teacher: str = "roberta"  # the model that marks the source "taught"
    teacher_texts: PositiveInt = 16_000
    weighed_reviews: NonNegativeInt = 0  # to which the weighing of sentences is fitted at the end
    lexicon: Literal["paper", "guided"] = "paper"
    binarise: bool = True  # learn left-binarised parses, or else any tree that does not cross one
    sst_development: PositiveInt | None = None  # how many of SST's sentences to validate on
    expression_margin: float = 0.0  # by which marked expressions and events learn to win
    opinion_word_cost: float = 0.0  # is taken off their rules' scores after training
    expression_bonus: float = 0.0  # is added then to the rules that make expressions and events
    neutral_share: Share = 0.15  # of texts, assumed in calibration: real text has more than corpora
    operator_pins: bool = True  # the guidance loss wants operators to act where labels show it
    losses: Losses = Losses()
    # These weights decay exponentially, from their value in `losses` to this one.
    final_losses: dict[Literal["roles", "structure"], PositiveFloat] = {}
    dataset: str | None = Field(default=None, pattern=_DATASET)  # in place of the sources
    sources: dict[SourceName, PositiveFloat] = Field(
        default={"sst2": 1.0}, min_length=1
    )  # passes an epoch
    final_sources: dict[SourceName, PositiveFloat] = {}  # in their place, in the last epoch
    longest_document: PositiveInt = 200  # words; longer reviews are left out
    head_learning_rate: PositiveFloat = 3e-3
    int8: bool = False  # on a CPU, a transformer's frozen weights multiply in 8 bits

    def passes_by_epoch(self) -> list[dict[str, float]]:
        """Return how often each epoch passes over each of its sources."""
        usual, last = (
            {self.dataset: 1.0} if self.dataset else {str(name): n for name, n in own.items()}
            for own in (self.sources, self.final_sources or self.sources)
        )
        return [usual] * (self.epochs - 1) + [last]


def _resolve_grammar(network: object, folder: Path) -> None:
    """A grammar file is named from the recipe's folder."""
    if isinstance(network, dict) and str(network.get("grammar")).endswith(".toml"):
        network["grammar"] = str(folder / network["grammar"])


def read_recipe(source: str | Path) -> Recipe | ParserRecipe | SyntaxRecipe:
    """Read a TOML file, or the shipped recipe of that name."""
    shipped = {path.stem: path for path in sorted(paths.RECIPES.glob("*.toml"))}
    path = shipped.get(str(source), Path(source))
    if not path.is_file():
        raise SemtreeError(f"no recipe {str(source)!r}: name a file or one of {', '.join(shipped)}")
    try:
        content = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        _resolve_grammar(content.get("network"), path.parent)
        if content.get("kind") == "syntax":
            return SyntaxRecipe.model_validate(content)
        return (ParserRecipe if "kind" in content else Recipe).model_validate(content)
    except ValidationError as error:
        raise SemtreeError(f"{path}: {first_problem(error)}") from error
    except (OSError, ValueError) as error:
        raise SemtreeError(f"{path} is not a UTF-8 TOML file: {error}") from error
