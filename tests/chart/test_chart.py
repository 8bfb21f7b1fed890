"""One contract for both back ends: they agree with enumeration and with each other."""

import json
import math
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from types import SimpleNamespace

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from torch.testing import assert_close
from torch.utils._python_dispatch import TorchDispatchMode

from semtree.chart import (
    Potentials,
    SpanDistribution,
    TreeDistribution,
    numba_backend,
    torch_backend,
)
from semtree.chart.distribution import backend_for
from semtree.chart.logspace import allow
from semtree.chart.potentials import PARTS
from semtree.core.grammar.definition import CLASSES, LABELS
from semtree.models.semantic.edits import Pin, with_pins
from semtree.util import paths
from tests.enumeration import Enumeration, bracketings, log_total, random_potentials
from tests.grammars import EXTENDED, GLUE, INDEX, ROLES, SENTIMENT, WIDE, polarity

both = pytest.mark.parametrize("backend", [numba_backend, torch_backend], ids=["numba", "torch"])


def batches(longest):
    return st.builds(
        random_potentials,
        grammar=st.sampled_from([SENTIMENT, EXTENDED, GLUE]),
        lengths=st.lists(st.integers(1, longest), min_size=1, max_size=3),
        seed=st.integers(0, 10_000),
        scale=st.sampled_from([1.0, 5.0, 300.0, 1e4]),
        forbidden=st.sampled_from([0.0, 0.1, 0.5]),
    )


def only(labels, potentials):
    wanted = [label in labels for label in potentials.grammar.symbols]
    return allow(torch.tensor(wanted)).expand(len(potentials.lengths), -1)


def moved(potentials, device):
    parts = (part.float().to(device) for part in potentials.parts)
    return replace(potentials.with_parts(*parts), lengths=potentials.lengths.to(device))


@both
@given(potentials=batches(4))
@pytest.mark.slow
def test_inside_values_and_root_probabilities_match_enumeration(backend, potentials):
    trees = TreeDistribution(potentials, backend)
    expected = torch.full_like(trees.inside, -math.inf)
    for row, length in enumerate(potentials.lengths.tolist()):
        every = Enumeration(potentials, row)
        for j in range(length):
            for i in range(j + 1):
                for label, at in potentials.grammar.index.items():
                    expected[row, i, j, at] = every.inside(i, j, label)
        rooted = every.rooted(potentials.grammar.roots)
        total = log_total(rooted)
        assert float(trees.log_partition[row]) == pytest.approx(total)
        for label, at in potentials.grammar.index.items():
            share = sum(math.exp(score - total) for root, score, _ in rooted if root == label)
            assert float(trees.root_probabilities[row, at]) == pytest.approx(share)
        for at, name in enumerate(CLASSES):
            of_class = log_total([tree for tree in rooted if polarity(tree[0]) == name])
            assert float(trees.class_scores[row, at]) == pytest.approx(of_class)
    assert_close(trees.inside, expected)


@both
@given(potentials=batches(4), roots=st.sets(st.sampled_from(EXTENDED.roots), min_size=1))
@pytest.mark.slow
def test_marginals_match_enumeration(backend, potentials, roots):
    found = TreeDistribution(potentials, backend).marginals(only(roots, potentials))
    expected = {name: torch.zeros_like(getattr(potentials, name)) for name in PARTS}
    for row in range(len(potentials.lengths)):
        counts = Enumeration(potentials, row).marginals(roots & set(potentials.grammar.roots))
        for (name, *index), count in counts.items():
            expected[name][row, *index] = count
    assert_close({name: getattr(found, name) for name in PARTS}, expected)


@both
@given(potentials=batches(4), roots=st.sets(st.sampled_from(EXTENDED.roots), min_size=1))
def test_best_tree_matches_enumeration(backend, potentials, roots):
    found = TreeDistribution(potentials, backend).best_trees(only(roots, potentials))
    for row, tree in enumerate(found):
        candidates = Enumeration(potentials, row).rooted(roots & set(potentials.grammar.roots))
        if not candidates:
            assert tree is None
            continue
        _, _, parts = max(candidates, key=lambda candidate: candidate[1])
        assert tree.labels == {(p[1], p[2] + 1): LABELS[p[3]] for p in parts if p[0] == "node"}
        assert tree.roles == tuple(ROLES[p[2]] for p in sorted(parts) if p[0] == "word")


def results(potentials, backend):
    """Values, the gradient of a random mix of all cells, and the best trees."""
    parts = [part.clone().requires_grad_() for part in potentials.parts]
    trees = TreeDistribution(potentials.with_parts(*parts), backend)
    mix = torch.randn(trees.inside.shape, generator=torch.Generator().manual_seed(0))
    mix = mix.to(trees.inside) * trees.inside.isfinite()
    gradients = torch.autograd.grad(trees.inside, parts, mix, materialize_grads=True)
    assert all(gradient.isfinite().all() for gradient in gradients)
    return trees.inside, gradients, trees.viterbi()


@given(potentials=batches(20))
def test_back_ends_agree(potentials):
    assert_close(results(potentials, numba_backend), results(potentials, torch_backend))


@pytest.mark.parametrize("scale", [1.0, 100.0])
@pytest.mark.slow
def test_back_ends_agree_on_200_words_under_strong_pins(scale):
    potentials = random_potentials(EXTENDED, [200], seed=1, scale=scale)
    potentials.word[0, ::7, INDEX["N"]] += 2_000
    potentials = with_pins(potentials, [[Pin(0, 90, ("O",)), Pin(120, 200, ("P+",))]])
    found = results(potentials, numba_backend)
    assert found[0][0, 0, -1, INDEX["P"]].isfinite()
    assert_close(found, results(potentials, torch_backend), rtol=1e-6, atol=1e-6)


@both
def test_a_label_far_below_its_cells_best_is_not_lost(backend):
    potentials = Potentials.zeros(SENTIMENT, torch.tensor([3]), 3)
    potentials.word[..., INDEX["O"]] = 5_000
    potentials.word[..., 3:] = -math.inf
    trees = TreeDistribution(potentials, backend)
    # One of three words is polar, in either of two bracketings.
    assert float(trees.root_scores[0, INDEX["P"]]) == pytest.approx(10_000 + math.log(6))
    assert float(trees.marginals().word[..., INDEX["O"]].sum()) == pytest.approx(2, abs=1e-3)


@both
def test_a_sentence_without_a_tree_does_not_disturb_its_batch(backend):
    potentials = random_potentials(SENTIMENT, [2, 4], seed=2)
    potentials = with_pins(potentials, [[Pin(0, 1, ("P",)), Pin(1, 2, ("N",))], []])
    trees = TreeDistribution(potentials, backend)
    assert trees.log_partition[0] == -math.inf
    assert trees.root_probabilities.sum(-1).tolist() == pytest.approx([0, 1])
    assert [tree is None for tree in trees.best_trees()] == [True, False]
    assert all(not part[0].any() and part.isfinite().all() for part in trees.marginals().parts)


@both
def test_padding_is_never_read(backend):
    clean = random_potentials(EXTENDED, [2, 5], seed=3)
    dirty = clean.with_parts(*(part.clone() for part in clean.parts))
    dirty.node[0, :, 2:] = dirty.side[0, 2:] = math.nan
    dirty.node[:, 1, 0] = math.nan
    assert_close(results(dirty, backend), results(clean, backend))


@both
def test_ties_still_give_one_tree(backend):
    (tree,) = TreeDistribution(
        Potentials.zeros(EXTENDED, torch.tensor([9]), 9), backend
    ).best_trees()
    assert len(tree.labels) == 17
    assert len(tree.roles) == 9


@both
@settings(max_examples=20)
@given(lengths=st.lists(st.integers(1, 7), min_size=1, max_size=3), seed=st.integers(0, 999))
def test_span_crf_matches_enumeration(backend, lengths, seed):
    scores = random_potentials(GLUE, lengths, seed, scale=3).node[..., 0].requires_grad_()
    spans = SpanDistribution(scores, torch.tensor(lengths), backend)
    totals = []
    for row, length in enumerate(lengths):
        every = list(bracketings(0, length - 1))
        each = torch.stack([sum(scores[row, i, j] for i, j in tree) for tree in every])
        totals.append(each.logsumexp(0))
        assert set(map(tuple, spans.viterbi()[row].nonzero().tolist())) == every[each.argmax()]
    assert_close(spans.log_partition, torch.stack(totals))
    assert_close(*(torch.autograd.grad(sum(z), scores) for z in (spans.log_partition, totals)))


def test_the_back_end_follows_the_device():
    assert backend_for(torch.device("cpu")) is numba_backend
    assert backend_for(torch.device("cuda")) is torch_backend


def test_the_kernel_refuses_a_length_beyond_the_chart():
    with pytest.raises(ValueError, match="length"):
        TreeDistribution(Potentials.zeros(GLUE, torch.tensor([4]), 3)).viterbi()


def test_the_torch_path_runs_on_the_meta_device():
    """Meta tensors hold no values, so any host sync would raise."""
    trees = TreeDistribution(moved(random_potentials(WIDE, [6, 3], seed=0), "meta"))
    spans = SpanDistribution(trees.potentials.node[..., 0], trees.potentials.lengths)
    found = [trees.class_scores, trees.marginals().node, *trees.viterbi(), spans.log_partition]
    assert [tuple(t.shape) for t in found] == [(2, 3), (2, 6, 6, 20), (2, 6, 6), (2, 6), (2,)]
    assert all(t.is_meta for t in found)


def test_the_torch_path_takes_few_operations_per_width_whatever_the_batch():
    class Counting(TorchDispatchMode):
        operations = 0

        def __torch_dispatch__(self, function, types, args=(), kwargs=None):
            self.operations += not function.is_view
            return function(*args, **(kwargs or {}))

    def operations(lengths):
        trees = TreeDistribution(random_potentials(WIDE, lengths, seed=0), torch_backend)
        trees.viterbi()  # fills the caches of indices
        with Counting() as counting:
            trees.marginals()
        return counting.operations

    assert operations([6] * 2) == operations([6] * 9)
    assert 0 < operations([18, 2]) - operations([8, 2]) <= 10 * 16


def test_the_torch_path_keeps_under_2_megabytes_for_the_gradient_of_80_words():
    kept = {}

    def keep(tensor):
        kept[tensor.untyped_storage().data_ptr()] = tensor.untyped_storage().nbytes()
        return tensor

    potentials = random_potentials(WIDE, [80], seed=0)
    tracked = potentials.with_parts(*(part.float().requires_grad_() for part in potentials.parts))
    with torch.autograd.graph.saved_tensors_hooks(keep, lambda tensor: tensor):
        assert TreeDistribution(tracked, torch_backend).log_partition.isfinite()
    assert tracked.node.nbytes < sum(kept.values()) < 2e6


def test_huge_scores_leave_the_torch_paths_gradients_finite():
    potentials = moved(random_potentials(EXTENDED, [12, 5], seed=5, scale=1e9), "cpu")
    marginals = TreeDistribution(potentials, torch_backend).marginals()
    assert all(part.isfinite().all() for part in marginals.parts)


@pytest.mark.slow
def test_the_gpu_benchmark_agrees():
    command = [
        sys.executable,
        paths.ROOT / "benchmarks/gpu.py",
        "--device=cpu",
        "--quick",
        "--json",
    ]
    ratios = json.loads(subprocess.check_output(command))
    assert set(ratios) == {"tensors_vs_dense_12", "tensors_vs_kernels_12"}


def test_two_threads_run_their_inside_passes_side_by_side():
    meeting = threading.Barrier(2, timeout=60)

    def inside(problem):
        meeting.wait()
        return torch_backend.inside(problem)

    def log_partition(seed):
        potentials = random_potentials(SENTIMENT, [3], seed=seed)
        return TreeDistribution(potentials, SimpleNamespace(inside=inside)).log_partition

    with ThreadPoolExecutor(2) as pool:
        assert all(found.isfinite() for found in pool.map(log_partition, (1, 2)))
