"""The runs for the syntax models."""

from collections.abc import Iterator
from itertools import product

from semtree.core.syntax_settings import REGULARISERS
from semtree.study.results import Key
from semtree.study.runs import Changes, Run, run_of

FOLDS = 3
THREE_SEEDS = ("tree-lstm", "te-lstm+c,p", "lr-bi-lstm")  # on SST-5
# The setting that each sweep changes, and its values beside the full model's.
SWEEPS = {
    "tg-rnn": ("private_matrices", (1, 2, 4, 9, 12)),
    "te-rnn": ("tag_size", (2, 4, 16, 32)),
    "te-lstm+c,p": ("tag_size", (5, 50)),
}
# Steps towards the published set-up, for the models that fall furthest short of it on SST-5.
PROBES: dict[tuple[str, str], Changes] = {
    ("te-lstm", "size-300"): {"learning_rate": 4e-3, "network": {"encoder": {"size": 300}}},
    ("lr-bi-lstm", "more-phrases"): {"phrase_share": 0.8},
}

_RECURSIVE: Changes = {
    "epochs": 8,
    "batch_size": 64,
    "learning_rate": 6e-3,
    "network": {"encoder": {"kind": "recursive"}, "dropout": 0.0, "vector_dropout": 0.15},
}
_TREE_LSTM: Changes = {
    "epochs": 8,
    "batch_size": 64,
    "learning_rate": 8e-3,
    "word_learning_rate": 5e-3,
    "weight_decay": 0.05,
    "network": {
        "encoder": {"kind": "tree-lstm"},
        "word_size": 24,
        "vector_dropout": 0.35,
        "dropout": 0.15,
    },
}
_SEQUENTIAL: Changes = {
    "epochs": 5,
    "batch_size": 128,
    "learning_rate": 6e-3,
    "weight_decay": 0.05,
    "network": {"encoder": {"kind": "lstm"}, "vector_dropout": 0.25, "dropout": 0.15},
}
# Sentence labels are too few to learn anything about single words.
_SENTENCE_LABELS: Changes = {
    "epochs": 5,
    "batch_size": 64,
    "network": {"word_size": 0, "vector_dropout": 0.35},
}
_OPTIONS = {
    "": {},
    "+p": {"paired": True},
    "+c": {"combined": True},
    "+c,p": {"combined": True, "paired": True},
}
MODELS: dict[str, tuple[Changes, Changes]] = {  # its family's settings, and its encoder's
    "rnn": (_RECURSIVE, {}),
    "rntn": (_RECURSIVE, {"tensor": True}),
    "tg-rnn": (_RECURSIVE, {"tags": "guided"}),
    "te-rnn": (_RECURSIVE, {"tags": "embedded"}),
    "te-rntn": (_RECURSIVE, {"tags": "embedded", "tensor": True, "size": 20, "tag_size": 6}),
    "tree-lstm": (_TREE_LSTM, {}),
    **{
        name + suffix: (_TREE_LSTM, {"tags": tags, **options})
        for name, tags in (("tw-lstm", "weighted"), ("te-lstm", "embedded"))
        for suffix, options in _OPTIONS.items()
    },
    "lstm": (_SEQUENTIAL, {}),
    "bi-lstm": (_SEQUENTIAL, {"bidirectional": True}),
    "lr-lstm": (_SEQUENTIAL, {"regularisers": REGULARISERS}),
    "lr-bi-lstm": (_SEQUENTIAL, {"bidirectional": True, "regularisers": REGULARISERS}),
}


def runs(seeds: int, folds: int) -> Iterator[Run]:
    mr = [f"mr-{fold}" for fold in range(max(folds, FOLDS))]
    for dataset, model in product(("sst5-p", "sst5-s", *mr), MODELS):
        family, encoder = MODELS[model]
        if dataset == "sst5-s" and family is not _SEQUENTIAL:
            continue
        level = {} if dataset.endswith("-p") else _SENTENCE_LABELS
        if family is _SEQUENTIAL and level:  # the regularisers stand in for the phrase labels
            encoder = {**encoder, "regulariser_weight": 2.0}
        for variant, changes in _variants(model, dataset):
            repeated = model in THREE_SEEDS and (dataset, variant) == ("sst5-p", "full")
            network = {"encoder": {**encoder, **changes}}
            own = {"kind": "syntax", "dataset": dataset, "network": network}
            for seed in range(1, max(seeds, 3 if repeated else 1) + 1):
                key = Key(model=model, dataset=dataset, variant=variant, seed=seed)
                yield run_of(key, family, own, level)
    for (model, variant), changes in PROBES.items():
        family, encoder = MODELS[model]
        own = {"kind": "syntax", "network": {"encoder": encoder}}
        yield run_of(Key(model=model, dataset="sst5-p", variant=variant), family, own, changes)


def _variants(model: str, dataset: str) -> Iterator[tuple[str, Changes]]:
    yield "full", {}
    if dataset == "sst5-p" and model in SWEEPS:
        setting, values = SWEEPS[model]
        yield from ((f"{setting.replace('_', '-')}-{value}", {setting: value}) for value in values)
    if dataset == "sst5-s" and model.startswith("lr-"):
        for left_out in REGULARISERS:
            yield f"no-{left_out}", {"regularisers": [r for r in REGULARISERS if r != left_out]}
