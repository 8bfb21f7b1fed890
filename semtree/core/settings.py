"""What a network is made of. These settings are stored with every model."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, PositiveInt, ValidationError

Share = Annotated[float, Field(ge=0, lt=1)]
Count = Annotated[int, Field(ge=0)]


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class BiLSTMSettings(Settings):
    kind: Literal["bilstm"] = "bilstm"
    hidden: PositiveInt = 128  # per direction
    layers: PositiveInt = 1
    role_layer: Count = 1  # 0 reads word roles from the word vectors
    vector_dropout: Share = 0.4
    word_dropout: Share = 0.0
    spelling: Count = 0  # the size of learned vectors of spelling, beside the word vectors


class TransformerSettings(Settings):
    kind: Literal["transformer"]
    base: str = "google-bert/bert-base-uncased"
    rank: Count = 16  # of the LoRA adapters; with 0, the encoder's own weights are trained
    frozen_layers: Count = 0  # the lowest layers get no adapters, and so need no backward pass
    role_layer: Count = 1
    natural_spacing: bool = False  # no space before a mark or a clitic, for tokenizers that see it


EncoderSettings = Annotated[BiLSTMSettings | TransformerSettings, Field(discriminator="kind")]


class NetworkSettings(Settings):
    grammar: str = "sentiment"  # a shipped grammar or a file; a saved model holds its own
    encoder: EncoderSettings = BiLSTMSettings()
    dropout: Share = 0.3
    head_width: Count = 0  # 0 gives the paper's linear heads over span means
    word_prior: bool = False  # add what the word vectors say of a word's polarity to its roles
    target_width: Count = 0  # of the head that finds an opinion's target; 0 for none
    least_target_odds: float = 0.0  # the log-odds above which a word may belong to a target
    strength: bool = False  # a head gives each polar word and each part a strength
    mask_identity: bool = False  # the encoder cannot tell names, faiths, origins or sexes apart
    discourse: bool = False  # weigh a review's sentences by their place, and by contrast
    closed_classes: bool = False  # only function words are operators
    scope: bool | None = None  # operators act on their own side; by default, if classes are closed

    @property
    def scoped(self) -> bool:
        return self.closed_classes if self.scope is None else self.scope

    @property
    def reads_vectors(self) -> bool:
        return self.word_prior or self.encoder.kind == "bilstm"


class ParserSettings(Settings):
    hidden: PositiveInt = 200  # per direction
    layers: PositiveInt = 2
    head_width: PositiveInt = 128
    dropout: Share = 0.3


def first_problem(error: ValidationError) -> str:
    """Describe a validation error in one line."""
    problem = error.errors()[0]
    place = ".".join(map(str, problem["loc"]))
    return f"{place}: {problem['msg']}" if place else problem["msg"]
