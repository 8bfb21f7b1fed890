"""Distributions over trees, and the two back ends that compute them."""

from semtree.chart.distribution import SpanDistribution, TreeDistribution, without_compiling
from semtree.chart.potentials import Derivation, Potentials

__all__ = ["Derivation", "Potentials", "SpanDistribution", "TreeDistribution", "without_compiling"]
