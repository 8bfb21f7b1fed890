"""A run of the study, and how its recipe is put together from layers of settings."""

from collections.abc import Mapping
from typing import Any

from pydantic import ValidationError

from semtree.study.results import Key
from semtree.training.recipe import Recipe, SyntaxRecipe

Changes = Mapping[str, Any]


class Run(Key):
    recipe: Recipe | SyntaxRecipe

    @property
    def settings(self) -> dict[str, Any]:
        unused = {"sources"} if self.recipe.dataset else set()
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
    schema = SyntaxRecipe if "kind" in settings else Recipe
    return Run(**key.model_dump(), recipe=schema.model_validate(settings))


def _merged(base: Changes, changes: Changes) -> dict[str, Any]:
    merged = dict(base)
    for name, value in changes.items():
        merged[name] = _merged(base.get(name, {}), value) if isinstance(value, Mapping) else value
    return {name: value for name, value in merged.items() if value is not None}
