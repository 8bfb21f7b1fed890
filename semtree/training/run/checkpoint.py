"""The state of an unfinished run, in one safetensors file that is replaced atomically."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

import safetensors.torch
import torch
from torch import Tensor

from semtree.nn.weights import StoredModule
from semtree.training.recipe import Schedule
from semtree.util.errors import SemtreeError
from semtree.util.files import write_atomically


@dataclass
class Progress:
    step: int = 0
    seconds: float = 0.0
    dev_accuracy: list[float] = field(default_factory=list)  # at each check
    watched_accuracy: list[float] = field(default_factory=list)


@dataclass
class Checkpoint:
    path: Path
    recipe: Schedule
    network: StoredModule
    optimizer: torch.optim.Optimizer
    progress: Progress = field(default_factory=Progress)
    best: dict[str, Tensor] = field(default_factory=dict)  # the weights of the best check
    earlier: dict[str, Tensor] = field(default_factory=dict)  # and of the restart, if there was one

    def save(self) -> None:
        groups = {"weights": self.network.own_weights(), "best": self.best, "earlier": self.earlier}
        groups |= {str(at): state for at, state in self.optimizer.state_dict()["state"].items()}
        tensors = {
            f"{group}/{name}": tensor.cpu().contiguous()
            for group, members in groups.items()
            for name, tensor in members.items()
        }
        metadata = {
            "recipe": self.recipe.model_dump_json(),
            "rows": json.dumps(self.network.named_rows()),
            "progress": json.dumps(asdict(self.progress)),
        }
        write_atomically(self.path, safetensors.torch.save(tensors, metadata))

    def restore(self) -> None:
        groups: dict[str, dict[str, Tensor]] = {}
        try:
            with safetensors.safe_open(self.path, "pt") as file:
                recipe = json.loads(file.metadata()["recipe"])
                rows = file.metadata().get("rows")
                progress = Progress(**json.loads(file.metadata()["progress"]))
                for key in file.keys():  # noqa: SIM118 - the file is not a mapping
                    group, _, name = key.partition("/")
                    groups.setdefault(group, {})[name] = file.get_tensor(key).clone()
        except (OSError, KeyError, TypeError, ValueError, safetensors.SafetensorError) as error:
            raise SemtreeError(f"{self.path} is damaged; delete it to start again") from error
        other_grammar = rows != json.dumps(self.network.named_rows())
        if other_grammar or recipe != self.recipe.model_dump(mode="json"):
            raise SemtreeError(
                f"{self.path} belongs to a run with other settings; choose another --output"
            )
        self.progress, self.best = progress, groups.pop("best", {})
        self.earlier = groups.pop("earlier", {})
        self.network.load_state_dict(groups.pop("weights"), strict=False)
        state = {int(at): members for at, members in groups.items()}
        self.optimizer.load_state_dict(self.optimizer.state_dict() | {"state": state})
