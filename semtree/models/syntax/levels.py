"""The one tree encoder: a cell is applied to all nodes of one height at once."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from semtree.models.syntax.cells import Cell, Composed
from semtree.models.syntax.trees import TaggedTree


def encode(cell: Cell, trees: Sequence[TaggedTree], vectors: Tensor, tags: Tensor) -> Composed:
    """Return the states and gates of all nodes, tree after tree, from the vectors of all words.

    A state is needed once, by its parent. Each level hands its states straight to the levels
    that need them, so the work does not grow with the depth of the trees.
    """
    offsets = np.cumsum([0, *(len(tree.spans) for tree in trees)])
    children = np.concatenate([t.children + at for t, at in zip(trees, offsets, strict=False)])
    heights = np.concatenate([tree.heights for tree in trees])
    above = np.zeros_like(heights)  # the parent's height, or 0 for a root
    above[children[heights > 0]] = heights[heights > 0, None]
    order = np.lexsort((above, heights))
    arrival = order[np.argsort(above[order], kind="stable")]
    slots = np.empty_like(order)  # a node's place among the states that its parent's level gets
    slots[arrival] = np.arange(len(order)) - np.searchsorted(above[arrival], above[arrival])

    def on_device(values: np.ndarray) -> Tensor:
        return torch.from_numpy(values).to(vectors.device)

    waiting: defaultdict[int, list[Tensor]] = defaultdict(list)
    found, gates = [], []
    for height, nodes in enumerate(np.split(order, np.bincount(heights).cumsum()[:-1])):
        if height:
            wanted = on_device(slots[children[nodes]].ravel())
            below = torch.cat(waiting.pop(height)).index_select(0, wanted)
            family = tags[on_device(np.column_stack([nodes, children[nodes]]))]
            states, forget = cell(below.view(len(nodes), 2, -1), family)
        else:
            words = np.cumsum(heights == 0)[nodes] - 1
            states, forget = cell.words(vectors.index_select(0, on_device(words))), None
        found.append(states[:, : cell.size])
        gates.append(states.new_full((len(nodes), 2), torch.nan) if forget is None else forget)
        levels, sizes = np.unique(above[nodes], return_counts=True)
        for level, part in zip(levels.tolist(), states.split(sizes.tolist()), strict=True):
            waiting[level].append(part)
    places = on_device(np.argsort(order))
    return Composed(torch.cat(found).index_select(0, places), torch.cat(gates)[places])
