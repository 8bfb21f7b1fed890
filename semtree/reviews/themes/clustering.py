"""Agglomerative clustering of unit vectors, which themes and issues share."""

import numpy as np
from numpy.typing import NDArray

from semtree.reviews.scoring.embedding import Vectors


def merge_tree(vectors: Vectors) -> NDArray[np.float64]:
    """Return SciPy's linkage matrix of two or more vectors, by their average cosine."""
    from scipy.cluster.hierarchy import linkage  # slow to import
    from scipy.spatial.distance import squareform

    distances = squareform(np.maximum(1 - vectors @ vectors.T, 0), checks=False)
    return linkage(distances, "average")


def clusters(tree: NDArray[np.float64], least_cosine: float) -> list[NDArray[np.intp]]:
    """Cut a merge tree where members stop being so alike. The largest cluster comes first."""
    from scipy.cluster.hierarchy import fcluster

    labels = fcluster(tree, 1 - least_cosine, "distance")
    order = np.argsort(labels, kind="stable")
    groups = np.split(order, np.flatnonzero(np.diff(labels[order])) + 1)
    return sorted(groups, key=lambda group: (-len(group), group[0]))
