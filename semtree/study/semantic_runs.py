"""The runs for the semantic-tree models."""

from collections.abc import Iterator
from typing import NamedTuple

from semtree import store
from semtree.corpora.reading import AMAZON_DOMAINS
from semtree.study.results import Key
from semtree.study.runs import Changes, Run, run_of

# The seeds on SST2-S, and the MR folds, unless more are asked for.
_SEEDS = {"bilstm": 3, "bert": 1}
_FOLDS = {"bilstm": 10, "bert": 2}
# The weights of the structure loss, besides 0 and the full model's.
_SWEEP = {"bilstm": (0.001, 0.003, 0.01, 0.03, 1.0), "bert": (0.001, 0.1)}

_ENCODERS: dict[str, Changes] = {
    "bilstm": {
        "epochs": 10,
        "batch_size": 64,
        "learning_rate": 6e-3,
        "head_learning_rate": 6e-3,
        "network": {
            "encoder": {"kind": "bilstm", "hidden": 64, "vector_dropout": 0.5, "word_dropout": 0.05}
        },
        "losses": {"structure": 0.1},
    },
    "bert": {
        "epochs": 2,
        "checks": 2,
        "batch_size": 16,
        "learning_rate": 4e-4,
        "head_learning_rate": 1e-3,
        "warm_up": 0.08,
        "int8": True,
        "network": {"dropout": 0.1, "encoder": {"kind": "transformer", "frozen_layers": 3}},
        "losses": {"structure": 0.01},
    },
}
_DATASETS: dict[tuple[str, str], Changes] = {
    ("bilstm", "sst2-p"): {
        "epochs": 4,
        "checks": 3,
        "batch_size": 192,
        "network": {"dropout": 0.2, "encoder": {"vector_dropout": 0.35}},
        "losses": {"structure": 1.0},
        "final_losses": {"roles": 1e-6, "structure": 1e-5},
    },
    ("bert", "sst2-p"): {
        "epochs": 1,
        "checks": 5,
        "batch_size": 64,
        "final_losses": {"roles": 1e-6, "structure": 1e-6},
    },
    ("bilstm", "mr"): {
        "batch_size": 56,
        "losses": {"structure": 1.0},
        "final_losses": {"roles": 1e-6, "structure": 1e-6},
    },
    ("bert", "mr"): {
        "losses": {"structure": 0.1},
        "final_losses": {"roles": 1e-6, "structure": 1e-6},
    },
    ("bilstm", "amazon"): {"epochs": 8, "batch_size": 16},
    ("bert", "amazon"): {"batch_size": 8},
}
_VARIANTS: dict[str, Changes] = {
    "plain": {"losses": {"roles": 0.0, "structure": 0.0}},
    "full": {},
    "grammar": {"losses": {"roles": 0.0, "structure": 0.0}},
    "roles": {"losses": {"structure": 0.0}},
    "structure": {"losses": {"roles": 0.0}},
    "glue": {"network": {"grammar": "glue"}},
}

# All of BERT is trained, as in the paper, in the variants "tuned" and "tuned-plain".
_FINE_TUNED: Changes = {
    "epochs": 3,
    "checks": 4,
    "batch_size": 32,
    "learning_rate": 2e-5,
    "int8": False,
    "network": {"encoder": {"rank": 0, "frozen_layers": 0}},
}
FAITHFULNESS = ("mini", "bilstm")  # the shipped models on which it is measured

# How the paper's BiLSTM+SCM may differ from ours: a title, and the changes to the usual run.
# `paper_inputs` gives the last three their inputs.
DIFFERENCES: dict[str, tuple[str, Changes]] = {
    "sgd": (
        "The published SGD schedule",
        {
            "sgd": True,
            "epochs": 74,  # 8,066 steps
            "warm_up": 0.025,
            "cosine_cycles": 3,
            "learning_rate": 0.11,
            "head_learning_rate": 0.11,
            "weight_decay": 0.0,
            "network": {"encoder": {"vector_dropout": 0.7, "word_dropout": 0.0}},
        },
    ),
    "tags": ("Part-of-speech embeddings", {"network": {"encoder": {"spelling": 32}}}),
    "unquantised": ("Unquantised vectors", {}),
    "trained-vectors": ("Trained vectors", {}),
}


class Probe(NamedTuple):
    """A plain encoder, moved towards the paper's set-up to see if that closes a gap."""

    encoder: str
    dataset: str
    variant: str
    title: str
    changes: Changes
    repeats: int = 1  # seeds, or MR's folds


PROBES = (
    Probe(
        "bilstm",
        "sst2-s",
        "long-plain",
        "the paper's steps and dropout",
        {"epochs": 74, "network": {"encoder": {"vector_dropout": 0.7}}},
        repeats=3,
    ),
    Probe(
        "bilstm",
        "mr",
        "long-plain",
        "the paper's steps and dropout",
        {"epochs": 49, "network": {"dropout": 0.2, "encoder": {"vector_dropout": 0.6}}},
        repeats=3,
    ),
    Probe("bert", "sst2-s", "float-plain", "floats and BERT's own dropout", {"int8": False}),
    Probe(
        "bert",
        "sst2-s",
        "deep-plain",
        "rank 64 in every layer and twice the epochs",
        {"epochs": 4, "network": {"encoder": {"rank": 64, "frozen_layers": 0}}},
    ),
)

_GUIDED: Changes = {
    "lexicon": "guided",
    "binarise": False,
    "epochs": 6,
    "batch_size": 64,
    "learning_rate": 5e-3,
    "head_learning_rate": 3e-3,
    "network": {
        "grammar": "extended",
        "closed_classes": True,
        "scope": True,
        "word_prior": True,
        "head_width": 64,
        "encoder": {
            "kind": "bilstm",
            "hidden": 64,
            "role_layer": 0,
            "vector_dropout": 0.35,
            "word_dropout": 0.04,
        },
    },
    "losses": {
        "verdict": 1.3,
        "roles": 0.5,
        "phrases": 3.0,
        "words": 2.0,
        "guidance": 0.4,
        "bypass": 0.01,
    },
    "sources": {"sst": 1.0, "composed": 0.3},
}
LEFT_OUT: dict[str, Changes] = {
    "full": {},
    "no-closed-classes": {"network": {"closed_classes": False}},
    "no-phrase-labels": {"losses": {"phrases": 0.0, "words": 0.0}},
    "no-operator-supervision": {"operator_pins": False},
    "no-composed-examples": {"sources": {"composed": None}},
    "no-scope": {"network": {"scope": False}},
    "no-deep-heads": {"network": {"head_width": 0}},
    "no-extended-grammar": {"network": {"grammar": "sentiment"}},
    "no-word-prior": {"network": {"word_prior": False}},
    "no-bypass-penalty": {"losses": {"bypass": 0.0}},
}


def runs(seeds: int, folds: int) -> Iterator[Run]:
    for encoder, base in _ENCODERS.items():
        sweep = {f"weight-{w:g}": {"losses": {"structure": w}} for w in _SWEEP[encoder]}
        nearer = {name: own for name, (_, own) in DIFFERENCES.items() if encoder == "bilstm"}
        for seed in range(1, max(seeds, _SEEDS[encoder]) + 1):
            for variant, changes in (_VARIANTS | sweep | nearer).items():
                key = Key(model=encoder, dataset="sst2-s", variant=variant, seed=seed)
                yield run_of(key, base, {"dataset": "sst2-s"}, changes)
        mr = [f"mr-{fold}" for fold in range(max(folds, _FOLDS[encoder]))]
        for dataset in ("sst2-p", *mr, *(f"amazon-{domain}" for domain in AMAZON_DOMAINS)):
            own = _DATASETS.get((encoder, dataset)) or _DATASETS[encoder, dataset.split("-")[0]]
            for seed in range(1, seeds + 1):
                for variant in ("plain", "full"):
                    key = Key(model=encoder, dataset=dataset, variant=variant, seed=seed)
                    steady = {"final_losses": None} if variant == "plain" else {}
                    yield run_of(key, base, {"dataset": dataset}, own, _VARIANTS[variant], steady)
    yield from _fine_tuned_runs(seeds, folds)
    for probe in PROBES:
        yield from _probe_runs(probe)
    for seed in range(1, seeds + 1):
        for variant, changes in LEFT_OUT.items():
            key = Key(model="guided", dataset="sst", variant=variant, seed=seed)
            yield run_of(key, _GUIDED, changes)
    for model in FAITHFULNESS:
        fingerprint = store.fingerprint(store.locate(model))
        own = {"kind": "faithfulness", "model": model, "fingerprint": fingerprint}
        yield run_of(Key(model=model, dataset="sst2", variant="faithfulness"), own)


def _fine_tuned_runs(seeds: int, folds: int) -> Iterator[Run]:
    repeats = [("sst2-s", seed) for seed in range(1, seeds + 1)]
    for dataset, seed in repeats + [(f"mr-{fold}", 1) for fold in range(folds)]:
        usual = _ENCODERS["bert"], _DATASETS.get(("bert", dataset.split("-")[0]), {})
        plain = {**_VARIANTS["plain"], "final_losses": None}
        for variant, changes in (("tuned-plain", plain), ("tuned", {})):
            key = Key(model="bert", dataset=dataset, variant=variant, seed=seed)
            yield run_of(key, *usual, {"dataset": dataset}, _FINE_TUNED, changes)


def _probe_runs(probe: Probe) -> Iterator[Run]:
    usual = _ENCODERS[probe.encoder], _DATASETS.get((probe.encoder, probe.dataset), {})
    for at in range(probe.repeats):
        dataset, seed = (f"mr-{at}", 1) if probe.dataset == "mr" else (probe.dataset, at + 1)
        key = Key(model=probe.encoder, dataset=dataset, variant=probe.variant, seed=seed)
        own = {"dataset": dataset, "final_losses": None}
        yield run_of(key, *usual, own, _VARIANTS["plain"], probe.changes)
