"""What a syntax model is made of. Every published variant is a choice of these settings."""

from typing import Annotated, Literal

from pydantic import Field, NonNegativeFloat, PositiveInt

from semtree.core.settings import Count, Settings, Share

Regulariser = Literal["non-sentiment", "sentiment", "negation", "intensity"]
REGULARISERS: tuple[Regulariser, ...] = ("non-sentiment", "sentiment", "negation", "intensity")


class RecursiveSettings(Settings):
    kind: Literal["recursive"]
    size: PositiveInt = 25
    tensor: bool = False
    tags: Literal["none", "guided", "embedded"] = "none"
    private_matrices: Count = 6  # if guided: the commonest phrase tags have their own
    tag_size: PositiveInt = 8  # if embedded


class TreeLSTMSettings(Settings):
    kind: Literal["tree-lstm"]
    size: PositiveInt = 100
    tags: Literal["none", "weighted", "embedded"] = "none"
    combined: bool = False  # +c: gates read the children's states as well as tags
    paired: bool = False  # +p: a forget gate reads the parent's tag as well as the child's
    tag_share: Share = 0.5  # alpha, if combined
    tag_size: PositiveInt = 20  # if embedded


class SequentialSettings(Settings):
    kind: Literal["lstm"]
    size: PositiveInt = 100  # per direction
    bidirectional: bool = False
    regularisers: tuple[Regulariser, ...] = ()
    regulariser_weight: NonNegativeFloat = 0.3
    margin: NonNegativeFloat = 0.02


class SyntaxSettings(Settings):
    encoder: Annotated[
        RecursiveSettings | TreeLSTMSettings | SequentialSettings, Field(discriminator="kind")
    ]
    word_size: Count = 12  # learned values for each common word, beside its frozen vector
    vector_dropout: Share = 0.3
    dropout: Share = 0.3
