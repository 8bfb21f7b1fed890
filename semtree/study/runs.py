"""A run of the study, and how its recipe is put together from layers of settings."""

from collections.abc import Mapping
from typing import Any, Literal

from pydantic import PositiveInt, ValidationError

from semtree.core.settings import Settings
from semtree.study.results import Key
from semtree.training.recipe import Recipe, SyntaxRecipe

Changes = Mapping[str, Any]


class FaithfulnessRecipe(Settings):
    name: str
    seed: int
    kind: Literal["faithfulness"]
    model: str
    fingerprint: str  # of the model's folder, so that a new model is measured again
    sentences: PositiveInt = 100
    split: Literal["dev", "test"] = "test"


class Run(Key):
    recipe: Recipe | SyntaxRecipe | FaithfulnessRecipe

    @property
    def plain(self) -> bool:
        """Whether this trains an encoder without the composition module."""
        return self.variant.endswith("plain")

    @property
    def settings(self) -> dict[str, Any]:
        unused = {"sources"} if isinstance(self.recipe, Recipe) and self.recipe.dataset else set()
        return self.recipe.model_dump(mode="json", exclude={"description"} | unused)

    def made(self, settings: Changes) -> bool:
        """Whether a result's settings are this run's. Those that it lacks count as defaults."""
        try:
            return self.recipe.model_validate(settings) == self.recipe
        except ValidationError:
            return False


def run_of(key: Key, *layers: Changes) -> Run:
    """Later layers change earlier ones, and a change to None takes a setting out."""
    settings: dict[str, Any] = {"name": key.name, "seed": key.seed}
    for layer in layers:
        settings = _merged(settings, layer)
    return Run.model_validate(key.model_dump() | {"recipe": settings})


def _merged(base: Changes, changes: Changes) -> dict[str, Any]:
    merged = dict(base)
    for name, value in changes.items():
        merged[name] = _merged(base.get(name, {}), value) if isinstance(value, Mapping) else value
    return {name: value for name, value in merged.items() if value is not None}
